from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from portal import pipeline
from portal.management.base import MilepostCommand, content_of
from records.extraction.files import LARGEST_FILE, read_ontology
from records.values.editing import import_fields


class Command(MilepostCommand):
    help = "Import an extraction ontology. Its fields and groups replace those of their names."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")

    def handle(self, *, path: Path, **_: Any) -> None:
        summary = import_fields(read_ontology(content_of(path, LARGEST_FILE), path.name), None)
        with self.progress_bar() as watcher:
            pipeline.catch_up(watcher)
        self.stdout.write(summary)
