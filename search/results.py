"""Running a search. The results page, the API and the command all call `search`."""

from dataclasses import dataclass, field
from math import ceil

from django.urls import reverse
from django.utils.safestring import SafeString
from haystack.query import SearchQuerySet

from core.errors import Refusal
from core.visibility import Visitor
from manuals.catalogue import latest_in_force, whole_editions
from manuals.models import Ancestor, Edition, Section
from ontology.graph import Graph
from ontology.revisions import current_graph
from search import selection
from search.backends.base import SearchUnavailable
from search.indexing import indexed_count
from search.query.parser import LONGEST_QUERY, parse
from search.query.snippets import Highlighter
from search.query.tree import Node
from search.rail import RailFacet, rail
from search.selection import Choice, facet_name
from search.state import SearchState
from search.synonyms import manuals_in, synonyms_in

PAGE_SIZE = 10
MOST_FILTERS = 100


@dataclass(slots=True)
class Hit:
    key: str
    number: str
    title: str
    marked_title: SafeString
    snippet: SafeString
    ancestors: list[Ancestor]
    edition: Edition
    is_latest: bool  # its edition is its manual's latest in force
    also_in: list[Edition] = field(default_factory=list)  # the earlier editions searched that have it too

    @property
    def url(self) -> str:
        return reverse("section", args=[self.key]) + f"?edition={self.edition.pk}" * (not self.is_latest)


@dataclass(slots=True)
class Results:
    state: SearchState
    count: int
    hits: list[Hit]
    facets: list[RailFacet]
    chosen: list[Choice]
    editions: list[Edition]  # those that were searched
    page_size: int

    @property
    def pages(self) -> int:
        return max(1, ceil(self.count / self.page_size))

    @property
    def warnings(self) -> list[str]:
        return [f"There is no {choice.parameter} called “{choice.value}”." for choice in self.chosen if not choice.ids]


def search(state: SearchState, user: Visitor, page_size: int = PAGE_SIZE) -> Results:
    if len(state.query) > LONGEST_QUERY or len(state.filters) > MOST_FILTERS:
        raise Refusal(f"A search can have {LONGEST_QUERY:,} characters and {MOST_FILTERS} filters at most.")
    graph, editions = current_graph(), whole_editions(user)
    chosen = selection.choices(state, graph, editions)
    searched = selection.searched(chosen, editions)
    tree = query_tree(state.query, graph, editions)

    # Built on the query itself, as each call on a SearchQuerySet would copy it.
    query = SearchQuerySet().filter(content=tree).query
    for narrowing in selection.filters(chosen, editions, searched):
        query.add_narrow_query(narrowing)
    for name in selection.facets_of_editions(editions):
        query.add_field_facet(name, of="collection")
    for facet in graph.facets:
        query.add_field_facet(facet_name(facet), of="concepts")
    if not state.query:
        query.add_order_by("order")
    query.set_limits((state.page - 1) * page_size, state.page * page_size)

    latest = {edition.pk for edition in latest_in_force(editions)}
    hits = _hits([result.pk for result in query.get_results()], searched, latest, Highlighter(tree))
    if not query.get_count() and editions and not indexed_count() and Section.objects.exists():
        raise SearchUnavailable("The search index is being built. If no site is running, use `milepost rebuild_index`.")
    facets = rail(query.get_facet_counts()["fields"], chosen, graph, editions)
    return Results(state, query.get_count(), hits, facets, chosen, searched, page_size)


def query_tree(typed: str, graph: Graph, editions: list[Edition]) -> Node:
    return parse(typed, lambda text: [*manuals_in(text, editions), *synonyms_in(text, graph)])


def _hits(item_ids: list[int], editions: list[Edition], latest: set[int], highlighter: Highlighter) -> list[Hit]:
    """What is shown comes from the database, so it is never stale. A section deleted a moment ago is left out."""
    by_id = {edition.pk: edition for edition in editions}
    rows = Section.objects.filter(pk__in=item_ids).order_by()
    hits = {
        item: Hit(
            key=key,
            number=number,
            title=title,
            marked_title=SafeString(highlighter.marked(title)),
            snippet=SafeString(highlighter.snippet(text)),
            ancestors=[Ancestor(*step) for step in trail],
            edition=by_id[edition],
            is_latest=edition in latest,
        )
        for item, key, number, title, text, trail, edition in rows.values_list(
            "pk", "item__key", "number", "item__title", "item__text", "trail", "edition"
        )
        if edition in by_id
    }
    if len({edition.manual_id for edition in editions}) < len(editions):
        by_key = {hit.key: hit for hit in hits.values()}
        twins = Section.objects.filter(item__key__in=by_key, edition__in=by_id).exclude(pk__in=hits)
        for key, edition in twins.order_by("-edition__rank").values_list("item__key", "edition"):
            by_key[key].also_in.append(by_id[edition])
    return [hits[item] for item in item_ids if item in hits]
