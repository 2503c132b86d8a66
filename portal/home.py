"""The data folder, and the secret key in it."""

import os
import secrets
from pathlib import Path

from filelock import FileLock


def data_folder(default: Path) -> Path:
    home = Path(os.environ.get("MILEPOST_HOME") or default).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        with FileLock(home / "secret-key.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.rename(path)
    return path.read_text().strip()
