"""A concept's page, and the glossary."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_uppercase

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from core.text.words import fold
from ontology.graph import Graph, Node
from ontology.models import Concept
from ontology.revisions import current_graph
from search.backends.base import SearchUnavailable
from search.results import search
from search.state import SearchState

SECTIONS_OF_A_MANUAL = 8
MANUALS_WITH_SECTIONS = 12  # each takes a search; the others are listed with their counts
GLOSSARY_PAGE = 300  # entries


@require_safe
def concept(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Concept.objects.select_related("facet"), slug=slug)
    kin = {"Broader": found.parents.all(), "Narrower": found.children.all(), "Related": found.related.all()}
    relations = [(name, others) for name, others in kin.items() if others]
    context = {"concept": found, "synonyms": found.synonyms.all(), "relations": relations, "unavailable": True}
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
    entries = [GlossaryEntry(name, node) for node in graph.nodes.values() for name in node.labels]
    return [(entry.letter, entry) for entry in sorted(entries, key=lambda entry: entry.order)]


@require_safe
def glossary(request: HttpRequest) -> HttpResponse:
    entries = _entries(current_graph())
    counts = Counter(letter for letter, _ in entries)
    letters = [(letter, counts[letter]) for letter in [*ascii_uppercase, *["other"] * bool(counts["other"])]]
    asked = request.GET.get("letter", "")
    letter = next((it for it, count in letters if count and it.lower() == asked.lower()), None)
    letter = letter or next((it for it, count in letters if count), "A")
    page = Paginator([entry for its, entry in entries if its == letter], GLOSSARY_PAGE).get_page(
        request.GET.get("page")
    )
    definitions = dict(Concept.objects.filter(pk__in={it.concept.id for it in page}).values_list("pk", "definition"))
    rows = [(entry, definitions.get(entry.concept.id, "")) for entry in page]
    return render(request, "glossary.html", {"letters": letters, "letter": letter, "page": page, "rows": rows})
