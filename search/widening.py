"""The ontology's labels as queries, to find the items that a change may affect."""

from collections.abc import Iterable, Iterator

from core.text.words import stem
from search.query.tree import AllOf, AnyOf, Node, Phrase
from tagging.methods.phrases import may_close_up, spellings


def might_be_tagged(labels: Iterable[str]) -> Iterator[Node]:
    """Queries that between them find every item in which the tagger would find one of the labels, and a few more."""
    for label in labels:
        for spelling in spellings(label):
            yield AllOf(tuple(_whole_or_hyphenated(word) for word in spelling.words[:4]))


def _whole_or_hyphenated(word: str) -> Node:
    cuts = [(word[:at], word[at:]) for at in range(len(word))]
    halves = [Phrase((stem(first), stem(second))) for first, second in cuts if may_close_up(first, second)]
    return AnyOf((Phrase((stem(word),)), *halves))
