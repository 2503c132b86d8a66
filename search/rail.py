"""Facets with their counts, as trees. Values that nothing has are left out, unless they are selected."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from operator import attrgetter

from core.queries import Watched, among
from manuals.catalogue import Catalogue
from manuals.models import Section
from ontology.graph import Graph
from records.models import FacetValue, ValueFacet
from search.contains import CONTAINS
from search.selection import Choice, edition_label, facet_name, value_facet_name
from search.state import Parameter

DEEPEST_LEVEL = 20  # of a tree; far beyond real thesauri
MOST_PLACES = 3  # in which a concept's branch is repeated, so that a tangle of parents cannot multiply the tree
_VALUE_FACETS = Watched(lambda: ValueFacet.objects.order_by("name").values_list("pk", "name"))


@dataclass(slots=True)
class Value:
    label: str
    slug: str
    count: int
    choice: Choice | None = None  # the filter that selects or excludes it
    children: list["Value"] = field(default_factory=list)
    holds_choice: bool = False  # it or something below it is selected
    can_open: bool = False  # it has narrower concepts that are not in `children`


@dataclass(slots=True)
class RailFacet:
    id: str
    name: str
    parameter: Parameter
    values: list[Value]
    part_of: Sequence[str] = ()  # the names of the facets that it is nested in, from the widest


@dataclass(slots=True)
class Group:
    """A facet with those that are nested in it."""

    name: str
    depth: int
    facet: RailFacet | None = None  # None if it has no values of its own
    nested: list["Group"] = field(default_factory=list)

    @property
    def heading_level(self) -> int:
        return min(3 + self.depth, 6)


def grouped(facets: list[RailFacet]) -> list[Group]:
    """They come in the rail's order, in which those nested in a facet follow it."""
    groups: list[Group] = []
    for facet in facets:
        level = groups
        for depth, name in enumerate(facet.part_of):
            if not level or level[-1].name != name:
                level.append(Group(name, depth))
            level = level[-1].nested
        level.append(Group(facet.name, len(facet.part_of), facet))
    return groups


