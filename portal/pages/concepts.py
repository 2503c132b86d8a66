"""A concept's page, and the glossary."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_uppercase

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from core.text.words import fold
from ontology.graph import Graph, Node
from ontology.revisions import current_graph
from search.backends.base import SearchUnavailable
from search.results import search
from search.state import SearchState

SECTIONS_OF_A_MANUAL = 8
MANUALS_WITH_SECTIONS = 12  # each takes a search; the others are listed with their counts
GLOSSARY_PAGE = 300  # entries


@require_safe
def concept(request: HttpRequest, slug: str) -> HttpResponse:
    graph = current_graph()
    if (found := graph.by_slug.get(slug)) is None:
        raise Http404
    if (successor := graph.in_use(found.id)) not in (None, found.id):
        return redirect("concept", graph.nodes[successor or 0].slug)  # not for good, as a merge can be reverted
    if found.id in graph.content_types:
        return redirect(
            f"{reverse('search')}?{SearchState(filters=(('concept', slug),), in_records=True).query_string}"
        )
    kin = {
        "Broader": found.parents,
        "Narrower": graph.children.get(found.id, []),
        "Related": [graph.by_iri[iri].id for iri in found.term.related],
    }
    relations = [(name, sorted(map(graph.nodes.__getitem__, ids), key=_order)) for name, ids in kin.items() if ids]
    scheme = [*graph.scheme_of(found.facet), found.term.facet]
    context = {"concept": found, "scheme": scheme, "relations": relations, "unavailable": True}
    with suppress(SearchUnavailable):
        everywhere = search(SearchState.of("", {"concept": [slug]}), request.user, page_size=0)
        manuals = [value for facet in everywhere.facets if facet.parameter == "manual" for value in facet.values]
        groups = [
            (
                it,
                search(
                    SearchState.of("", {"concept": [slug], "manual": [it.slug]}), request.user, SECTIONS_OF_A_MANUAL
                ).hits,
            )
            for it in manuals[:MANUALS_WITH_SECTIONS]
        ]
        groups += [(it, []) for it in manuals[MANUALS_WITH_SECTIONS:]]
        context |= {"count": everywhere.count, "groups": groups, "unavailable": False}
    return render(request, "concept.html", context)


def _order(node: Node) -> str:
    return node.label.casefold()


@dataclass(frozen=True, slots=True)
class GlossaryEntry:
    name: str
    concept: Node

    @property
    def order(self) -> str:
        return " ".join(map(fold, self.name.split()))

    @property
    def letter(self) -> str:
        first = self.order[:1].upper()
        return first if first and first in ascii_uppercase else "other"


@lru_cache(maxsize=1)
def _entries(graph: Graph) -> list[tuple[str, GlossaryEntry]]:
    entries = [
        GlossaryEntry(name, node) for node in graph.nodes.values() for name in (node.label, *node.term.shown_synonyms)
    ]
    return [(entry.letter, entry) for entry in sorted(entries, key=lambda entry: entry.order)]


@require_safe
def glossary(request: HttpRequest) -> HttpResponse:
    entries = _entries(current_graph().subjects)
    counts = Counter(letter for letter, _ in entries)
    letters = [(letter, counts[letter]) for letter in [*ascii_uppercase, *["other"] * bool(counts["other"])]]
    asked = request.GET.get("letter", "")
    letter = next((it for it, count in letters if count and it.lower() == asked.lower()), None)
    letter = letter or next((it for it, count in letters if count), "A")
    page = Paginator([entry for its, entry in entries if its == letter], GLOSSARY_PAGE).get_page(
        request.GET.get("page")
    )
    return render(request, "glossary.html", {"letters": letters, "letter": letter, "page": page})
