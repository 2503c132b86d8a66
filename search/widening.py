"""Finding the items that a change to concepts may affect, for the pipeline and for previews."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from core.models import Item, Pending
from core.queries import among
from core.text.words import stem
from ontology.graph import Graph
from ontology.reach import Reach
from search.backends.base import Filter
from search.indexing import items_matching
from search.query.tree import EVERYTHING, AllOf, AnyOf, Node, OneOf, Phrase
from tagging.decisions import covered_by
from tagging.methods.evidence import Method
from tagging.methods.spellings import may_close_up, spellings
from tagging.models import Decision, Tag

MANY_PHRASES = 500  # with more, tagging everything is quicker than asking the index about each


@dataclass(frozen=True)
class Affected:
    to_tag: set[int]
    to_count: set[int]  # their tags stay, but they may count under other concepts


def affected_by(changes: Collection[tuple[int, Reach]], scope: Sequence[Filter] = ()) -> Affected:
    """With a scope, only what a search within that would find."""
    phrases = {phrase for _, reach in changes for phrase in reach.phrases}
    if len(phrases) > MANY_PHRASES or any(reach.everywhere for _, reach in changes):
        everything = items_matching([EVERYTHING], scope) if scope else Item.objects.values_list("pk", flat=True)
        return Affected(set(everything), set())
    to_tag = items_matching(might_be_tagged(phrases), scope)
    if phrases and not scope:  # the index cannot answer for what it has not yet been told
        untold = Pending.objects.filter(stage__in=[Pending.Stage.EXTRACT, Pending.Stage.INDEX])
        to_tag.update(untold.values_list("item_id", flat=True))
    if not (regrouped := tuple({concept for concept, reach in changes if reach.regrouped})):
        return Affected(to_tag, set())
    decided = covered_by(Decision.objects.filter(concept__in=among(regrouped)))
    if decided and scope:
        decided = items_matching([OneOf("item", tuple(decided))], scope)
    if not scope:  # no phrase leads to these
        learned = Tag.objects.filter(concept__in=among(regrouped), method=Method.LEARNED)
        to_tag.update(learned.values_list("item", flat=True))
    return Affected(
        to_tag, items_matching([OneOf("concepts", regrouped), OneOf("uncertain", regrouped)], scope) | decided
    )


def with_scopes(changes: Collection[tuple[int, Reach]], graph: Graph) -> list[tuple[int, Reach]]:
    """Where facets differ in what they apply to, a concept that has moved may now be found in other items."""
    return [
        (concept, replace(reach, phrases=[*reach.phrases, *graph.nodes[concept].term.labels]))
        if reach.regrouped and graph.applies_to and concept in graph.nodes
        else (concept, reach)
        for concept, reach in changes
    ]


def might_be_tagged(labels: Iterable[str]) -> Iterator[Node]:
    """Queries that between them find every item in which the tagger would find one of the labels, and a few more."""
    for label in labels:
        for spelling in spellings(label):
            yield AllOf(tuple(_whole_or_hyphenated(word) for word in spelling.words[:4]))


def _whole_or_hyphenated(word: str) -> Node:
    cuts = [(word[:at], word[at:]) for at in range(len(word))]
    halves = [Phrase((stem(first), stem(second))) for first, second in cuts if may_close_up(first, second)]
    return AnyOf((Phrase((stem(word),)), *halves))
