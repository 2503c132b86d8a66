"""What the filters of a search stand for."""

from collections import defaultdict
from dataclasses import dataclass

from manuals.models import Edition, Manual, Section
from ontology.graph import Graph
from search.backends.base import Filter
from search.query.tree import AllOf, Node, OneOf
from search.state import Parameter, SearchState

FIELDS = {"concept": "concepts", "within": "within", "manual": "collection", "authority": "collection"}


def facet_name(facet: int) -> str:
    return f"facet{facet}"


def edition_label(edition: Edition) -> str:
    name = next(iter(edition.manual.short_name_list), edition.manual.title)
    return f"{name}, {edition}" + " (superseded)" * (not edition.is_in_force)


@dataclass(frozen=True, slots=True)
class Choice:
    parameter: Parameter
    value: str  # as in the URL
    facet: str
    label: str
    ids: tuple[int, ...]  # of concepts, collections or sections. None if the value is unknown: then nothing matches.


def choices(state: SearchState, graph: Graph, editions: list[Edition]) -> list[Choice]:
    chosen = []
    for parameter, value in state.filters:
        if parameter == "concept":
            chosen.append(_concept(value, graph))
        elif parameter == "within":
            chosen.append(_section(value, editions))
        else:
            label, named = _EDITIONS_BY[parameter](value, editions)
            chosen.append(Choice(parameter, value, parameter, label, tuple(it.collection_id for it in named)))
    return chosen


def searched(chosen: list[Choice], editions: list[Edition]) -> list[Edition]:
    """Those in force, unless the search names editions."""
    named = [choice for choice in chosen if choice.parameter == "edition"]
    collections = {collection for choice in named for collection in choice.ids}
    return [it for it in editions if (it.collection_id in collections if named else it.is_in_force)]


def filters(chosen: list[Choice], editions: list[Edition], searched: list[Edition]) -> list[Filter]:
    """OR within a facet, AND between facets."""
    ids: dict[tuple[str, str], list[int]] = defaultdict(list)
    for choice in chosen:
        if choice.parameter in FIELDS:
            ids[choice.facet, FIELDS[choice.parameter]] += choice.ids
    narrowing = [Filter(facet, OneOf(field, tuple(values))) for (facet, field), values in ids.items()]
    narrowing.append(Filter("visible", OneOf("collection", tuple(it.collection_id for it in editions))))
    collections = tuple(it.collection_id for it in searched)
    scope: Node = OneOf("collection", collections)
    if _has_reissues(searched):  # a section is shown once, from the latest edition that has it
        return [*narrowing, Filter("edition", AllOf((scope,), (OneOf("later", collections),)))]
    return narrowing + [Filter("edition", scope)] * (len(searched) < len(editions))


def facets_of_editions(editions: list[Edition]) -> list[str]:
    """Those that have something to choose between."""
    has_policy = any(edition.manual.authority == Manual.Authority.POLICY for edition in editions)
    return ["manual"] + ["authority"] * has_policy + ["edition"] * _has_reissues(editions)


def _has_reissues(editions: list[Edition]) -> bool:
    return len({edition.manual_id for edition in editions}) < len(editions)


def _concept(value: str, graph: Graph) -> Choice:
    if not (nodes := graph.named(value)):
        return Choice("concept", value, "unknown", value, ())
    return Choice("concept", value, facet_name(nodes[0].facet), nodes[0].label, tuple(node.id for node in nodes))


def _section(key: str, editions: list[Edition]) -> Choice:
    sections = Section.objects.filter(item__key=key if key.isalnum() else "", edition__in=editions)
    rows = list(sections.order_by("-edition__rank").values_list("pk", "number", "item__title"))
    label = f"In {rows[0][1]} {rows[0][2]}" if rows else key
    return Choice("within", key, "within", label, tuple(row[0] for row in rows))


def _manual(value: str, editions: list[Edition]) -> tuple[str, list[Edition]]:
    folded = " ".join(value.split()).casefold()

    def closeness(manual: Manual) -> int:
        names = [[manual.title.casefold()], [name.casefold() for name in manual.short_name_list]]
        return max([3 * (manual.slug == value), *((2 - rank) * (folded in group) for rank, group in enumerate(names))])

    best = max((closeness(edition.manual) for edition in editions), default=0)
    named = [edition for edition in editions if best and closeness(edition.manual) == best]
    return named[0].manual.title if named else value, named


def _authority(value: str, editions: list[Edition]) -> tuple[str, list[Edition]]:
    label = str(dict(Manual.Authority.choices).get(value, value))
    return label, [edition for edition in editions if edition.manual.authority == value]


def _edition(value: str, editions: list[Edition]) -> tuple[str, list[Edition]]:
    named = [it for it in editions if it.name.casefold() == value.casefold()]
    named = named or [it for it in editions if str(it.pk) == value]
    return edition_label(named[0]) if len(named) == 1 else value, named


_EDITIONS_BY = {"manual": _manual, "authority": _authority, "edition": _edition}
