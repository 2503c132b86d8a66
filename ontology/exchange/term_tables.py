"""A table of terms, with the columns facet, term, broader, synonyms and definition."""

import unicodedata
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.errors import Refusal
from core.text.tables import Row, read_table
from ontology.exchange.hierarchy import break_cycles, inherit
from ontology.exchange.vocabulary import Vocabulary, other_names, summary, tidy
from ontology.terms import LONGEST_LABEL, Term

COLUMNS = ("facet", "term", "broader", "synonyms", "definition")
DEFAULT_FACET = "Topic"


@dataclass
class _Entry:
    place: str
    facet: str
    label: str
    broader: list[str]  # labels
    synonyms: list[str]
    definition: str


class _Labels:
    """Terms by label and facet, in any case. Of two that share both, the first counts."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self._terms: dict[str, dict[str, Term]] = defaultdict(dict)
        for term in terms:
            self.add(term)

    def add(self, term: Term) -> None:
        self._terms[term.label.casefold()].setdefault(term.facet.casefold(), term)

    def by_facet(self, label: str) -> dict[str, Term]:
        return self._terms.get(label.casefold(), {})

    def only(self, label: str) -> Term | None:
        terms = self.by_facet(label)
        return next(iter(terms.values())) if len(terms) == 1 else None


def read_term_table(data: bytes, name: str, known: Sequence[Term]) -> Vocabulary:
    rows = read_table(data, name, required=["term"])
    entries = [entry for row in rows if (entry := _entry(row, name)).label]
    if not entries:
        raise Refusal(f"{name} has no terms below its header.")
    _spell_facets_alike(entries, known)
    placed = list(zip(entries, _identify(entries, known, name), strict=True))
    terms = {term.iri: term for _, term in placed}
    warnings = _doubts(rows) + _describe(placed)

    labels = _Labels([*terms.values(), *(term for term in known if term.iri not in terms)])
    for entry, term in placed:
        for label in entry.broader:
            if not labels.by_facet(label):
                created = _new_term(label, term.facet)
                labels.add(terms.setdefault(created.iri, created))
                warnings.append(f"The broader term “{label}” ({entry.place}) was not found, so it was created.")
            term.broader.append(_parent(label, term, labels, f"{name}, {entry.place}"))
    for term in terms.values():
        term.broader = list(dict.fromkeys(term.broader))
        term.synonyms = other_names(term.label, term.synonyms)
    result = list(terms.values())
    return Vocabulary(result, list(dict.fromkeys(term.facet for term in result)), warnings + break_cycles(result))


def _entry(row: Row, name: str) -> _Entry:
    facet, label, broader, synonyms, definition = (row.cells.get(column, "") for column in COLUMNS)
    entry = _Entry(row.place, tidy(facet), tidy(label), _several(broader), _several(synonyms), tidy(definition))
    for text in (entry.facet, entry.label, *entry.broader, *entry.synonyms):
        if len(text) > LONGEST_LABEL:
            raise Refusal(
                f"{name}, {row.place}: “{text[:40]}…” is longer than {LONGEST_LABEL} characters. "
                "Shorten it, or separate several names with |."
            )
    return entry


def _several(cell: str) -> list[str]:
    return [label for part in cell.split("|") if (label := tidy(part))]


def _looks_like_a_list(cell: str) -> bool:
    return "|" not in cell and any(mark in cell for mark in ",;\n")


def _doubts(rows: list[Row]) -> list[str]:
    filled = dict.fromkeys(column for row in rows for column, cell in row.cells.items() if cell)
    lists = [row.place for row in rows if _looks_like_a_list(row.cells.get("synonyms", ""))]
    return [
        *summary("Columns that were not read", [f"“{column}”" for column in filled if column not in COLUMNS]),
        *summary("Rows without a term were skipped", [row.place for row in rows if not tidy(row.cells["term"])]),
        *summary("Only | separates synonyms, so a comma, semicolon or line break was kept within one", lists),
    ]


def _spell_facets_alike(entries: list[_Entry], known: Sequence[Term]) -> None:
    """A facet's name is typed again in every row, so a slip of case or a closing period must not split it."""

    def key(facet: str) -> str:
        return unicodedata.normalize("NFKC", facet).casefold().rstrip(".:")

    spellings = {key(facet): facet for facet in dict.fromkeys(term.facet for term in known)}
    counts = Counter(entry.facet for entry in entries)
    for facet in sorted(counts, key=lambda facet: (-counts[facet], len(facet), not facet.isascii())):
        spellings.setdefault(key(facet), facet)
    for entry in entries:
        entry.facet = spellings[key(entry.facet)]


