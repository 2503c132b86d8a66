"""The left rail. A template would take longer to write its nested links than the search takes."""

from functools import lru_cache
from html import escape
from urllib.parse import quote

from django.utils.safestring import SafeString

from portal.pages.addresses import address
from search.rail import Group, RailFacet, Value, grouped
from search.selection import Choice
from search.state import EXCLUDING, SearchState

SHOWN = 8  # values on each level; the rest come on request
MOST = 300  # in answer to one request; the facet's search box finds the others
_IN_PLACE = 'hx-select="unset" hx-swap="outerHTML" hx-push-url="false" hx-sync="this:replace"'


class RailWriter:
    def __init__(self, state: SearchState) -> None:
        self.state, present = state, state.but().query_string
        self.results_url, self.values_url = address("search"), address("facet_values")
        self.present = escape(f"?{present}&" if present else "?")

    def rail(self, facets: list[RailFacet], is_nested: bool) -> SafeString:
        return SafeString("".join(map(self._group, grouped(facets)) if is_nested else map(self._facet, facets)))

    def _group(self, group: Group) -> str:
        heading, nested = f"h{group.heading_level}", "".join(map(self._group, group.nested))
        if group.facet:
            return self._facet(group.facet, heading, nested)
        return f'<section class="facet"><{heading}>{escape(group.name)}</{heading}>{nested}</section>'

    def _facet(self, facet: RailFacet, heading: str = "h3", nested: str = "") -> str:
        name, box = escape(facet.name), ""
        if len(facet.values) > SHOWN + 2 or any(value.can_open or value.children for value in facet.values):
            url = f"{self.values_url}{self.present}facet={facet.id}"
            box = (
                f'<input type="search" name="find" hidden aria-label="Find in {name}" placeholder="Find…" '
                f'hx-get="{url}" hx-trigger="input changed delay:150ms" hx-target="next ul" {_IN_PLACE}>'
            )
        values = self.level(facet, facet.values)
        return f'<section class="facet"><{heading}>{name}</{heading}>{box}{values}{nested}</section>'

    def level(self, facet: RailFacet, values: list[Value], parent: str = "", most: int = SHOWN, skip: int = 0) -> str:
        """Selected values are always shown, however many come before them."""
        end = skip + most if len(values) > skip + most + 2 else len(values)
        selected = [value for value in values[end:] if value.holds_choice] if self.state.filters else []
        shown = [value for value in values[skip:end] if not value.holds_choice] if skip else values[:end] + selected
        html = "".join([self._item(facet, value, len(values) == 1) for value in shown])
        if rest := len(values) - end - len(selected):
            html += f"<li>{self._on_request(facet, quote(parent), end, f'{rest:,} more', 'more')}</li>"
        return f"<ul>{html or '<li>None in these results</li>'}</ul>"

    def _item(self, facet: RailFacet, value: Value, alone: bool) -> str:
        label, slug = _written(value.label, value.slug)
        summary = f'<span class="hidden">Narrower than {label}</span>'
        below = self._on_request(facet, slug, 0, summary, "branch") if value.can_open else ""
        if value.children:
            opened = " open" * (value.holds_choice or alone)
            children = self.level(facet, value.children, value.slug)
            below = f'<details class="branch"{opened}><summary>{summary}</summary>{children}</details>'
        words = f'<span class="label">{label}</span> <span class="count">{value.count:,}</span>'
        if value.choice:
            return f"<li>{self._removing(facet, value.choice, words)}{below}</li>"
        adding = f"{self.results_url}{self.present}{facet.parameter}="
        return (
            f'<li><a class="tick" rel="nofollow" href="{adding}{slug}">{words}</a>'
            f'<a class="exclude" rel="nofollow" href="{adding}{EXCLUDING}{slug}" title="Exclude" '
            f'aria-label="Exclude {label}"></a>{below}</li>'
        )

    def _removing(self, facet: RailFacet, choice: Choice, words: str) -> str:
        removing = escape(self.state.without(facet.parameter, choice.value).query_string)
        kind, hint = ("excluded", "excluded") if choice.excludes else ("ticked", "selected")
        hint = f'<span class="hidden"> ({hint}: remove this filter)</span>'
        return f'<a class="tick {kind}" rel="nofollow" href="{self.results_url}?{removing}">{words}{hint}</a>'

    def _on_request(self, facet: RailFacet, parent: str, skip: int, summary: str, kind: str) -> str:
        """Opening it replaces its list. Without scripts, the link in that leads to the same values on a page."""
        url = f"{self.values_url}{self.present}facet={facet.id}&amp;under={parent}&amp;skip={skip}"
        fetching = f'hx-get="{url}" hx-trigger="toggle once from:closest details" hx-target="this" {_IN_PLACE}'
        link = f'<ul {fetching}><li><a rel="nofollow" href="{url}" hx-boost="false">Show them</a></li></ul>'
        return f'<details class="{kind}"><summary>{summary}</summary>{link}</details>'


@lru_cache(maxsize=4096)
def _written(label: str, slug: str) -> tuple[str, str]:
    return escape(label), quote(slug)
