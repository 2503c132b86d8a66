from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from core.errors import Refusal
from ontology.importing import import_vocabulary, read
from portal import pipeline
from portal.management.base import MilepostCommand


class Command(MilepostCommand):
    help = "Import concepts from OWL, SKOS or a table of terms, and retag what they affect."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--dry-run", action="store_true", help="read the file and store nothing")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, path: Path, dry_run: bool, json: bool, **_: Any) -> None:
        if not path.is_file():
            raise Refusal(f"{path}: there is no such file.")
        vocabulary = read(path, path.name)
        if dry_run:
            summary = f"{path.name} has {len(vocabulary.terms):,} concepts in: {', '.join(vocabulary.facets)}"
        else:
            summary = import_vocabulary(vocabulary, path.name, None)
            with self.progress_bar() as watcher:
                pipeline.catch_up(watcher)
        if json:
            self.write_json({"concepts": list(map(asdict, vocabulary.terms)), "warnings": vocabulary.warnings})
        else:
            self.warn(vocabulary.warnings)
            self.stdout.write(summary)