def _identify(entries: list[_Entry], known: Sequence[Term], name: str) -> list[Term]:
    """The term of each entry. Entries that mean the same term get the same object."""
    site = _Labels(known)
    terms: dict[str, Term] = {}

    def term_for(label: str, facet: str, match: Term | None = None) -> Term:
        match = site.by_facet(label).get(facet.casefold()) or match
        term = Term(match.iri, label, facet) if match else _new_term(label, facet)
        return terms.setdefault(term.iri, term)

    named = _Labels([term_for(entry.label, entry.facet) for entry in entries if entry.facet])
    inferred = _infer_facets(entries, site)

    def without_facet(entry: _Entry) -> Term:
        facet = inferred[entry.label.casefold()]
        parents = [named.by_facet(label) or site.by_facet(label) for label in entry.broader]
        if parents and not named.by_facet(entry.label) and all(len(namesakes) > 1 for namesakes in parents):
            raise _ambiguous(f"{name}, {entry.place}", entry.broader[0], parents[0], "Fill in the row's facet.")
        namesakes = named.by_facet(entry.label) or site.by_facet(entry.label)
        if len(namesakes) > 1:
            hint = inferred[entry.broader[0].casefold()] if entry.broader else DEFAULT_FACET
            if hint.casefold() in namesakes:
                facet = namesakes[hint.casefold()].facet
            elif not entry.broader:
                raise _ambiguous(f"{name}, {entry.place}", entry.label, namesakes, "Fill in the row's facet.")
        return term_for(entry.label, facet, site.only(entry.label) if not named.by_facet(entry.label) else None)

    return [term_for(entry.label, entry.facet) if entry.facet else without_facet(entry) for entry in entries]


def _infer_facets(entries: list[_Entry], site: _Labels) -> dict[str, str]:
    """A facet for each label in the table: the one given with it, else its parent's, else the site's, else Topic."""
    parents: dict[str, list[str]] = defaultdict(list)
    facets: dict[str, str] = {}
    for entry in entries:
        parents[entry.label.casefold()] += [label.casefold() for label in entry.broader]
        if entry.facet:
            facets.setdefault(entry.label.casefold(), entry.facet)
    labels = dict.fromkeys([*parents, *(parent for above in parents.values() for parent in above)])
    for label in labels:
        if not parents.get(label) and (namesakes := site.by_facet(label)):
            facets.setdefault(label, next(iter(namesakes.values())).facet)
    for entry in entries:
        for label in map(str.casefold, entry.broader):
            # A broader term that is nowhere will be created beside its child.
            held = site.only(entry.label)
            if label not in parents and (facet := entry.facet or (held.facet if held else "")):
                facets.setdefault(label, facet)
    return dict.fromkeys(labels, DEFAULT_FACET) | inherit(parents, facets)


def _new_term(label: str, facet: str) -> Term:
    key = uuid.uuid5(uuid.NAMESPACE_URL, f"{facet}\n{label}".casefold())
    return Term(f"urn:milepost:concept:{key}", label, facet)


def _describe(placed: list[tuple[_Entry, Term]]) -> list[str]:
    conflicts = []
    for entry, term in placed:
        term.synonyms += entry.synonyms
        term.definition = term.definition or entry.definition
        if entry.definition not in ("", term.definition):
            conflicts.append(f"“{term.label}” ({entry.place})")
    return summary("Terms with a second definition kept their first", conflicts)


def _parent(label: str, child: Term, labels: _Labels, place: str) -> str:
    """The IRI that a broader label means: the term in the child's own facet, else the only one."""
    namesakes = labels.by_facet(label)
    others = {facet: term for facet, term in namesakes.items() if term is not child} or namesakes
    if parent := others.get(child.facet.casefold()):
        return parent.iri
    if len(others) > 1:
        raise _ambiguous(place, label, others, "Put the row in one of these facets, or rename one of the terms.")
    return next(iter(others.values())).iri


def _ambiguous(place: str, label: str, namesakes: dict[str, Term], fix: str) -> Refusal:
    facets = " and ".join(f"“{term.facet}”" for term in namesakes.values())
    return Refusal(f"{place}: “{label}” is a term in the facets {facets}. {fix}")
