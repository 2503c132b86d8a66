import gc
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.errors import Refusal
from ontology.exchange.vocabulary import Vocabulary
from ontology.importing import import_vocabulary, prepare_import, read
from ontology.planning import plan
from ontology.revisions import current_graph
from portal import pipeline
from portal.management.base import MilepostCommand

MOST_EDITS_LISTED = 30  # a screenful; --json has them all


class Command(MilepostCommand):
    help = "Import concepts from OWL, SKOS or a table of terms, and retag what they affect."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--dry-run", action="store_true", help="tell what would change, and store nothing")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, path: Path, dry_run: bool, json: bool, **_: Any) -> None:
        if not path.is_file():
            raise Refusal(f"{path}: there is no such file.")
        gc.set_threshold(1_000_000)  # a thesaurus is millions of objects, and looking for cycles took 40% of the time
        vocabulary = read(path, path.name)
        changes: list[str] = []
        if dry_run:
            summary, changes = self.rehearse(vocabulary, path.name)
        else:
            summary = import_vocabulary(vocabulary, path.name, None)
            with self.progress_bar() as watcher:
                pipeline.catch_up(watcher)
        if json:
            usual = {"synonyms": [], "broader": [], "definition": ""}
            concepts = [usual | term.as_json() for term in vocabulary.terms]
            more = {"summary": summary} | ({"changes": changes} if dry_run else {})
            self.write_json({"concepts": concepts, "warnings": vocabulary.warnings, **more})
            return
        self.warn(vocabulary.warnings)
        if len(changes) > MOST_EDITS_LISTED:
            changes[MOST_EDITS_LISTED:] = [f"and {len(changes) - MOST_EDITS_LISTED:,} more"]
        self.stdout.write("\n  ".join([summary, *changes]))

    def rehearse(self, vocabulary: Vocabulary, name: str) -> tuple[str, list[str]]:
        prepared = prepare_import(vocabulary, name)
        edits = sorted(plan(prepared.merge.edits, current_graph()).edits, key=lambda edit: not edit.before)
        facets = [f"Added the facet “{facet}”" for facet, *_ in prepared.merge.facets]
        summary = f"Nothing was stored. Importing {name} would mean {prepared.counts}"
        return summary, facets + [edit.summary for edit in edits]
