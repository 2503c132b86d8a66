"""A manual's tree with tick boxes. It is written here because a template would take seconds for a large manual."""

from collections.abc import Collection
from html import escape

from django.urls import reverse
from django.utils.safestring import SafeString

from ontology.exchange.vocabulary import counted
from ontology.graph import Graph
from tagging.bulk.outline import Heading
from tagging.decisions import Verdict
from tagging.models import Decision

_WORDING: dict[str, str] = {
    Verdict.YES: "{}",
    Verdict.MENTIONS: "mentions {}",
    Verdict.NO: "not {}",
    Verdict.EXCEPTION: "exception from {}",
}


def tree_html(
    outline: list[Heading],
    ticked: Collection[str],
    unticked: Collection[str],
    standing: dict[Heading, list[Decision]],
    graph: Graph,
) -> SafeString:
    """Branches are closed, but for those that lead to a tick or a decision. Without a script, a second box unticks."""
    marked = [it for it in outline if it.key in ticked or it.key in unticked or it in standing]
    opened = {above for it in marked for above in it.ancestors()}
    before, after = reverse("admin:tagging_batch_change", args=["batch-id"]).split("batch-id")
    html: list[str] = []
    for it in outline:
        name = escape(str(it)) or "Untitled"
        html.append(
            f'<li><label><input type="checkbox" name="tick" value="{it.key}"{" checked" * (it.key in ticked)}'
            f"{' data-unticked' * (it.key in unticked)}> {name}</label>"
        )
        if it.parent:
            html.append(
                f'<noscript><label class="quiet"><input type="checkbox" name="untick" value="{it.key}"'
                f"{' checked' * (it.key in unticked)}> leave out</label></noscript>"
            )
        for decision in standing.get(it, ()):
            label = graph.nodes[graph.in_use(decision.concept_id) or 0].label
            html.append(
                f' <a class="flag {decision.verdict}" href="{before}{decision.batch_id}{after}">'
                f"{_WORDING[decision.verdict].format(escape(label))}</a>"
            )
        if it.below:
            html.append(
                f"<details{' open' * (it in opened)}><summary><span>{counted(it.below, 'section')} in {name}</span>"
                "</summary><ul>"
            )
        else:
            html.append("</li>" + "</ul></details></li>" * sum(above.end == it.end for above in it.ancestors()))
    return SafeString("".join(html))