class Rail:
    """It says which `fields` to count, and makes the `facets` once it has been given the `counts`."""

    def __init__(
        self, chosen: list[Choice], graph: Graph, catalogue: Catalogue, whole: bool, sets: Mapping[int, str] | None
    ) -> None:
        """`sets` are the collections of records, if those are searched."""
        self.graph, self.catalogue, self.whole, self.sets = graph, catalogue, whole, sets
        self.concept_facets = graph.section_facets if sets is None else graph.record_facets
        self.chosen = {(choice.parameter, id_): choice for choice in chosen for id_ in choice.ids}
        self.on_the_way = {above for kind, id_ in self.chosen if kind == "concept" for above in graph.lineage(id_)}
        self.counts: dict[str, dict[int, int]] = {}
        self._times_opened = Counter[int]()

        selected = {choice.facet for choice in chosen}
        self.fields = {"manual": "collection", "contains": "contains"} if sets is None else {"collection": "collection"}
        self.value_facets = dict(_VALUE_FACETS.rows())
        self.fields |= dict.fromkeys(map(value_facet_name, self.value_facets), "values")
        for facet in self.concept_facets:
            is_deep = whole or len(graph.tops_by_facet[facet]) == 1 or facet_name(facet) in selected
            self.fields[facet_name(facet)] = "concepts" if is_deep else "tops"
            if facet_name(facet) in selected:
                self.fields[f"{facet_name(facet)}:uncertain"] = "uncertain"
        if catalogue.has_policy:
            self.fields["authority"] = "collection"
        if catalogue.has_reissues:
            self.fields["edition"] = "collection"
        manuals = [choice for choice in chosen if choice.facet == "manual" and not choice.excludes]
        if len(manuals) == 1 or "within" in selected or len(catalogue.in_force) == 1:
            self.fields["within"] = "chapter"

    @cached_property
    def facets(self) -> list[RailFacet]:
        facets = [
            RailFacet(facet_name(facet), name, "concept", self._concepts(facet, self.graph.tops_by_facet[facet], 1))
            for facet in self.concept_facets
            for name in [self.graph.facets[facet]]
        ]
        if self.graph.wider:
            for id_, facet in zip(self.concept_facets, facets, strict=True):
                facet.part_of = self.graph.scheme_of(id_)
        facets += [
            *self._of_values(),
            RailFacet("collection", "Collection", "collection", self._record_sets()),
            self._of_editions("Manual", "manual"),
            RailFacet("within", "Chapter", "within", self._chapters()),
            self._of_editions("Authority", "authority"),
            self._of_editions("Edition", "edition"),
            RailFacet("contains", "Contains", "contains", self._contains()),
        ]
        return [facet for facet in facets if facet.values]

    def less_certain(self, choice: Choice) -> int:
        """How many more sections a concept's filter has when it is widened."""
        counts = self.counts.get(f"{choice.facet}:uncertain", {})
        return 0 if choice.excludes else sum(counts.get(concept, 0) for concept in choice.ids)

    def _value(self, parameter: Parameter, id_: int, label: str, slug: str, count: int) -> Value:
        choice = self.chosen.get((parameter, id_))
        return Value(label, slug, count, choice, [], choice is not None)

    def _concepts(self, facet: int, concepts: list[int], level: int) -> list[Value]:
        counts, values = self.counts[facet_name(facet)], []
        is_deep = self.fields[facet_name(facet)] == "concepts"
        all_open = self.whole or (level == 1 and len(concepts) == 1)
        for concept in concepts:
            if (holds_choice := concept in self.on_the_way) or concept in counts:
                node, below = self.graph.nodes[concept], self.graph.below.get(concept, [])
                choice = self.chosen.get(("concept", concept)) if holds_choice else None
                count = counts.get(concept, 0) + (self.less_certain(choice) if choice and choice.widens else 0)
                value = Value(node.label, node.slug, count, choice, [], holds_choice)
                if (all_open or holds_choice) and level < DEEPEST_LEVEL and self._times_opened[concept] < MOST_PLACES:
                    self._times_opened[concept] += 1
                    value.children = self._concepts(facet, below, level + 1)
                else:
                    value.can_open = any(child in counts for child in below) if is_deep else bool(below)
                values.append(value)
        return _largest_first(values)

    def _of_editions(self, name: str, parameter: Parameter) -> RailFacet:
        if (counts := self.counts.get(parameter)) is None:
            return RailFacet(parameter, name, parameter, [])
        chosen = {id_: choice for (kind, id_), choice in self.chosen.items() if kind == parameter}
        values: dict[str, Value] = {}
        for label, slug, collection in _described(self.catalogue, parameter):
            if collection in counts or collection in chosen:
                if slug in values:
                    values[slug].count += counts.get(collection, 0)
                else:
                    choice = chosen.get(collection)
                    values[slug] = Value(label, slug, counts.get(collection, 0), choice, [], choice is not None)
        return RailFacet(parameter, name, parameter, _largest_first(values.values()))

    def _of_values(self) -> Iterator[RailFacet]:
        """Facets without a filter of their own share one set of counts, which has the values of all."""
        counts = {facet: self.counts[value_facet_name(facet)] for facet in self.value_facets}
        ids = {id_ for kind, id_ in self.chosen if kind == "value"}.union(*counts.values())
        values = defaultdict(list)
        for pk, facet, text in (
            FacetValue.objects.filter(pk__in=among(ids)).values_list("pk", "facet", "text") if ids else ()
        ):
            if pk in counts.get(facet, ()) or (("value", pk) in self.chosen and facet in counts):
                slug = f"{self.value_facets[facet]}:{text}"
                values[facet].append(self._value("value", pk, text, slug, counts[facet].get(pk, 0)))
        for facet, name in self.value_facets.items():
            yield RailFacet(
                value_facet_name(facet), name, "value", _largest_first(sorted(values[facet], key=attrgetter("label")))
            )

    def _record_sets(self) -> list[Value]:
        counts, sets = self.counts.get("collection", {}), self.sets or {}
        values = (self._value("collection", pk, name, name, counts.get(pk, 0)) for pk, name in sets.items())
        return _largest_first(it for it in values if it.choice or (it.count and len(sets) > 1))

    def _chapters(self) -> list[Value]:
        """In reading order, and only of one manual."""
        counts = self.counts.get("within", {})
        selected = [id_ for parameter, id_ in self.chosen if parameter == "within"]
        if not counts and not selected:
            return []
        chapters = Section.objects.filter(pk__in=[*counts, *selected], depth=1).order_by("-edition__rank", "position")
        if selected:
            chapters = chapters.filter(
                edition__manual__in=Section.objects.filter(pk__in=selected).values("edition__manual")
            )
        values: dict[str, Value] = {}
        totals: dict[str, int] = defaultdict(int)
        for pk, key, number, title in chapters.values_list("pk", "item__key", "number", "item__title"):
            totals[key] += counts.get(pk, 0)
            values.setdefault(key, self._value("within", pk, f"{number} {title}".strip(), key, 0)).count = totals[key]
        return list(values.values())

    def _contains(self) -> list[Value]:
        counts = self.counts.get("contains", {})
        values = (
            self._value("contains", id_, label, slug, counts.get(id_, 0)) for slug, (id_, label) in CONTAINS.items()
        )
        return [value for value in values if value.count or value.choice]


@lru_cache(maxsize=16)
def _described(catalogue: Catalogue, parameter: Parameter) -> list[tuple[str, str, int]]:
    """The label, the value in a URL and the collection of each edition, in the order of the labels."""
    editions = catalogue.editions
    if parameter == "manual":
        described = [(it.manual.title, it.manual.slug, it.collection_id) for it in editions]
    elif parameter == "authority":
        described = [(it.manual.get_authority_display(), it.manual.authority, it.collection_id) for it in editions]
    else:
        issued = Counter(it.manual_id for it in editions)
        described = [(edition_label(it), str(it.pk), it.collection_id) for it in editions if issued[it.manual_id] > 1]
    return sorted(described, key=lambda value: value[0].casefold())


def _largest_first(values: Iterable[Value]) -> list[Value]:
    """They come in the order of their labels, which those with one count keep."""
    return sorted(values, key=attrgetter("count"), reverse=True)
