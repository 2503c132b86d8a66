"""How a cell of a table names a term: by its label or, where that would not be clear, as `Label <IRI>`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from core.errors import Refusal
from ontology.terms import Term

_WITH_IRI = re.compile(r"(.*) <([A-Za-z][\w+.-]*:[^<> ]+)>")


def references_to(terms: Sequence[Term]) -> dict[str, str]:
    """By IRI."""
    namesakes = Counter(term.label.casefold() for term in terms)
    unclear = {it.iri for it in terms if namesakes[it.label.casefold()] > 1 or label_in(it.label) != it.label}
    return {term.iri: f"{term.label} <{term.iri}>" if term.iri in unclear else term.label for term in terms}


def label_in(reference: str) -> str:
    return found[1] if reference.endswith(">") and (found := _WITH_IRI.fullmatch(reference)) else reference


class Labels:
    """Terms by label and facet, in any case. Of two that share both, the first that is in use counts."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self._terms: dict[str, dict[str, Term]] = defaultdict(dict)
        for term in sorted(terms, key=lambda term: term.deprecated):
            self.add(term)

    def add(self, term: Term) -> None:
        self._terms[term.label.casefold()].setdefault(term.facet.casefold(), term)

    def by_facet(self, label: str) -> dict[str, Term]:
        return self._terms.get(label.casefold(), {})

    def only(self, label: str) -> Term | None:
        terms = self.by_facet(label)
        return next(iter(terms.values())) if len(terms) == 1 else None


class References:
    def __init__(self, in_file: Iterable[Term], known: Sequence[Term]) -> None:
        self.in_file = {term.iri: term for term in in_file}
        self._known = {term.iri: term for term in known}
        self._labels = Labels([*self.in_file.values(), *(term for term in known if term.iri not in self.in_file)])
        # Whoever renames a term in its own row need not do so in every cell that names it.
        self._former = Labels(it for it in known if it.iri in self.in_file and self.in_file[it.iri].label != it.label)

    def add(self, term: Term) -> Term:
        term = self.in_file.setdefault(term.iri, term)
        self._labels.add(term)
        return term

    def find(self, reference: str, asker: Term | None, place: str) -> Term | None:
        """The term with that IRI, else the one in the asker's own facet, else the only one."""
        label = label_in(reference)
        if label != reference:
            iri = reference[len(label) + 2 : -1]
            if term := self.in_file.get(iri) or self._known.get(iri):
                return term
        namesakes = self._labels.by_facet(label) or self._former.by_facet(label)
        others = {facet: term for facet, term in namesakes.items() if term is not asker} or namesakes
        if asker and (term := others.get(asker.facet.casefold())):
            return term
        if len(others) > 1:
            fix = "Put the row in one of these facets, or rename one of the terms."
            example = next(iter(others.values()))
            raise ambiguous(place, label, others, fix if asker else f"Add its iri: {label} <{example.iri}>.")
        return next(iter(others.values()), None)


def ambiguous(place: str, label: str, namesakes: dict[str, Term], fix: str) -> Refusal:
    facets = " and ".join(f"“{term.facet}”" for term in namesakes.values())
    return Refusal(f"{place}: “{label}” is a term in the facets {facets}. {fix}")
