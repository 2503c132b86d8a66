from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.downloads import csv_text
from core.errors import Refusal
from core.visibility import operator
from manuals.catalogue import Catalogue, catalogue_for
from manuals.models import Edition
from ontology.exchange.vocabulary import counted
from ontology.revisions import current_graph
from portal import pipeline
from portal.management.base import MilepostCommand
from portal.management.writing import new_file
from tagging.bulk.drafts import LONGEST_NAME
from tagging.bulk.rehearsing import rehearse
from tagging.decisions import decide
from tagging.references.matching import PROBLEM_COLUMNS, Line, Matches, create_concepts, match, new_terms
from tagging.references.naming import Shelf
from tagging.references.parsing import Cited, name_key
from tagging.references.sheets import read_sheet


class Command(MilepostCommand):
    help = "Tag sections from a spreadsheet in which each row names a concept and cites the manuals."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("path", type=Path, metavar="PATH")
        add("--manual", action="append", default=[], metavar="CITED=MANUAL", help="what a cited name stands for")
        add("--edition", action="append", default=[], metavar="MANUAL=EDITION", help="default: the one in force")
        add("--create-under", metavar="FACET", help="create the concepts that are missing")
        add("--override", action="store_true", help="override earlier decisions that say otherwise")
        add("--name", help="of the batch")
        add("--concept-column", default="", metavar="HEADING")
        add("--references-column", default="", metavar="HEADING")
        add("--unresolved", type=Path, metavar="PATH", help="write the rows that could not be resolved, as CSV")
        add("--force", action="store_true", help="replace that file if there is one")
        add("--dry-run", action="store_true", help="tell what would change, and store nothing")
        add("--json", action="store_true")

    def handle(self, *, path: Path, dry_run: bool, **options: Any) -> None:
        if not path.is_file():
            raise Refusal(f"{path}: there is no such file.")
        entries = read_sheet(path.read_bytes(), path.name, options["concept_column"], options["references_column"])[0]
        graph, catalogue = current_graph(), catalogue_for(operator())
        stated = _stated(match(entries, graph, catalogue, {}), options["manual"], options["edition"], catalogue)
        matches = match(entries, graph, catalogue, stated)
        if (facet := options["create_under"]) and (names := list(matches.missing.values())):
            if dry_run:
                graph = graph.with_terms({it.iri: it for it in new_terms(names, facet)})
            else:
                create_concepts(names, facet, path.name, None)
                graph = current_graph()
            matches = match(entries, graph, catalogue, stated)
        if options["unresolved"]:
            with new_file(options["unresolved"], options["force"]) as file:
                file.writelines(piece.encode() for piece in csv_text(PROBLEM_COLUMNS, matches.problem_rows()))
        rehearsal, batch = rehearse(matches.wishes, graph, options["override"]), None
        if rehearsal.choices and not dry_run:
            batch = decide(rehearsal.choices, None, (options["name"] or f"References from {path.name}")[:LONGEST_NAME])
        if not dry_run:
            with self.progress_bar() as watcher:
                pipeline.catch_up(watcher)

        warnings = [it.remark for it in matches.sources.values() if it.edition and it.remark]
        warnings += [f"{it.entry.place}, {it.citation}: taken as {it.outcome}. {it.note}" for it in matches.noted]
        if rehearsal.contrary and not rehearsal.overrides:
            warnings.append(f"Earlier decisions hold for {counted(rehearsal.contrary, 'section')}. See --override.")
        editions = {
            it.name: f"{it.edition.manual}, {it.edition.label}" for it in matches.sources.values() if it.edition
        }
        gained = sum(len(it.gained) for it in rehearsal.effects)
        if options["json"]:
            lines = {"resolved": _json(matches.resolved, "sections"), "unresolved": _json(matches.problems, "reason")}
            totals = {"batch": batch and batch.pk, "sections": rehearsal.sections, "gained": gained}
            self.write_json({**totals, "editions": editions, **lines, "warnings": warnings})
            return
        self.warn(
            warnings + [f"{it.entry.place}, {it.citation or it.entry.concept}: {it.outcome}" for it in matches.problems]
        )
        for name, edition in editions.items():
            self.stdout.write(f"{name or 'With no name'}: {edition}")
        self.stdout.write(
            f"{counted(len(matches.resolved), 'citation')} resolved to {counted(rehearsal.sections, 'section')}, and "
            f"{len(matches.problems):,} did not. "
            + (f"The batch “{batch}” added" if batch else "Nothing was stored. It would add")
            + f" {counted(gained, 'tag')}."
        )


def _json(lines: list[Line], outcome: str) -> list[dict[str, object]]:
    return [
        {"sheet": entry.sheet, "row": entry.line, "concept": entry.concept, "citation": citation, outcome: text}
        for entry, citation, text, _ in lines
    ]


def _stated(found: Matches, manuals: list[str], editions: list[str], catalogue: Catalogue) -> dict[str, int | None]:
    shelf, chosen = Shelf(catalogue), {id_: it.edition for id_, it in found.sources.items()}

    def edition_of(manual: str, edition: str = "") -> Edition:
        source = shelf.source_of(Cited(manual, edition))
        if source.edition is None:
            raise Refusal(source.remark)
        return source.edition

    for cited, manual in map(_pair, manuals):
        if not (ids := [id_ for id_, it in found.sources.items() if name_key(it.name) == name_key(cited)]):
            raise Refusal(f"The file cites nothing as “{cited}”.")
        chosen |= dict.fromkeys(ids, edition_of(manual))
    for edition in (edition_of(*_pair(it)) for it in editions):
        for id_, it in chosen.items():
            if it and it.manual_id == edition.manual_id and not found.sources[id_].is_dated:
                chosen[id_] = edition
    return {id_: it.pk for id_, it in chosen.items() if it}


def _pair(option: str) -> tuple[str, str]:
    name, equals, value = option.partition("=")
    if not equals or not value.strip():
        raise Refusal(f"“{option}” needs an equals sign and a value, as in HM=2019.")
    return name.strip(), value.strip()
