"""A section, and a whole chapter on one page."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from core.parameters import number_in
from manuals import contents
from manuals.catalogue import Catalogue, catalogue_for, visible_sections
from manuals.links import Resolver
from manuals.memos import memos_for
from manuals.models import Edition, Memo, Section
from ontology.revisions import current_graph
from portal.pages.addresses import section_url
from portal.pages.contents_html import contents_html
from portal.pages.prose import Prose, target_of
from portal.pages.tags import tags_of
from search.meaning.related import related_sections
from search.query.parser import LONGEST_QUERY
from search.query.snippets import Highlighter
from search.results import read_query
from search.usage.counting import note_click
from search.usage.visits import is_click

MOST_ON_A_PAGE = 2000  # sections; a browser labours with more


@dataclass
class Place:
    """A section that was asked for, among the other editions of it."""

    section: Section
    versions: list[Section]  # the oldest first
    catalogue: Catalogue

    @property
    def pinned_to(self) -> Edition | None:
        """Its edition, unless that is the one that addresses lead to by themselves."""
        return None if self.section.edition_id in self.catalogue.latest else self.section.edition

    @property
    def current(self) -> Section | None:
        return next((version for version in reversed(self.versions) if version.edition.is_in_force), None)

    @property
    def previous(self) -> Section | None:
        at = self.versions.index(self.section)
        return self.versions[at - 1] if at else None

    def context(self) -> dict[str, Any]:
        edition, current = self.section.edition, self.current
        return {
            "section": self.section,
            "edition": edition,
            "manual": edition.manual,
            "pin": f"?edition={edition.pk}" if self.pinned_to else "",
            "later": current if current and self.versions.index(current) > self.versions.index(self.section) else None,
            "is_dropped": bool(self.pinned_to) and current == self.section,
        }

    def resolver(self) -> Resolver:
        return Resolver(self.section.edition, self.catalogue.latest.values())


def find_place(request: HttpRequest, key: str, parameter: str = "edition") -> Place:
    versions = visible_sections(request.user).filter(item__key=key).defer("edition__matches")
    related = versions.select_related("item", "source", "edition__manual", "edition__collection", "edition__base")
    ordered = sorted(related, key=lambda version: version.edition.moment)
    wanted = number_in(request, parameter)
    in_force = [version for version in ordered if version.edition.is_in_force]
    # An edition that is not there, such as one that was taken back, must not break a link.
    choices = [version for version in ordered if version.edition_id == wanted] or in_force or ordered
    if not choices:
        raise Http404
    return Place(choices[-1], ordered, catalogue_for(request.user))


@require_safe
def section(request: HttpRequest, key: str) -> HttpResponse:
    place, graph = find_place(request, key), current_graph()
    found, resolver = place.section, place.resolver()
    entries = contents.contents_around(found)
    *above, own = contents.path_to(found, entries)
    tags = tags_of(found, [entry.key for entry in (*above, own)], graph)
    definitions = {concept: graph.nodes[concept].term.definition for concept in tags.concepts}
    query = request.GET.get("q", "").strip()[:LONGEST_QUERY]
    highlighter = Highlighter(read_query(query, graph, place.catalogue).tree()) if query else None
    body = Prose([found], resolver, place.pinned_to, graph, definitions, highlighter).html(found)
    previous, following = contents.neighbours(found)
    referrers = [
        (
            it,
            resolver.editions[it.edition],
            section_url(it.key, place.pinned_to if it.edition == found.edition_id else None),
        )
        for it in resolver.referrers(target_of(found))
    ]
    earlier = place.previous
    if query and is_click(request):
        note_click(query)
    context = place.context() | {
        "body": body,
        "highlighted": query,
        "marked_title": highlighter.marked(found.item.title) if highlighter else "",
        "contents": contents_html(entries, place.pinned_to, found.pk),
        "above": above,
        "chapter": (above or [own])[0],
        "children": own.children,
        "has_more_children": len(own.children) == 2 * contents.NEAR,
        "previous": previous,
        "next": following,
        "tags": tags,
        "referrers": referrers,
        "related": related_sections(found, list(place.catalogue.latest.values())),
        "memos": memos_for(found.edition).filter(amendments__key__in=[entry.key for entry in (*above, own)]).distinct(),
        "versions": place.versions[::-1] if len(place.versions) > 1 else [],
        "changed_since": earlier
        if earlier and (earlier.item.hash, str(earlier)) != (found.item.hash, str(found))
        else None,
        "citation": _citation(found),
        "link": request.build_absolute_uri(section_url(key)),
        "pinned_link": request.build_absolute_uri(found.pinned_url),
    }
    return render(request, "section.html", context)


def _citation(section: Section) -> str:
    edition = section.edition
    details = ", ".join(filter(None, [edition.number, edition.label if edition.name or edition.year else ""]))
    number = f"Section {section.number}" if section.number[:1].isdigit() else section.number
    page = (
        f"p. {section.page_label}" if section.page_label else f"p. {section.page} of the file" if section.page else ""
    )
    manual = edition.manual.title + f" ({details})" * bool(details)
    return ", ".join(filter(None, [edition.manual.publisher, manual, number, f"“{section.item.title}”", page])) + "."


@require_safe
def whole(request: HttpRequest, key: str) -> HttpResponse:
    place = find_place(request, key)
    top = place.section
    sections = list(top.with_subsections().select_related("item")[: MOST_ON_A_PAGE + 1])
    rest = sections.pop() if len(sections) > MOST_ON_A_PAGE else None
    prose = Prose(sections, place.resolver(), place.pinned_to, current_graph(), {})
    memos: dict[str, list[Memo]] = {}
    for memo in memos_for(top.edition).prefetch_related("amendments"):
        for amendment in memo.amendments.all():
            memos.setdefault(amendment.key_id, []).append(memo)
    parts = [(it, min(6, it.depth - top.depth + 1), prose.html(it), memos.get(it.item.key_id)) for it in sections]
    return render(request, "chapter.html", place.context() | {"parts": parts, "rest": rest})
