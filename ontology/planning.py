"""From the edits that someone wants to all that follow from them in the ontology as it is now. Nothing is stored."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from core.errors import Refusal
from ontology.checking import check_term
from ontology.edits import Edit, listed, merged, tidied
from ontology.graph import Graph
from ontology.terms import Kind, Term

MOST_STEPS_SHOWN = 12  # of a cycle


class Conflict(Refusal):
    """Someone else has changed the same thing."""


@dataclass(frozen=True)
class Plan:
    edits: list[Edit]  # against `before`. Those that were asked for come first.
    before: Graph
    after: Graph


def plan(edits: Iterable[Edit], graph: Graph) -> Plan:
    draft = _Draft(graph)
    for edit in edits:
        draft.terms[edit.term.iri] = _rebased(edit, draft.get(edit.term.iri))
    draft.hand_over()
    draft.relink()
    draft.mirror_relations()
    draft.refuse_cycles()
    terms = {iri: term and tidied(term) for iri, term in draft.terms.items()}
    terms = {iri: term for iri, term in terms.items() if term != graph.term(iri)}
    for term in filter(None, terms.values()):
        check_term(term)
    return Plan([Edit(graph.term(iri), term) for iri, term in terms.items()], graph, graph.with_terms(terms))


def _rebased(edit: Edit, present: Term | None) -> Term | None:
    if present is None:
        if edit.before and edit.after:
            raise Conflict(f"“{edit.before.label}” has been deleted meanwhile.")
        return edit.after
    if edit.after is None:
        if changed := [name for name in Edit(edit.before, present).changed if name != "facet"]:  # it may be renamed
            raise _conflict(present, ["labels" if name == "synonyms" else name for name in changed])
        return None
    term, conflicts = merged(edit.sides[0], tidied(edit.after), present)
    if conflicts:
        raise _conflict(present, conflicts)
    return term


def _conflict(term: Term, names: list[str]) -> Conflict:
    return Conflict(f"Someone has changed the {listed(names)} of “{term.label}” meanwhile.")


class _Draft:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.terms: dict[str, Term | None] = {}

    def get(self, iri: str) -> Term | None:
        return self.terms[iri] if iri in self.terms else self.graph.term(iri)

    def active(self, iri: str) -> Term | None:
        return term if (term := self.get(iri)) and not term.deprecated else None

    def successor(self, iri: str) -> Term | None:
        """The concept itself, if it is in use."""
        path: list[Term] = []
        while (term := self.get(iri)) and term.deprecated:
            if term in path:
                raise Refusal(f"A concept cannot succeed itself: {' → '.join(it.label for it in [*path, term])}.")
            path.append(term)
            iri = term.successor
        return term

    def leaving(self) -> list[str]:
        return [
            iri for iri in self.terms if (was := self.graph.term(iri)) and not was.deprecated and not self.active(iri)
        ]

    def hand_over(self) -> None:
        """A successor is found by the labels of what it succeeds, so that the tags follow."""
        for iri in self.leaving():
            if (old := self.get(iri)) and (heir := self.successor(iri)):
                known = {text.casefold() for text in heir.labels}
                new = {text: old.settings_of(text) for text in old.labels if text.casefold() not in known}
                hidden = {text: replace(it, kind=Kind.HIDDEN) for text, it in new.items()}
                self.terms[heir.iri] = replace(
                    heir, synonyms=[*heir.synonyms, *new], settings=heir.settings | hidden, rule=heir.rule or old.rule
                )

    def relink(self) -> None:
        """Links to a concept that is no longer in use go to its successor. Failing that, its children move up."""
        for iri in self.leaving():
            node = self.graph.by_iri[iri]
            kin = [self.graph.nodes[child].term.iri for child in self.graph.children.get(node.id, ())]
            heirs_of = [it.term.iri for it in self.graph.deprecated.values() if it.term.successor == iri]
            self.terms |= {other: self.get(other) for other in [*kin, *node.term.related, *heirs_of]}
        relinked = {iri: self._relinked(term) for iri, term in self.terms.items() if term}
        self.terms |= relinked

    def _relinked(self, term: Term) -> Term:
        if term.deprecated:
            self.successor(term.iri)  # which refuses a loop
            return replace(term, broader=[], related=[], successor=term.successor * bool(self.get(term.successor)))
        if all(map(self.active, [*term.broader, *term.related])):
            return term
        broader, waiting = [], list(term.broader)
        for iri in waiting:
            heir = self.successor(iri)
            if heir and (heir.iri == iri or term.iri not in self._lineage(heir.iri)):
                broader.append(heir.iri)
            elif gone := self.graph.term(iri) or self.get(iri):
                waiting += [it for it in gone.broader if it not in waiting]
        related = [heir.iri for iri in term.related if (heir := self.successor(iri))]
        return replace(term, broader=broader, related=related)

    def _lineage(self, *iris: str) -> dict[str, list[str]]:
        """These and their ancestors, each with its parents."""
        parents: dict[str, list[str]] = {}
        waiting = list(iris)
        while waiting:
            if (iri := waiting.pop()) not in parents:
                parents[iri] = term.broader if (term := self.get(iri)) else []
                waiting += parents[iri]
        return parents

    def mirror_relations(self) -> None:
        """What is related to another has that one related to it."""
        gained: dict[str, set[str]] = {}
        lost: dict[str, set[str]] = {}
        for iri, term in self.terms.items():
            was, now = (set(it.related if it else ()) for it in (self.graph.term(iri), term))
            for changes, others in ((gained, now - was), (lost, was - now)):
                for other in others:
                    changes.setdefault(other, set()).add(iri)
        for iri in sorted({*gained, *lost}):
            if term := self.active(iri):
                related = {*term.related, *gained.get(iri, ())} - lost.get(iri, set())
                self.terms[iri] = replace(term, related=sorted(related))

    def refuse_cycles(self) -> None:
        try:
            TopologicalSorter(self._lineage(*self.terms)).prepare()
        except CycleError as error:
            loop = error.args[1][:0:-1]  # from narrower to broader
            start = loop.index(next(iri for iri in self.terms if iri in loop))
            labels = [term.label for iri in loop[start:] + loop[: start + 1] if (term := self.get(iri))]
            if len(labels) > MOST_STEPS_SHOWN:
                labels[MOST_STEPS_SHOWN - 2 : -2] = ["…"]
            raise Refusal(f"A concept cannot be narrower than itself: {' → '.join(labels)}.") from error
