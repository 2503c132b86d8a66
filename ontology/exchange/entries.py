"""Which term each row of a table means, where it may give neither an IRI nor a facet."""

import unicodedata
import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from core.errors import Refusal
from ontology.exchange.facets import DEFAULT_FACET
from ontology.exchange.hierarchy import inherit
from ontology.exchange.references import Labels, ambiguous, label_in
from ontology.terms import Term


@dataclass
class Entry:
    place: str
    iri: str
    facet: str
    label: str
    broader: list[str]  # references, as are the next two
    related: list[str]
    successor: str
    synonyms: list[str]
    definition: str
    automatic: bool
    deprecated: bool


def spell_facets_alike(entries: list[Entry], known: Sequence[str]) -> None:
    """A facet's name is typed again in every row, so a slip of case or a closing period must not split it."""

    def key(facet: str) -> str:
        return unicodedata.normalize("NFKC", facet).casefold().rstrip(".:")

    spellings = {key(facet): facet for facet in known}
    counts = Counter(entry.facet for entry in entries)
    for facet in sorted(counts, key=lambda facet: (-counts[facet], len(facet), not facet.isascii())):
        spellings.setdefault(key(facet), facet)
    chosen = {facet: facet if facet in known else spellings[key(facet)] for facet in counts}
    for entry in entries:
        entry.facet = chosen[entry.facet]


def identify(entries: list[Entry], known: Sequence[Term], name: str) -> list[Term]:
    """The term of each entry. Entries that mean the same term get the same object."""
    terms = _with_iris([entry for entry in entries if entry.iri], entries, known, name)
    if all(entry.iri for entry in entries):
        return [terms[entry.iri] for entry in entries]
    site = Labels([*terms.values(), *(term for term in known if term.iri not in terms)])

    def term_for(label: str, facet: str, match: Term | None = None) -> Term:
        match = site.by_facet(label).get(facet.casefold()) or match
        term = Term(match.iri, label, facet) if match else new_term(label, facet)
        return terms.setdefault(term.iri, term)

    named = Labels([term_for(entry.label, entry.facet) for entry in entries if entry.facet and not entry.iri])
    inferred = _infer_facets(entries, site)

    def without_facet(entry: Entry) -> Term:
        facet = inferred[entry.label.casefold()]
        parents = [named.by_facet(label) or site.by_facet(label) for label in entry.broader]
        if parents and not named.by_facet(entry.label) and all(len(namesakes) > 1 for namesakes in parents):
            raise ambiguous(f"{name}, {entry.place}", entry.broader[0], parents[0], "Fill in the row's facet.")
        namesakes = named.by_facet(entry.label) or site.by_facet(entry.label)
        if len(namesakes) > 1:
            hint = inferred[label_in(entry.broader[0]).casefold()] if entry.broader else DEFAULT_FACET
            if hint.casefold() in namesakes:
                facet = namesakes[hint.casefold()].facet
            elif not entry.broader:
                raise ambiguous(f"{name}, {entry.place}", entry.label, namesakes, "Fill in the row's facet.")
        return term_for(entry.label, facet, site.only(entry.label) if not named.by_facet(entry.label) else None)

    return [terms.get(it.iri) or (term_for(it.label, it.facet) if it.facet else without_facet(it)) for it in entries]


def _with_iris(identified: list[Entry], entries: list[Entry], known: Sequence[Term], name: str) -> dict[str, Term]:
    facets = {term.iri: term.facet for term in known}
    inferred = _infer_facets(entries, Labels(known)) if not all(it.facet for it in identified) else {}
    terms: dict[str, Term] = {}
    for entry in identified:
        facet = entry.facet or facets.get(entry.iri) or inferred[entry.label.casefold()]
        first = terms.setdefault(entry.iri, Term(entry.iri, entry.label, facet))
        if first.label.casefold() != entry.label.casefold():
            raise Refusal(
                f"{name}, {entry.place}: “{entry.label}” has the same iri as “{first.label}”. "
                "If it is a new concept, empty its iri cell."
            )
    return terms


def _infer_facets(entries: list[Entry], site: Labels) -> dict[str, str]:
    """A facet for each label in the table: the one given with it, else its parent's, else the site's, else Topic."""
    parents: dict[str, list[str]] = defaultdict(list)
    facets: dict[str, str] = {}
    for entry in entries:
        parents[entry.label.casefold()] += [label_in(it).casefold() for it in entry.broader]
        if entry.facet:
            facets.setdefault(entry.label.casefold(), entry.facet)
    labels = dict.fromkeys([*parents, *(parent for above in parents.values() for parent in above)])
    for label in labels:
        if not parents.get(label) and (namesakes := site.by_facet(label)):
            facets.setdefault(label, next(iter(namesakes.values())).facet)
    for entry in entries:
        for label in (label_in(it).casefold() for it in entry.broader):
            # A broader term that is nowhere will be created beside its child.
            held = site.only(entry.label)
            if label not in parents and (facet := entry.facet or (held.facet if held else "")):
                facets.setdefault(label, facet)
    return dict.fromkeys(labels, DEFAULT_FACET) | inherit(parents, facets)


def new_term(label: str, facet: str) -> Term:
    key = uuid.uuid5(uuid.NAMESPACE_URL, f"{facet}\n{label}".casefold())
    return Term(f"urn:milepost:concept:{key}", label, facet)
