from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.downloads import csv_text
from core.errors import Refusal
from core.jobs.runner import run_here
from portal.management.base import MilepostCommand, content_of
from records import linking
from records.models import Register
from records.registers import MOST_BYTES


class Command(MilepostCommand):
    help = "Link each row of one register to its row in another, and print the links as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs=2, metavar="REGISTER")
        parser.add_argument("--pairs", type=Path, metavar="PATH", help="a table of known pairs, to learn from")

    def handle(self, *, names: list[str], pairs: Path | None, **_: Any) -> None:
        linkage = linking.add_linkage(_register(names[0]), _register(names[1]), None)
        if pairs:
            self.warn(linking.import_pairs(content_of(pairs, MOST_BYTES), pairs.name, linkage, None))
        with self.progress_bar() as watcher:
            summary = run_here(linking.start_linking(linkage, None, here=True), watcher).result["summary"]
        linkage.refresh_from_db()
        for piece in csv_text(*linking.link_table(linkage)):
            self.stdout.write(piece, ending="")
        self.stderr.write(summary, self.style.SUCCESS)


def _register(name: str) -> Register:
    if register := Register.objects.filter(name__iexact=name).first():
        return register
    raise Refusal(f"There is no register called “{name}”.")
