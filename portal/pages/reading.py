"""A manual's contents, and a section."""

from dataclasses import dataclass
from html import escape

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from manuals import contents
from manuals.catalogue import visible_editions, visible_sections
from manuals.contents import Entry
from manuals.display import displayed
from ontology.graph import Node
from ontology.revisions import current_graph
from tagging.models import Tag

OPEN_CONTENTS_UP_TO = 80  # sections; a longer manual starts with its chapters closed


@dataclass(slots=True)
class ShownTag:
    concept: Node
    words: list[str]  # that caused it
    mentions: int


@require_safe
def manual(request: HttpRequest, slug: str) -> HttpResponse:
    edition = visible_editions(request.user).filter(manual__slug=slug).first()
    if edition is None:
        raise Http404
    entries, count = contents.whole_contents(edition), edition.sections.count()
    context = {
        "edition": edition,
        "manual": edition.manual,
        "count": count,
        "contents": SafeString(_contents_html(entries, None, opened=count <= OPEN_CONTENTS_UP_TO or len(entries) < 3)),
        "sources": edition.sources.all(),
    }
    return render(request, "manual.html", context)


@require_safe
def section(request: HttpRequest, key: str) -> HttpResponse:
    editions_of_it = visible_sections(request.user).filter(item__key=key).order_by("-edition_id")
    found = editions_of_it.select_related("item", "source", "edition__manual", "edition__collection").first()
    if found is None:
        raise Http404
    entries = contents.contents_around(found)
    previous, following = contents.neighbours(found)
    context = {
        "section": found,
        "edition": found.edition,
        "manual": found.edition.manual,
        "body": displayed(found.html, found.source_id),
        "contents": SafeString(_contents_html(entries, found.pk, opened=None)),
        "children": contents.find(entries, found).children,
        "previous": previous,
        "next": following,
        "tags": _tags(Tag.objects.filter(item=found.pk)),
    }
    return render(request, "section.html", context)


def _tags(tags: QuerySet[Tag]) -> list[tuple[str, list[ShownTag]]]:
    graph = current_graph()
    by_facet: dict[int, list[ShownTag]] = {facet: [] for facet in graph.facets}
    for tag in tags.order_by("-score", "concept_id"):
        if concept := graph.nodes.get(tag.concept_id):
            written = {passage["text"].casefold(): passage["text"] for passage in tag.evidence}
            by_facet[concept.facet].append(ShownTag(concept, list(written.values()), tag.mentions))
    return [(graph.facets[facet], shown) for facet, shown in by_facet.items() if shown]


def _contents_html(entries: list[Entry], current: int | None, opened: bool | None) -> str:
    """Nested lists. With `opened` true or false, each chapter can be folded, and starts so."""
    start, end = reverse("section", args=["key"]).split("key")

    def level(entries: list[Entry], folding: bool) -> str:
        items = []
        for entry in entries:
            number = f'<span class="number">{escape(entry.number)}</span> ' if entry.number else ""
            here = ' aria-current="page"' if entry.id == current else ""
            below = level(entry.children, False) if entry.children else ""
            if below and folding:
                summary = f'<summary><span class="hidden">Sections of {escape(entry.title)}</span></summary>'
                below = f"<details{' open' if opened else ''}>{summary}{below}</details>"
            items.append(f'<li><a href="{start}{entry.key}{end}"{here}>{number}{escape(entry.title)}</a>{below}</li>')
        return f"<ol>{''.join(items)}</ol>"

    return level(entries, opened is not None)
