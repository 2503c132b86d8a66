"""Did you mean: a query with its unknown words corrected."""

import re
from collections.abc import Iterator
from functools import lru_cache
from uuid import UUID

from core.text.words import WORD, fold, stem
from ontology.graph import Graph
from ontology.revisions import current_graph
from search.models.lexicon import Lexicon
from search.query.parser import STOP_WORDS
from search.query.synonym_files import rules_in
from search.query.units import UNITS
from search.suggesting.vocabulary import Vocabulary, count_words
from search.synonyms import stored_rules

MOST_UNKNOWN = 6  # words; a query with more is not misspelt but about something else

# Numbers, prefixes, and names of files, fields and forms: 2H:1V, culv*, plan.dgn, FLOW_RATE.
_IDENTIFIER = re.compile(r"[\d*_@\\]|\w[.:]\w")
_POSSESSIVE = re.compile(r"['’]s$")


def corrected(query: str) -> str | None:
    """None if there is nothing to correct. The words are those of all published sections, whoever is asking."""
    vocabulary = _vocabulary(Lexicon.objects.values_list("version", flat=True).first(), current_graph())
    unknown = [(start, word) for start, word in _plain_words(query) if not vocabulary.knows(fold(word))]
    if len(unknown) > MOST_UNKNOWN:
        return None
    result = query
    for start, word in reversed(unknown):
        if right := vocabulary.nearest(fold(word)):
            result = result[:start] + (right.capitalize() if word.istitle() else right) + result[start + len(word) :]
    return result if result != query else None


def _plain_words(query: str) -> Iterator[tuple[int, str]]:
    """With where they start. Capitals after the first letter mark an operator, an acronym or a product's name."""
    for chunk in re.finditer(r"\S+", query):
        if not _IDENTIFIER.search(chunk[0]):
            for found in WORD.finditer(query, *chunk.span()):
                word = _POSSESSIVE.sub("", found[0])
                if word.isalpha() and word[1:].islower() and stem(word) not in STOP_WORDS:
                    yield found.start(), word


@lru_cache(maxsize=1)
def _vocabulary(version: UUID | None, graph: Graph) -> Vocabulary:
    """A change to a search synonym makes a new graph too."""
    labels = [label for node in graph.nodes.values() for label in node.term.labels]
    counts = count_words(labels + [term for rule in [*stored_rules(), *rules_in(UNITS)] for term in rule.terms])
    counts.update(Lexicon.objects.values_list("counts", flat=True).first())
    return Vocabulary(counts)
