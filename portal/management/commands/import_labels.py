from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.errors import Refusal
from portal.management.base import MilepostCommand
from tagging.labels import counted, import_labels, read


class Command(MilepostCommand):
    help = "Import texts with their subjects (CSV, XLSX or JSON lines), for `train` to learn from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--dry-run", action="store_true", help="tell what the file holds, and store nothing")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, path: Path, dry_run: bool, json: bool, **_: Any) -> None:
        if not path.is_file():
            raise Refusal(f"{path}: there is no such file.")
        with path.open("rb") as file:
            labels = read(file, path.name)
        if dry_run:
            summary = f"Nothing was stored. {path.name} has {counted(labels)}"
        else:
            summary = import_labels(labels, path.name, None)
        if json:
            texts = [
                {"title": it.title, "length": len(it.text), "subjects": it.subjects} for it in labels.texts.values()
            ]
            self.write_json(
                {"texts": texts, "unresolved": dict(labels.unresolved), "warnings": labels.warnings, "summary": summary}
            )
        else:
            self.warn(labels.warnings)
            self.stdout.write(summary)
