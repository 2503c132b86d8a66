"""The edits that an expert's actions stand for. `changes.submit` stores them."""

from dataclasses import replace
from uuid import uuid4

from core.errors import Refusal
from ontology.edits import Edit
from ontology.graph import Graph
from ontology.terms import Settings, Term


def new_iri() -> str:
    return f"urn:uuid:{uuid4()}"


def with_label(term: Term, text: str, settings: Settings | None = None) -> Edit:
    """Add a label, or set how one that it has is used."""
    chosen = {text: settings} if settings else {}
    return Edit(term, replace(term, synonyms=[*term.synonyms, text], settings=term.settings | chosen))


def moving(term: Term, broader: list[str], facet: str, graph: Graph) -> list[Edit]:
    """To another facet, it takes along what is below it and has no other parent in the old one."""
    after = replace(term, broader=broader, facet=facet)
    return [Edit(term, after), *following(term, facet, graph)]


def following(term: Term, facet: str, graph: Graph) -> list[Edit]:
    """The narrower concepts that go with one to another facet."""
    node = graph.by_iri.get(term.iri)
    if node is None or node.term.facet == facet:
        return []
    moved, waiting = {node.id}, [node.id]
    for concept in waiting:
        for child in graph.below.get(concept, ()):
            staying = (
                it for it in graph.nodes[child].parents if it not in moved and graph.nodes[it].facet == node.facet
            )
            if child not in moved and not any(staying):
                moved.add(child)
                waiting.append(child)
    return [Edit(old := graph.nodes[concept].term, replace(old, facet=facet)) for concept in waiting[1:]]


def deprecating(term: Term, successor: Term | None) -> list[Edit]:
    """A successor takes its narrower concepts, its decisions and its address, and its labels as hidden ones."""
    if successor and successor.iri == term.iri:
        raise Refusal("Choose another concept than this one.")
    return [Edit(term, replace(term, deprecated=True, successor=successor.iri if successor else ""))]


def merging(term: Term, into: Term, graph: Graph) -> list[Edit]:
    """As deprecating it, but its labels are shown as synonyms, and its parents and definition are kept too."""
    known = {text.casefold() for text in into.labels}
    labels = [text for text in term.labels if text.casefold() not in known]
    target = graph.by_iri[into.iri].id
    parents = [graph.by_iri[iri] for iri in term.broader]
    unrelated = [it for it in parents if it.id not in graph.lineage(target) and target not in graph.lineage(it.id)]
    both = replace(
        into,
        synonyms=into.synonyms + labels,
        settings=into.settings | {text: term.settings_of(text) for text in labels},
        broader=into.broader + [parent.term.iri for parent in unrelated],
        definition=into.definition or term.definition,
    )
    return [*deprecating(term, into), Edit(into, both), *following(term, into.facet, graph)]
