"""The list of results, with its heading and paging. Through a template, they took as long as the search."""

from html import escape
from urllib.parse import quote_plus

from django.utils.safestring import SafeString

from portal.pages.addresses import section_url
from search.hits import Hit
from search.record_hits import RecordHit
from search.results import Results
from search.state import SearchState

NEAR_PAGES = 2  # numbered links on each side of the present page


def heading(results: Results) -> str:
    count, query, noun = results.count, results.state.query, results.state.noun
    return (f"{count:,} {noun}{'s' * (count > 1)}" if count else f"No {noun}s") + f" for “{query}”" * bool(query)


def tools_html(state: SearchState) -> SafeString:
    resorted = escape(state.but(in_manual_order=not state.in_manual_order).query_string)
    order = "relevance" if state.in_manual_order else "manual order"
    is_ranked = bool(state.query) or any(parameter == "concept" for parameter, _ in state.filters)
    sorting = f'<a rel="nofollow" href="?{resorted}">Sort by {order}</a>' * (is_ranked and not state.in_records)
    return SafeString(f'{sorting} <a rel="nofollow" href="export/?{escape(state.query_string)}">Export</a>')


def hits_html(results: Results) -> SafeString:
    arrival = f"q={quote_plus(results.state.query)}" * bool(results.state.query)  # for the words to be marked there
    return SafeString("".join(_hit(hit, arrival) for hit in results.hits) + "".join(map(_record, results.records)))


def _record(hit: RecordHit) -> str:
    types = "".join(f"<strong>{escape(it)}</strong> · " for it in hit.types)
    return (
        f'<li><h2><a href="{hit.url}">{hit.marked_title}</a></h2>'
        f'<p class="place">{types}{escape(hit.collection)} › {escape(hit.name)}</p>'
        f'<p class="snippet">{hit.snippet}</p></li>'
    )


def _hit(hit: Hit, arrival: str) -> str:
    number = f'<span class="number">{escape(hit.number)}</span> ' * bool(hit.number)
    source = hit.edition.manual.title + f" ({hit.edition.year})" * bool(hit.edition.year)
    place = "".join(f" › {ancestor.number} {ancestor.title}" for ancestor in hit.ancestors)
    best = '<span class="flag">Best answer</span> ' * hit.is_best_answer
    superseded = ' <span class="flag">Superseded</span>' * (not hit.edition.is_in_force)
    others = ", ".join(f'<a href="{section_url(hit.key, it)}">{escape(it.label)}</a>' for it in hit.also_in)
    return (
        f'<li><h2><a href="{escape(hit.url_with(arrival))}">{number}{hit.marked_title}</a></h2>'
        f'<p class="place">{best}<strong>{escape(source)}</strong>{escape(place)}{superseded}</p>'
        + f'<p class="place">Also in the {others}</p>' * bool(others)
        + f'<p class="snippet">{hit.snippet}</p></li>'
    )


def paging_html(results: Results) -> SafeString:
    page, last, rest = results.state.page, results.pages, escape(results.state.but().query_string)
    url = f"?{rest}&amp;page=" if rest else "?page="
    links, shown = [f'<a rel="prev" href="{url}{page - 1}">Previous</a>'] * (page > 1), 0
    for number in sorted({1, *range(max(1, page - NEAR_PAGES), min(last, page + NEAR_PAGES) + 1), last}):
        here = ' aria-current="page"' * (number == page)
        links += ["<span>…</span>"] * (number > shown + 1)
        links.append(f'<a href="{url}{number}" aria-label="Page {number}"{here}>{number}</a>')
        shown = number
    links += [f'<a rel="next" href="{url}{page + 1}">Next</a>'] * (page < last)
    return SafeString(f'<nav class="paging" aria-label="Pages">{"".join(links)}</nav>' * (last > 1))
