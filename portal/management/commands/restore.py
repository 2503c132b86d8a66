from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.errors import Refusal
from portal import pipeline
from portal.management.base import MilepostCommand
from portal.upkeep.backups import restore_backup


class Command(MilepostCommand):
    help = "Fill a new site from a backup. It may use another database and search engine than the old one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")

    def handle(self, *, path: Path, **_: Any) -> None:
        if not path.is_file():
            raise Refusal(f"{path}: there is no such file.")
        with self.progress_bar() as watcher:
            manifest = restore_backup(path, watcher)
            pipeline.catch_up(watcher)
        self.stdout.write(
            f"Restored {manifest['items']:,} sections and records, as they were on {manifest['made'][:10]}."
        )
