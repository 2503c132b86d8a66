"""Running a search. The results page, the API and the command all call `search`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from math import ceil

from haystack import connections
from haystack.query import SQ

from core.errors import Refusal
from core.text.words import key_of
from core.visibility import Visitor
from manuals.catalogue import Catalogue, catalogue_for
from manuals.models import Edition, Section
from ontology.graph import Graph
from ontology.revisions import current_graph
from records.catalogue import record_sets_for
from search import selection, tiers
from search.backends.base import Filter, Response, SearchUnavailable
from search.hits import Hit, hits_for
from search.indexing import indexed_count
from search.query import keywords
from search.query.interpreting import Interpretation, interpret
from search.query.parser import LONGEST_QUERY
from search.query.tree import EVERYTHING, AnyOf, Fixed, Keyword, Node, OneOf
from search.rail import Rail, RailFacet
from search.ranking import plan
from search.record_hits import RecordHit, record_hits_for
from search.selection import Choice
from search.state import SearchState
from search.synonyms import thesaurus_for
from search.usage.best_answers import pinned_keys

PAGE_SIZE = 10
MOST_FILTERS = 100
BEST_ANSWER_SCORE = 100_000.0
NO_MANUALS = Catalogue([])


@dataclass(slots=True)
class Results:
    state: SearchState
    count: int
    hits: list[Hit]
    records: list[RecordHit]  # instead, in a search of records
    rail: Rail
    chosen: list[Choice]
    editions: list[Edition]  # those that were searched
    page_size: int
    reading: Interpretation
    loosened: bool  # a result may lack some of the words

    @property
    def facets(self) -> list[RailFacet]:
        return self.rail.facets

    @property
    def pages(self) -> int:
        return max(1, ceil(self.count / self.page_size))

    @property
    def warnings(self) -> list[str]:
        return [f"There is no {choice.kind} called “{choice.label}”." for choice in self.chosen if not choice.ids]


def search(
    state: SearchState, user: Visitor, page_size: int = PAGE_SIZE, *, whole_rail: bool = True, with_rail: bool = True
) -> Results:
    """Without `whole_rail`, a facet has only its top level, and the way to what is selected."""
    if len(state.query) > LONGEST_QUERY or len(state.filters) + len(state.senses) > MOST_FILTERS:
        raise Refusal(f"A search can have {LONGEST_QUERY:,} characters and {MOST_FILTERS} filters at most.")
    graph, catalogue = current_graph(), NO_MANUALS if state.in_records else catalogue_for(user)
    sets = record_sets_for(user) if state.in_records else {}
    chosen = selection.choices(state, graph, catalogue.editions, sets)
    searched = selection.searched(chosen, catalogue)
    scope = [Filter("visible", OneOf("collection", tuple(sets)))] if sets else selection.scope(catalogue, searched)
    rail = Rail(chosen, graph, catalogue, whole_rail, sets if state.in_records else None)
    reading = read_query(state.query, graph, catalogue, state.exact, state.senses)
    pinned = pinned_keys(state.query, graph.revision) if state.query and not sets else ()
    collections = [*sets, *(it.collection_id for it in searched)]
    planned = partial(plan, reading, partial(_probe, scope), collections, exact=state.exact)
    start, in_order = (state.page - 1) * page_size, state.in_manual_order or not state.query
    graded = [] if state.in_manual_order else tiers.tiers_of(chosen)

    def run(tree: Node) -> Response:
        answers = [
            Fixed(Keyword(keywords.of_key(key)), BEST_ANSWER_SCORE * (len(pinned) - at))
            for at, key in enumerate(pinned)
        ]
        filters = [*scope, *selection.filters(chosen)]
        tree, facets = AnyOf((tree, *answers)) if answers else tree, rail.fields.items() if with_rail else ()
        if state.query or not graded:
            return _ask(tiers.by_score(tree, graded), filters, start, page_size, facets, in_order)

        def tier(narrowing: Filter, first: int, size: int) -> Response:
            return _ask(tree, [*filters, narrowing], first, size, in_order=True)

        return replace(_ask(tree, filters, 0, 0, facets), hits=tiers.in_order(tier, graded, start, page_size))

    taken = planned()
    found = run(taken.tree)
    if not found.count and not taken.loosened and (wider := planned(stuck=True)).loosened:
        taken, found = wider, run(wider.tree)
    if not found.count and catalogue.editions and not indexed_count() and Section.objects.exists():
        raise SearchUnavailable("The search index is being built. If no site is running, use `milepost rebuild_index`.")
    items = [item for item, _ in found.hits]
    hits = hits_for(items, searched, catalogue, reading) if searched else []
    records = record_hits_for(items, sets, graph, reading) if sets else []
    for hit in hits:
        hit.is_best_answer = hit.key in pinned
    rail.counts = found.facets()
    return Results(state, found.count, hits, records, rail, chosen, searched, page_size, reading, taken.loosened)


def count_of(state: SearchState, user: Visitor) -> int:
    return search(state, user, 0, with_rail=False).count


def concept_counts(concepts: Sequence[int], graph: Graph, user: Visitor) -> dict[int, int]:
    """How many sections in force count under each."""
    catalogue = catalogue_for(user)
    filters, field = selection.scope(catalogue, catalogue.in_force), "tops"
    if not graph.tops.issuperset(concepts):
        filters, field = [*filters, Filter("among", OneOf("concepts", tuple(concepts)))], "concepts"
    return _ask(EVERYTHING, filters, 0, 0, [("counted", field)]).facets()["counted"]


def top_hits(tree: Node, user: Visitor, most: int) -> list[Hit]:
    """In what is in force, with no filters or facets."""
    catalogue = catalogue_for(user)
    found = _probe(selection.scope(catalogue, catalogue.in_force), tree, most)
    return hits_for([item for item, _ in found.hits], catalogue.in_force, catalogue, Interpretation())


def read_query(
    typed: str, graph: Graph, catalogue: Catalogue, exact: bool = False, senses: Collection[str] = ()
) -> Interpretation:
    return interpret(typed, None if exact else thesaurus_for(graph), senses, _short_names(catalogue))


@lru_cache(maxsize=8)
def _short_names(catalogue: Catalogue) -> dict[str, tuple[int, ...]]:
    names: dict[str, tuple[int, ...]] = {}
    for edition in catalogue.editions:
        for key in map(key_of, edition.manual.short_name_list):
            names[key] = (*names.get(key, ()), edition.collection_id)
    return names


def _probe(scope: Sequence[Filter], tree: Node, size: int) -> Response:
    return _ask(tree, scope, 0, size)


def _ask(
    tree: Node,
    filters: Sequence[Filter],
    start: int,
    size: int,
    facets: Iterable[tuple[str, str]] = (),
    in_order: bool = False,
) -> Response:
    """Through Haystack's query itself, as each call on a SearchQuerySet would copy it."""
    query = connections["default"].get_query()
    query.add_filter(SQ(content=tree))
    for narrowing in filters:
        query.add_narrow_query(narrowing)
    for name, field in facets:
        query.add_field_facet(name, of=field)
    if in_order:
        query.add_order_by("order")
    query.set_limits(start, start + size)
    hits = [(result.pk, result.score) for result in query.get_results()]
    counted = query.get_facet_counts()["fields"]
    return Response(query.get_count(), hits, lambda: {name: dict(pairs) for name, pairs in counted.items()})
