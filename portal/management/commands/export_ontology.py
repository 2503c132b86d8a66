from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.errors import Refusal
from ontology.exchange.vocabulary import counted
from ontology.exporting import FORMATS, export_ontology
from ontology.revisions import current_graph
from portal.management.base import MilepostCommand
from portal.management.writing import new_file

BY_SUFFIX = {it.suffix: form for form, it in FORMATS.items()}


class Command(MilepostCommand):
    help = "Write the ontology as OWL, SKOS or an Excel workbook."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH", help=f"ending in {', '.join(BY_SUFFIX)}")
        parser.add_argument("--format", dest="form", choices=FORMATS, help="default: by the ending of PATH")
        parser.add_argument("--force", action="store_true", help="replace the file if there is one")

    def handle(self, *, path: Path, form: str | None, force: bool, **_: Any) -> None:
        if not (form := form or BY_SUFFIX.get(path.suffix.lower())):
            raise Refusal(f"{path}: end the name in one of {', '.join(BY_SUFFIX)}, or give --format.")
        with new_file(path, force) as file:
            file.write(export_ontology(form))
        self.stdout.write(f"Wrote {counted(len(current_graph().by_iri), 'concept')} to {path} as {FORMATS[form].name}")
