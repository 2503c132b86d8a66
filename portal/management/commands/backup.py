from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from portal.management.base import MilepostCommand
from portal.management.writing import new_file
from portal.upkeep.backups import write_backup


class Command(MilepostCommand):
    help = "Write the database and the files to one zip. The site can be in use meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--force", action="store_true", help="replace the file if there is one")

    def handle(self, *, path: Path, force: bool, **_: Any) -> None:
        with self.progress_bar() as watcher, new_file(path, force, mode=0o600) as out:
            manifest = write_backup(out, watcher)
        self.stdout.write(f"Wrote {manifest['items']:,} sections and records and {manifest['files']:,} files to {path}")
