"""What the filters of a search stand for."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef

from core.queries import among
from manuals.catalogue import Catalogue
from manuals.models import Edition, Manual, Section
from ontology.graph import Graph
from records.models import FacetValue, ItemValue, ValueFacet
from search.backends.base import Filter
from search.contains import CONTAINS
from search.query.tree import AllOf, AnyOf, Node, OneOf
from search.state import EXCLUDING, WIDENING, Parameter, SearchState

FIELDS = {
    "concept": "concepts",
    "within": "within",
    "contains": "contains",
    "manual": "collection",
    "authority": "collection",
    "collection": "collection",
    "value": "values",
}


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

    @property
    def excludes(self) -> bool:
        return self.value.startswith(EXCLUDING)

    @property
    def widens(self) -> bool:
        return self.parameter == "concept" and self.value.startswith(WIDENING)

    @property
    def kind(self) -> str:
        return {"within": "section", "contains": "kind of content"}.get(self.parameter, self.parameter)


def value_facet_name(facet: int) -> str:
    return f"values{facet}"


def choices(state: SearchState, graph: Graph, editions: list[Edition], sets: Mapping[int, str]) -> list[Choice]:
    """`sets` are the collections of records that are searched."""
    chosen = []
    for parameter, value in state.filters:
        name = value.removeprefix(EXCLUDING)
        if parameter == "concept":
            choice = _concept(name.removeprefix(WIDENING), graph)
        elif parameter == "within":
            choice = _section(name, editions)
        elif parameter == "collection":
            named_sets = tuple(pk for pk, other in sets.items() if other.casefold() == name.casefold())
            choice = Choice(parameter, name, parameter, name, named_sets)
        elif parameter == "value":
            choice = _value(name, [*sets, *(it.collection_id for it in editions)])
        elif parameter == "contains":
            ids, label = ((CONTAINS[name][0],), CONTAINS[name][1]) if name in CONTAINS else ((), name)
            choice = Choice(parameter, name, parameter, label, ids)
        else:
            label, named = _EDITIONS_BY[parameter](name, editions)
            choice = Choice(parameter, name, parameter, label, tuple(it.collection_id for it in named))
        chosen.append(replace(choice, value=value))
    return chosen


def searched(chosen: list[Choice], catalogue: Catalogue) -> list[Edition]:
    """Those in force, unless the search names editions."""
    named = [choice for choice in chosen if choice.parameter == "edition"]
    if not named:
        return catalogue.in_force
    wanted, unwanted = ({id_ for it in named if it.excludes == side for id_ in it.ids} for side in (False, True))
    picked = [it for it in catalogue.editions if it.collection_id in wanted]
    editions = catalogue.in_force if all(choice.excludes for choice in named) else picked
    return [edition for edition in editions if edition.collection_id not in unwanted]


def scope(catalogue: Catalogue, searched: list[Edition]) -> list[Filter]:
    """What holds whatever the other filters are."""
    visible = Filter("visible", OneOf("collection", tuple(it.collection_id for it in catalogue.editions)))
    if not catalogue.has_reissues and len(searched) == len(catalogue.editions):
        return [visible]
    # A section is shown once, from the latest edition that has it.
    collections = tuple(it.collection_id for it in searched)
    return [visible, Filter("edition", AllOf((OneOf("collection", collections),), (OneOf("later", collections),)))]


def filters(chosen: list[Choice]) -> list[Filter]:
    """OR within a facet, AND between facets, and nothing that is excluded."""
    by_facet: dict[tuple[str, str], list[Choice]] = defaultdict(list)
    for choice in chosen:
        if choice.parameter in FIELDS:
            by_facet[choice.facet, FIELDS[choice.parameter]].append(choice)
    narrowing = []
    for (facet, field), ours in by_facet.items():
        if wanted := [choice for choice in ours if not choice.excludes]:
            condition: Node = OneOf(field, tuple(id_ for choice in wanted for id_ in choice.ids))
            if widened := tuple(id_ for choice in wanted if choice.widens for id_ in choice.ids):
                condition = AnyOf((condition, OneOf("uncertain", widened)))
            narrowing.append(Filter(facet, condition))
        if unwanted := tuple(id_ for choice in ours if choice.excludes for id_ in choice.ids):
            # Under another name, so that its own facet's counts obey it, and say what a tick would give.
            narrowing.append(Filter(f"not {facet}", AllOf(excluded=(OneOf(field, unwanted),))))
    return narrowing


def _concept(value: str, graph: Graph) -> Choice:
    if not (nodes := graph.named(value)):
        return Choice("concept", value, "unknown", value, ())
    return Choice("concept", value, facet_name(nodes[0].facet), nodes[0].label, tuple(node.id for node in nodes))


def _value(value: str, collections: list[int]) -> Choice:
    """Written as "County:Utah". One that only hidden items have is as unknown as any other."""
    name, _, text = (it.strip() for it in value.replace("\0", "").partition(":"))
    is_shown = Exists(ItemValue.objects.filter(value=OuterRef("pk"), item__collection__in=among(collections)))
    facet = ValueFacet.objects.filter(name__iexact=name).values_list("pk", flat=True).first()
    values = FacetValue.objects.filter(is_shown, facet=facet).values_list("pk", flat=True)
    found = list(values.filter(text=text)) or list(values.filter(text__iexact=text))
    return Choice("value", value, value_facet_name(facet or 0), f"{name}: {text}", tuple(found))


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
