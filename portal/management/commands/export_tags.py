from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.downloads import csv_text
from core.visibility import operator
from portal.management.base import MilepostCommand
from portal.management.writing import new_file
from tagging.exporting import HEADER, tag_rows


class Command(MilepostCommand):
    help = "Write every tag of the published manuals as CSV, with its score, method, person and batch."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, nargs="?", metavar="PATH", help="default: standard output")
        parser.add_argument("--superseded", action="store_true", help="also those of superseded editions")
        parser.add_argument("--force", action="store_true", help="replace the file if there is one")

    def handle(self, *, path: Path | None, superseded: bool, force: bool, **_: Any) -> None:
        pieces = csv_text(HEADER, tag_rows(operator(), superseded=superseded))
        if path:
            with new_file(path, force) as file:
                file.writelines(piece.encode() for piece in pieces)
            self.stdout.write(f"Wrote the tags to {path}")
            return
        for piece in pieces:
            self.stdout.write(piece.removeprefix("\ufeff"), ending="")
