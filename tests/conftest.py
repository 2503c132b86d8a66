import os
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings as hypothesis_settings

ROOT = Path(__file__).parent.parent
LONGEST = ("test_faults.py", "test_on_solr_cloud.py", "test_every_address.py", "test_backups.py")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run in parallel already

pytest_plugins = [f"tests.fixtures.{it}" for it in ("sites", "services", "library", "meaning")]

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_make_parametrize_id(val, argname):
    """Compressed and zipped files hold the time, and every worker must give a test the same name."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in LONGEST)  # so that no worker is left with one of those at the end
    for item in items:
        if "transactional_db" in item.fixturenames:
            item.add_marker("database")
        if "either_engine" in item.fixturenames:
            item.add_marker(f"on_{item.callspec.params['either_engine']}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped, which --no-skips forbids: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _quick_flush():
    """Between tests on PostgreSQL, TRUNCATE would take longer than most of them."""
    from django.db.backends.postgresql.operations import DatabaseOperations

    def sql_flush(self, style, tables, **options):
        return ["".join(f"DELETE FROM {self.quote_name(table)};" for table in tables)] * bool(tables)

    with patch.object(DatabaseOperations, "sql_flush", sql_flush):
        yield


@pytest.fixture(autouse=True)
def _steady_query_counts(monkeypatch):
    """PostgreSQL tells of a write in any database, so what a process keeps would last as other tests let it."""
    if os.environ.get("MILEPOST_TEST_ON_POSTGRESQL"):
        monkeypatch.setattr("core.queries._database_state", lambda: None)


@pytest.fixture(scope="session")
def shared_data():
    """Real manuals, ontologies and tables. They belong to others, so they are read where they lie."""
    folder = Path(os.environ.get("MILEPOST_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no test data in {folder}: set MILEPOST_TEST_DATA")
    return folder.resolve()
