"""What the filters of a search stand for."""

from collections import defaultdict
from dataclasses import dataclass

from manuals.models import Edition, Manual
from ontology.graph import Graph
from search.backends.base import Filter
from search.query.tree import OneOf
from search.state import Parameter, SearchState

MANUALS = "manuals"  # the name of the facet of manuals


def facet_name(facet: int) -> str:
    return f"facet{facet}"


@dataclass(frozen=True, slots=True)
class Choice:
    parameter: Parameter
    value: str  # as in the URL
    facet: str
    label: str
    ids: tuple[int, ...]  # of concepts or collections. None at all if the value is unknown, and then nothing matches.


def choices(state: SearchState, graph: Graph, editions: list[Edition]) -> list[Choice]:
    return [
        _concept(value, graph) if parameter == "concept" else _manual(value, editions)
        for parameter, value in state.filters
    ]


def filters(chosen: list[Choice]) -> list[Filter]:
    """OR within a facet, AND between facets."""
    ids: dict[str, list[int]] = defaultdict(list)
    for choice in chosen:
        ids[choice.facet] += choice.ids
    return [
        Filter(facet, OneOf("collection" if facet == MANUALS else "concepts", tuple(values)))
        for facet, values in ids.items()
    ]


def _concept(value: str, graph: Graph) -> Choice:
    if not (nodes := graph.named(value)):
        return Choice("concept", value, "unknown", value, ())
    return Choice("concept", value, facet_name(nodes[0].facet), nodes[0].label, tuple(node.id for node in nodes))


def _manual(value: str, editions: list[Edition]) -> Choice:
    folded = " ".join(value.split()).casefold()

    def closeness(manual: Manual) -> int:
        names = [[manual.title.casefold()], [name.casefold() for name in manual.short_name_list]]
        return max([3 * (manual.slug == value), *((2 - rank) * (folded in group) for rank, group in enumerate(names))])

    best = max((closeness(edition.manual) for edition in editions), default=0)
    named = [edition for edition in editions if best and closeness(edition.manual) == best]
    label = named[0].manual.title if named else value
    return Choice("manual", value, MANUALS, label, tuple(edition.collection_id for edition in named))
