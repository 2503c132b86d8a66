"""Why a tag was learned: the key phrase, the words that weigh most and the similar examples."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from textwrap import shorten

import numpy as np

from tagging.methods.evidence import LIKENESS, Finding, Method, passages_at
from tagging.methods.learning.arrays import Array, Table, cells, greatest, places_in, rows_of
from tagging.methods.learning.experience import Experience
from tagging.methods.learning.features import Candidates
from tagging.methods.learning.keyphrases import Linker
from tagging.methods.learning.model import Model
from tagging.methods.learning.texts import Reading
from tagging.methods.learning.vectors import terms_in
from tagging.methods.rules import Span
from tagging.methods.scanning import Scan

MOST_WORDS = 4
MOST_EXAMPLES = 2
LONGEST_TITLE = 90


class Explainer:
    def __init__(self, model: Model, linker: Linker, experience: Experience) -> None:
        self.terms, self.titles, self.vocabulary, self.experience = (
            model.terms,
            model.titles,
            linker.vocabulary,
            experience,
        )
        self.examples_of = experience.cases.yes.T.tocsr()

    def findings(
        self,
        found: Candidates,
        chosen: Array,
        scores: Array,
        vectors: Table,
        readings: Sequence[Reading],
        scans: Sequence[Scan],
    ) -> Iterator[Finding]:
        """For the chosen candidates."""
        texts, concepts, key, experience = found.texts[chosen], found.concepts[chosen], found.key, self.experience
        similar = greatest(found.neighbours[texts].multiply(self.examples_of[concepts]), MOST_EXAMPLES)
        shared = (similar @ experience.cases.vectors).multiply(~experience.has_model[concepts, None]).tocsr()
        weighty = greatest(vectors[texts].multiply(experience.linear[concepts] + shared), MOST_WORDS)
        label_words = key.words.first[texts].multiply(self.vocabulary.words_by_concept[concepts])
        starts, ends = (cells(it, texts, concepts).astype(int).tolist() for it in (key.phrases.first, key.phrase_end))
        places = {text: self._places(readings[text]) for text in set(texts.tolist())}
        rows = zip(texts.tolist(), _by_row(similar), _by_row(weighty), _by_row(label_words), strict=True)
        for at, (text, examples, terms, words) in enumerate(rows):
            scan, concept = scans[text], int(self.vocabulary.ids[concepts[at]])
            label = self.vocabulary.graph.nodes[concept].label
            if starts[at]:
                spans = [scan.characters(starts[at] - 1, ends[at])]
                reasons = [f"The key phrase {_quoted(scan, spans)} is close to a label of “{label}”."]
            else:
                spans = [scan.characters(int(it) - 1, int(it)) for it in sorted(words.values())[:MOST_WORDS]]
                reasons = [f"It has words from a label of “{label}”: {_quoted(scan, spans)}."] * bool(spans)
            if weighing := [scan.characters(*places[text][it]) for it in terms]:
                reasons.append(f"The words that weigh most: {_quoted(scan, weighing)}.")
            if examples:
                reasons.append(self._likeness(examples))
            reasons = reasons or ["It often goes with the other concepts that this text is about."]
            passages = passages_at(_apart(spans + weighing), scan.text, readings[text].title_length)
            yield Finding(concept, Method.LEARNED, float(scores[at]), 0, passages, reasons)

    def _places(self, reading: Reading) -> dict[int, Span]:
        """The words where each term first stands."""
        codes, starts, lengths = (it[::-1] for it in terms_in(reading))
        spans = zip(starts.tolist(), (starts + lengths).tolist(), strict=True)
        return dict(zip(places_in(self.terms.codes, codes).tolist(), spans, strict=True))

    def _likeness(self, examples: Iterable[int]) -> str:
        titles = dict.fromkeys(filter(None, (self.titles[it] for it in examples)))
        named = (it if len(it) <= LONGEST_TITLE else shorten(it, LONGEST_TITLE, placeholder=" …") for it in titles)
        return LIKENESS.format(" and ".join(f"“{it}”" for it in named) or "other texts")


def _by_row(values: Table) -> Iterator[dict[int, float]]:
    """The greatest first."""
    order = np.lexsort((-values.data, rows_of(values)))
    pairs = list(zip(values.indices[order].tolist(), values.data[order].tolist(), strict=True))
    return (dict(pairs[start:end]) for start, end in pairwise(values.indptr.tolist()))


def _quoted(scan: Scan, spans: list[Span]) -> str:
    return ", ".join(f"“{scan.text[start:end]}”" for start, end in spans)


def _apart(spans: list[Span]) -> list[Span]:
    kept: list[Span] = []
    for start, end in spans:
        if not any(start < other_end and other_start < end for other_start, other_end in kept):
            kept.append((start, end))
    return kept
