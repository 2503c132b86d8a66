"""What to offer someone who is typing: concepts to filter by, and sections to go to."""

from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Exists, OuterRef
from django.urls import reverse

from core.models import Collection
from core.text.words import words
from core.visibility import Visitor, visible_to
from ontology.graph import Graph
from ontology.models import Concept
from ontology.revisions import current_graph
from ontology.terms import Use
from search.query.parser import starting_with
from search.results import top_hits
from search.state import SearchState
from search.suggesting.labels import LabelFinder
from tagging.methods.levels import Level
from tagging.models import Tag

SHORTEST = 2  # letters or digits; one fits too much to be of help
LONGEST = 120  # characters; beyond this it is a question, and no title
MOST_CONCEPTS = 4
MOST_SECTIONS = 6  # with the concepts, as many as a laptop shows under the box


@dataclass(frozen=True, slots=True)
class Suggestion:
    label: str
    detail: str
    url: str


def concepts_for(typed: str, user: Visitor) -> list[Suggestion]:
    if not _is_worth_completing(typed):
        return []
    graph, suggestions = current_graph().subjects, []
    fitting = _finder(graph).starting(typed)
    if len(fitting) > MOST_CONCEPTS:
        used = _in_use([concept for concept, _ in fitting], user)
        fitting.sort(key=lambda pair: pair[0] not in used)
    for concept, label in fitting[:MOST_CONCEPTS]:
        node = graph.nodes[concept]
        explains_itself = LabelFinder([(concept, node.label)]).starting(typed)
        name = node.label if explains_itself or label not in node.term.shown_synonyms else f"{node.label} ({label})"
        state = SearchState.of("", {"concept": [node.slug]})
        suggestions.append(
            Suggestion(name, graph.facets.get(node.facet, ""), f"{reverse('search')}?{state.query_string}")
        )
    return suggestions


def sections_for(typed: str, user: Visitor) -> list[Suggestion]:
    if not _is_worth_completing(typed):
        return []
    hits = top_hits(starting_with(typed, ("heading",)), user, MOST_SECTIONS)
    return [Suggestion(f"{hit.number} {hit.title}".strip(), hit.edition.manual.title, hit.url) for hit in hits]


def _is_worth_completing(typed: str) -> bool:
    return len(typed) <= LONGEST and sum(map(len, words(typed))) >= SHORTEST


def _in_use(concepts: list[int], user: Visitor) -> set[int]:
    """Most of a large thesaurus is in no manual, and must not crowd out the concepts that are."""
    in_force = visible_to(user).filter(status=Collection.Status.IN_FORCE)
    tags = Tag.objects.filter(concept=OuterRef("pk"), level__gte=Level.MENTIONS, item__collection__in=in_force)
    return set(Concept.objects.filter(Exists(tags), pk__in=concepts).order_by().values_list("pk", flat=True))


@lru_cache(maxsize=1)
def _finder(graph: Graph) -> LabelFinder:
    return LabelFinder(
        (node.id, label)
        for node in graph.nodes.values()
        for label in node.term.labels
        if label == node.label or node.term.settings_of(label).use != Use.TAGGING
    )
