"""From the rows of a spreadsheet to the sections that each concept is to be put on, and the rows that fail."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.contrib.auth.models import User

from core.errors import Refusal
from core.models import Item
from core.text.words import key_of
from manuals.catalogue import Catalogue
from ontology.changes import submit
from ontology.editing import new_iri
from ontology.edits import Edit
from ontology.graph import Graph
from ontology.models import Change
from ontology.terms import Term
from tagging.bulk.rehearsing import Pick, Wish
from tagging.decisions import Verdict
from tagging.references.damage import as_date, as_decimal
from tagging.references.locating import Located, Locator
from tagging.references.naming import Shelf, Source, UnknownConcept, concept_called, source_id
from tagging.references.parsing import Cited, Parser
from tagging.references.sheets import Entry

PROBLEM_COLUMNS = ["Sheet", "Row", "Concept", "References", "Reason"]


class Line(NamedTuple):
    """What became of one citation."""

    entry: Entry
    citation: str
    outcome: str  # the sections, or else the reason
    note: str = ""


@dataclass
class Matches:
    resolved: list[Line] = field(default_factory=list)
    problems: list[Line] = field(default_factory=list)
    sources: dict[str, Source] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)  # the names that no concept has, by their key
    picks: dict[int, dict[Pick, None]] = field(default_factory=lambda: defaultdict(dict))  # by concept

    @property
    def wishes(self) -> list[Wish]:
        return [Wish(concept, Verdict.YES, list(picks)) for concept, picks in self.picks.items()]

    @property
    def noted(self) -> list[Line]:
        return [it for it in self.resolved if it.note]

    def problem_rows(self) -> Iterator[list[object]]:
        """Once mended, they can be imported as they are."""
        return ([it.entry.sheet, it.entry.line, it.entry.concept, it.citation, it.outcome] for it in self.problems)


def match(entries: Iterable[Entry], graph: Graph, catalogue: Catalogue, stated: Mapping[str, int | None]) -> Matches:
    """`stated` has the librarian's choice of edition for a source's id. None leaves that source out."""
    matcher = _Matcher(graph, catalogue, stated)
    for entry in entries:
        matcher.add(entry)
    return matcher.matches


def new_terms(names: Collection[str], facet: str) -> list[Term]:
    """Only people apply them: the list's authors know better than a match of the name does."""
    return [Term(new_iri(), name, facet, automatic=False) for name in names]


def create_concepts(names: Collection[str], facet: str, file: str, user: User | None) -> Change | None:
    edits = [Edit(None, term) for term in new_terms(names, facet)]
    return submit(edits, user, f"Added the concepts that {file} names, under “{facet}”")


class _Matcher:
    def __init__(self, graph: Graph, catalogue: Catalogue, stated: Mapping[str, int | None]) -> None:
        self.graph, self.catalogue, self.stated, self.matches = graph, catalogue, stated, Matches()
        self.shelf = Shelf(catalogue)
        self.parser = Parser(self.shelf.names)
        self.editions = {it.pk: it for it in catalogue.editions}
        self.locators: dict[int, Locator] = {}
        self.living: dict[int, set[str]] = {}  # by manual, the keys that are in force

    def add(self, entry: Entry) -> None:
        citations = [pair for cell in entry.cells for pair in self._read(cell, entry)]
        if not entry.cells and entry.manual:
            citations = [(Cited(entry.manual, entry.edition), "")]
        if not citations:
            self.matches.problems.append(Line(entry, "; ".join(entry.cells), "The row cites nothing."))
            return
        concept, fault, doubted = None, "", None
        try:
            concept = concept_called(entry.concept, self.graph)
        except Refusal as refusal:
            fault = str(refusal)
            if isinstance(refusal, UnknownConcept):
                self.matches.missing.setdefault(key_of(entry.concept), entry.concept)
        for cited, raw in citations:
            text = f"{cited.source} {raw}".strip() if raw else str(cited)
            try:
                if cited.source == doubted:
                    raise Refusal("It follows words that were not understood, which may name another manual.")
                found, manual = self._locate(cited, raw)
            except Refusal as refusal:
                doubted = cited.source if cited.title and not cited.fault else doubted
                self.matches.problems.append(Line(entry, text, f"{fault} {refusal}".strip()))
                continue
            if concept is None:
                self.matches.problems.append(Line(entry, text, fault))
                continue
            note = f"{found.note} {'The concept is that of the row above.' * entry.continues}".strip()
            self.matches.resolved.append(Line(entry, text, f"{manual} › {found.label}", note))
            self.matches.picks[concept.id] |= dict.fromkeys(found.picks)

    def _read(self, cell: str, entry: Entry) -> list[tuple[Cited, str]]:
        """Each with the cell itself, if a spreadsheet may have changed that."""
        if as_date(cell) or as_decimal(cell):
            return [(Cited(entry.manual, entry.edition), cell)]
        return [(it, "") for it in self.parser.parse(cell, entry.manual, entry.edition)]

    def _source(self, cited: Cited) -> Source:
        if (id_ := source_id(cited)) not in self.matches.sources:
            source = self.matches.sources[id_] = self.shelf.source_of(cited)
            if id_ in self.stated and (edition := self.editions.get(self.stated[id_] or 0)) != source.edition:
                source.edition, source.remark = edition, "" if edition else "You left this manual out."
        return self.matches.sources[id_]

    def _locate(self, cited: Cited, raw: str) -> tuple[Located, str]:
        if cited.fault:
            raise Refusal(cited.fault)
        source = self._source(cited)
        source.citations += 1
        if (edition := source.edition) is None:
            raise Refusal(source.remark)
        if edition.pk not in self.locators:
            self.locators[edition.pk] = Locator(edition)
        locator = self.locators[edition.pk]
        found = locator.repair(raw) if raw else locator.locate(cited)
        if found is None:
            parts = [locator.locate(it) for it in self.parser.parse(raw)]
            found = Located([pick for it in parts for pick in it.picks], ", ".join(it.label for it in parts))
        if not edition.is_in_force and not self._living(edition.manual_id).issuperset(it.key for it in found.picks):
            found = replace(found, note=f"{found.note} No edition in force has all of this any more.".strip())
        return found, edition.manual.title

    def _living(self, manual: int) -> set[str]:
        if manual not in self.living:
            collections = [it.collection_id for it in self.catalogue.in_force if it.manual_id == manual]
            self.living[manual] = set(Item.objects.filter(collection__in=collections).values_list("key", flat=True))
        return self.living[manual]
