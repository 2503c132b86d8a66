"""Running a search. The results page, the API and the command all call `search`."""

from dataclasses import dataclass
from math import ceil

from django.urls import reverse
from django.utils.safestring import SafeString
from haystack.query import SearchQuerySet

from core.errors import Refusal
from core.visibility import Visitor
from manuals.catalogue import editions_in_force
from manuals.models import Ancestor, Edition, Section
from ontology.revisions import current_graph
from search import selection
from search.backends.base import Filter, SearchUnavailable
from search.indexing import indexed_count
from search.query.parser import LONGEST_QUERY, parse
from search.query.snippets import Highlighter
from search.query.tree import OneOf
from search.rail import RailFacet, rail
from search.selection import MANUALS, Choice, facet_name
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

    @property
    def url(self) -> str:
        return reverse("section", args=[self.key])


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
    graph, editions = current_graph(), editions_in_force(user)
    chosen = selection.choices(state, graph, editions)
    tree = parse(state.query, lambda text: [*manuals_in(text, editions), *synonyms_in(text, graph)])

    # Built on the query itself, as each call on a SearchQuerySet would copy it.
    query = SearchQuerySet().filter(content=tree).query
    visible = Filter("visible", OneOf("collection", tuple(edition.collection_id for edition in editions)))
    for narrowing in [visible, *selection.filters(chosen)]:
        query.add_narrow_query(narrowing)
    query.add_field_facet(MANUALS, of="collection")
    for facet in graph.facets:
        query.add_field_facet(facet_name(facet), of="concepts")
    if not state.query:
        query.add_order_by("order")
    query.set_limits((state.page - 1) * page_size, state.page * page_size)

    hits = _hits([result.pk for result in query.get_results()], editions, Highlighter(tree))
    if not query.get_count() and editions and not indexed_count() and Section.objects.exists():
        raise SearchUnavailable("The search index is being built. If no site is running, use `milepost rebuild_index`.")
    facets = rail(query.get_facet_counts()["fields"], chosen, graph, editions)
    return Results(state, query.get_count(), hits, facets, chosen, editions, page_size)


def _hits(item_ids: list[int], editions: list[Edition], highlighter: Highlighter) -> list[Hit]:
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
        )
        for item, key, number, title, text, trail, edition in rows.values_list(
            "pk", "item__key", "number", "item__title", "item__text", "trail", "edition"
        )
        if edition in by_id
    }
    return [hits[item] for item in item_ids if item in hits]
