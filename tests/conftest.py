import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared_data():
    """Real manuals, ontologies and tables. They belong to others, so they are read where they lie."""
    folder = Path(os.environ.get("MILEPOST_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no test data in {folder}: set MILEPOST_TEST_DATA")
    return folder
