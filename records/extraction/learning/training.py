"""Training on reviewed documents. The weighers see only what a CRF says of documents that it has not seen."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from records.extraction.engine import Lookups, propose
from records.extraction.evidence import Candidate
from records.extraction.fields import ExtractionOntology
from records.extraction.kinds import is_same, read
from records.extraction.learning.crf import OUTSIDE, Crf, Tokens, train_crf
from records.extraction.learning.model import Model
from records.extraction.learning.weighing import FEWEST, Features, cases, fit_weigher
from records.extraction.page import Page
from records.extraction.proposing import Proposals
from records.extraction.values import Example, Span

FOLDS = 3
MOST_PLAIN_TOKENS = 100_000  # in stretches without a value; a sample of them teaches as much as all
MARKED_MENTIONS = 2  # of a value whose place is not known


class _Lesson:
    def __init__(self, example: Example, ontology: ExtractionOntology, lookups: Lookups) -> None:
        self.example, self.page = example, Page(example.text)
        self.proposals = propose(self.page, ontology, lookups)
        self.tokens = Tokens(self.page, self.proposals)
        self.spans = {it for it in example.spans if it.field in self.proposals}
        self.values = {
            name: [found.value for it in typed if (found := read(self.proposals[name].field, it))]
            for name, typed in example.values.items()
            if name in self.proposals
        }
        located = [span for name in self.values for span in self._located(self.proposals[name])]
        self.labels = self.tokens.labels([*located, *self.spans])

    def _located(self, proposals: Proposals) -> Iterator[Span]:
        field = proposals.field
        for value in self.values[field.name]:
            found = [it for it in proposals.candidates.values() if _is_equal(it, value)]
            places = [(it.start, it.end) for it in sorted(found, key=lambda it: (-it.probability, it.start))]
            words = r"[\s,]{0,9}".join(map(re.escape, value.split()))
            places = places or [it.span() for it in re.finditer(rf"(?i)(?<!\w){words}(?!\w)", self.page.text)]
            yield from (Span(field.name, *it) for it in places[: MARKED_MENTIONS if field.most == 1 else None])

    def is_complete(self, name: str) -> bool:
        return self.example.complete is None or name in self.example.complete

    def truth(self, name: str, candidates: Sequence[Candidate]) -> bool | None:
        head = max(candidates, key=lambda it: (it.fit > 0.5, len(it.value)))
        if Span(name, head.start, head.end) in self.spans or any(
            _is_equal(head, it) for it in self.values.get(name, ())
        ):
            return True
        is_rejected = any(is_same(head.field.kind, head.value, it) for it in self.example.rejected.get(name, ()))
        return False if is_rejected or self.is_complete(name) else None


def _is_equal(it: Candidate, value: str) -> bool:
    return is_same(it.field.kind, it.value, value)


def train(
    ontology: ExtractionOntology,
    examples: Sequence[Example],
    lookups: Lookups | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Model | None:
    """A field with too few examples is left to its written evidence. None if all are."""
    lessons = [
        _Lesson(it, ontology.for_types(it.types) if it.types is not None else ontology, lookups or {})
        for it in examples
    ]
    sequences = _sequences(lessons)
    if len({at % FOLDS for at, _, labels in sequences if set(labels) != {OUTSIDE}}) < FOLDS:
        return None
    by_value = {name for it in lessons for name in it.values}
    judged: dict[str, list[tuple[Features, bool]]] = defaultdict(list)
    for fold in range(FOLDS):
        progress(fold / (FOLDS + 1))
        crf = Crf(train_crf((features, labels) for at, features, labels in sequences if at % FOLDS != fold))
        for lesson in lessons[fold::FOLDS]:
            crf.mark(lesson.tokens, lesson.proposals)
            for name, proposals in lesson.proposals.items():
                found = ((features, lesson.truth(name, its)) for its, features in cases(proposals, name in by_value))
                judged[name] += [(features, truth) for features, truth in found if truth is not None]
    progress(FOLDS / (FOLDS + 1))
    weighers = {
        name: fit_weigher(its, name in by_value)
        for name, its in judged.items()
        if sum(truth for _, truth in its) >= FEWEST
    }
    return Model(Crf(train_crf(it[1:] for it in sequences)), weighers) if weighers else None


def _sequences(lessons: Sequence[_Lesson]) -> list[tuple[int, Any, list[str]]]:
    """Each with its lesson's number. A stretch without a value is one only if someone has judged a whole field."""
    pieces = [
        (at, piece, it.labels[piece.start : piece.stop])
        for at, it in enumerate(lessons)
        for piece in it.tokens.pieces()
    ]
    kept = [it for it in pieces if set(it[2]) != {OUTSIDE}]
    plain = [it for it in pieces if set(it[2]) == {OUTSIDE} and lessons[it[0]].example.complete != frozenset()]
    random.Random(0).shuffle(plain)
    room = MOST_PLAIN_TOKENS
    while plain and room > 0:
        kept.append(plain.pop())
        room -= len(kept[-1][1])
    return [(at, lessons[at].tokens.features(piece), labels) for at, piece, labels in kept]
