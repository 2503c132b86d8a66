"""Facets with their counts, as trees."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from manuals.models import Edition
from ontology.graph import Graph
from search.selection import Choice, edition_label, facet_name
from search.state import Parameter

DEEPEST_LEVEL = 20  # of a tree; far beyond real thesauri


@dataclass(slots=True)
class Value:
    label: str
    slug: str
    count: int
    choice: Choice | None = None  # the filter that selects it
    children: list["Value"] = field(default_factory=list)
    holds_choice: bool = False  # it or something below it is selected


@dataclass(slots=True)
class RailFacet:
    name: str
    parameter: Parameter
    values: list[Value]


def rail(
    counts: dict[str, list[tuple[int, int]]], chosen: list[Choice], graph: Graph, editions: list[Edition]
) -> list[RailFacet]:
    """Values that nothing has are left out, unless they are selected."""
    concepts = {id_: choice for choice in chosen if choice.parameter == "concept" for id_ in choice.ids}
    facets = [
        RailFacet(name, "concept", _concept_tree(facet, dict(counts[facet_name(facet)]), concepts, graph))
        for facet, name in graph.facets.items()
    ]
    others = {(choice.parameter, id_): choice for choice in chosen for id_ in choice.ids}

    def grouped(name: str, parameter: Parameter, describe: Callable[[Edition], tuple[str, str] | None]) -> RailFacet:
        """A facet whose values are groups of editions."""
        in_collection, values = dict(counts.get(parameter, ())), dict[str, Value]()
        for edition in editions:
            choice = others.get((parameter, edition.collection_id))
            count = in_collection.get(edition.collection_id, 0)
            if (count or choice) and (described := describe(edition)):
                value = values.setdefault(described[1], Value(*described, 0, choice, [], bool(choice)))
                value.count += count
        return RailFacet(name, parameter, sorted(values.values(), key=_largest_first))

    reissued = Counter(edition.manual_id for edition in editions)
    facets.append(grouped("Manual", "manual", lambda it: (it.manual.title, it.manual.slug)))
    if "authority" in counts:
        facets.append(
            grouped("Authority", "authority", lambda it: (it.manual.get_authority_display(), it.manual.authority))
        )
    facets.append(
        grouped(
            "Edition", "edition", lambda it: (edition_label(it), str(it.pk)) if reissued[it.manual_id] > 1 else None
        )
    )
    return [facet for facet in facets if facet.values]


def _concept_tree(facet: int, counts: dict[int, int], selected: dict[int, Choice], graph: Graph) -> list[Value]:
    above_selected = set().union(*map(graph.lineage, selected))
    shown = {
        concept: node
        for concept in counts.keys() | above_selected
        if (node := graph.nodes.get(concept)) and node.facet == facet
    }
    below: dict[int | None, list[int]] = defaultdict(list)
    for concept, node in shown.items():
        parents: list[int | None] = [parent for parent in node.parents if parent in shown]
        for parent in parents or [None]:
            below[parent].append(concept)

    # A concept stands under each of its parents, but a tangle of them must not multiply the tree without end.
    times_opened: dict[int, int] = defaultdict(int)

    def values(parent: int | None, level: int) -> list[Value]:
        found = []
        for concept in sorted(below.get(parent, ())):
            times_opened[concept] += 1
            children = values(concept, level + 1) if level < DEEPEST_LEVEL and times_opened[concept] <= 3 else []
            node, count = shown[concept], counts.get(concept, 0)
            found.append(
                Value(node.label, node.slug, count, selected.get(concept), children, concept in above_selected)
            )
        return sorted(found, key=_largest_first)

    return values(None, 1)


def _largest_first(value: Value) -> tuple[int, str]:
    return -value.count, value.label.casefold()
