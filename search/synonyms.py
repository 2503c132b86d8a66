"""The ontology's labels as queries."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from core.text.words import stem
from manuals.models import Edition
from ontology.graph import Graph
from search.query.parser import Synonyms
from search.query.tree import AllOf, AnyOf, Node, OneOf, Phrase
from tagging.automatic import matcher_for
from tagging.methods.phrases import PhraseMatcher, Spelling, may_close_up, spellings

MOST_SYNONYMS = 100  # in one query, which keeps it well within Solr's limit on clauses


def synonyms_in(text: str, graph: Graph) -> Iterator[Synonyms]:
    """For each label in a query, the labels of its concept."""
    room = MOST_SYNONYMS
    for match in matcher_for(graph).find(text):
        names = [spelling for label in graph.nodes[match.concept].labels for spelling in spellings(label)]
        others = tuple(dict.fromkeys(_synonym(name, match.concept) for name in names))[:room]
        room -= len(others)
        yield Synonyms(match.start, match.end, others)


def manuals_in(text: str, editions: list[Edition]) -> Iterator[Synonyms]:
    """A manual's short name stands for its sections too: "HEC-22 gutter"."""
    names = tuple((it.collection_id, name.lower()) for it in editions for name in it.manual.short_name_list)
    for match in _name_matcher(names).find(text):
        yield Synonyms(match.start, match.end, (OneOf("collection", (match.concept,)),))


_name_matcher = lru_cache(maxsize=8)(PhraseMatcher)


def _synonym(spelling: Spelling, concept: int) -> Node:
    phrase = Phrase(tuple(map(stem, spelling.words)))
    # The index has no capitals, but the tagger saw them: "ROW" counts only where it was tagged, not in "row of piles".
    return AllOf((phrase, OneOf("concepts", (concept,)))) if any(spelling.exact) else phrase


def might_be_tagged(labels: Iterable[str]) -> Iterator[Node]:
    """Queries that between them find every item in which the tagger would find one of the labels, and a few more."""
    for label in labels:
        for spelling in spellings(label):
            yield AllOf(tuple(_whole_or_hyphenated(word) for word in spelling.words[:4]))


def _whole_or_hyphenated(word: str) -> Node:
    cuts = [(word[:at], word[at:]) for at in range(len(word))]
    halves = [Phrase((stem(first), stem(second))) for first, second in cuts if may_close_up(first, second)]
    return AnyOf((Phrase((stem(word),)), *halves))
