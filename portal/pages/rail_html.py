"""The left rail. A template would take longer to write its hundreds of nested links than the search takes."""

from html import escape
from urllib.parse import quote

from django.utils.safestring import SafeString

from search.rail import RailFacet, Value
from search.state import Parameter, SearchState

SHOWN = 8  # values on one level; more are behind "Show more"
MOST = 200  # values on one level; the rest have the smallest counts


def rail_html(facets: list[RailFacet], state: SearchState) -> SafeString:
    present = state.on_page(1).query_string
    adding = escape(f"?{present}&" if present else "?")

    def link(value: Value, parameter: Parameter) -> str:
        words = f'<span class="label">{escape(value.label)}</span> <span class="count">{value.count:,}</span>'
        if value.choice is None:
            return f'<a class="tick" rel="nofollow" href="{adding}{parameter}={quote(value.slug)}">{words}</a>'
        removing = escape(state.without(parameter, value.choice.value).query_string)
        hint = '<span class="hidden"> (selected: remove this filter)</span>'
        return f'<a class="tick ticked" rel="nofollow" href="?{removing}">{words}{hint}</a>'

    def item(value: Value, parameter: Parameter, alone: bool) -> str:
        if not value.children:
            return f"<li>{link(value, parameter)}</li>"
        opened = " open" if value.holds_choice or alone else ""
        summary = f'<summary><span class="hidden">Narrower than {escape(value.label)}</span></summary>'
        return (
            f"<li>{link(value, parameter)}<details{opened}>{summary}{level(value.children, parameter)}</details></li>"
        )

    def level(values: list[Value], parameter: Parameter) -> str:
        shown = SHOWN if len(values) > SHOWN + 2 else len(values)
        first = [value for rank, value in enumerate(values) if rank < shown or value.holds_choice]
        rest = [value for value in values[shown:MOST] if not value.holds_choice]
        html = "".join(item(value, parameter, len(values) == 1) for value in first)
        if rest:
            more = "".join(item(value, parameter, False) for value in rest)
            html += f'<li><details class="more"><summary>{len(rest)} more</summary><ul>{more}</ul></details></li>'
        return f"<ul>{html}</ul>"

    return SafeString(
        "".join(
            f'<section class="facet"><h3>{escape(facet.name)}</h3>{level(facet.values, facet.parameter)}</section>'
            for facet in facets
        )
    )
