"""A field's candidates in a text, with the evidence that its author wrote."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from core.text.words import key_of
from records.extraction.evidence import Candidate, weight_of, weight_of_absence
from records.extraction.fields import Field, Pattern
from records.extraction.kinds import for_field, limit_of, read
from records.extraction.lookup import Lookup
from records.extraction.page import Page, Span

LONGEST_VALUE = 300  # characters
AFTER_MARK, AFTER_WORDS = 0.92, 0.7  # the precision of a label: "PIN: 123" and "PIN 123"
UNFITTING = 0.05  # the fit of a text that only has its place to speak for it, where patterns say what values are like
UNLISTED = 0.45  # the most for a value that its register lacks
MOST_MISTYPED = 20  # in a text, for which near entries are sought

_CODE = re.compile(r"(?=[^\s\d]{0,20}\d)[\w(][\w()./-]{0,60}(?<=[\w)])")
_CELL = re.compile(rf"[^\t\n]{{1,{LONGEST_VALUE}}}?(?=[\t\n]| {{3}}|$)")


class Proposals:
    """Candidates can be added later, and then get the same evidence."""

    def __init__(self, field: Field, page: Page, lookup: Lookup | None) -> None:
        self.field, self.page, self.lookup = field, page, lookup
        self.candidates: dict[Span, Candidate] = {}
        self._limits = [limit_of(field, it) if it else None for it in (field.lowest, field.highest)]
        self._labels = dict(self._labelled())
        self._patterns = [(it, set(page.matches(it.text))) for it in field.patterns]
        self._mistyped = 0

        for found in for_field(page.found(field.kind), field):
            self._keep(Candidate(field, found.start, found.end, found.value, found.fit, found.size))
        for hit in lookup.scan(page.text) if lookup else ():
            self.add(hit.start, hit.end)
        for span in (span for it in field.patterns for span in page.matches(it.text)):
            self.add(*span)
        if field.kind == "text":
            self._add_labelled(sorted(start for start, _ in self.candidates))

    def _add_labelled(self, starts: list[int]) -> None:
        """After a mark, the rest of the line or cell, if any pattern is met in it. Or else a code."""
        for start, (precision, _) in self._labels.items():
            cell = _CELL.match(self.page.text, start) if precision == AFTER_MARK and not self.lookup else None
            following = starts[(at := bisect_left(starts, start)) : at + 1]
            if cell and (not self.field.patterns or (following and following[0] < cell.end())):
                self.add(*self.page.trimmed(*cell.span()))
            elif following != [start] and (code := _CODE.match(self.page.text, start)):
                self.add(*code.span(), UNFITTING if self.field.patterns else 1)

    def add(self, start: int, end: int, fit: float = 1) -> Candidate | None:
        """The candidate at this place, unless it is not of the field's kind or is beyond its limits."""
        is_new = (start, end) not in self.candidates and 0 < end - start <= LONGEST_VALUE
        if is_new and (found := read(self.field, self.page.text[start:end])):
            self._keep(Candidate(self.field, start, end, found.value, fit, found.size))
        return self.candidates.get((start, end))

    def _keep(self, it: Candidate) -> None:
        field, (lowest, highest), words = self.field, self._limits, len(self.page.text[it.start : it.end].split())
        is_outside = (lowest is not None and it.size < lowest) or (highest is not None and it.size > highest)
        is_as_long = (field.fewest_words or 0) <= words <= (field.most_words or words)
        known = self.candidates.get((it.start, it.end))
        if is_outside or not is_as_long or not self.page.is_in(field.place, it.start) or (known and known.fit > it.fit):
            return
        self.candidates[it.start, it.end] = it
        if it.start in self._labels and field.prior < AFTER_WORDS:
            it.support(*self._labels[it.start])
        self._weigh(it, "It fits", [(pattern, (it.start, it.end) in spans) for pattern, spans in self._patterns])
        self._weigh(it, "It follows", [(pattern, self._follows(it, pattern)) for pattern in field.before])
        self._weigh(it, "It is followed by", [(pattern, self._precedes(it, pattern)) for pattern in field.after])
        if self.lookup:
            self._look_up(it, self.lookup)

    def _labelled(self) -> Iterator[tuple[int, tuple[float, str]]]:
        labels = self.field.labels or (self.field.name,)
        for label in labels:
            for start, has_mark in self.page.labelled(label):
                yield start, (AFTER_MARK if has_mark else AFTER_WORDS, f"It follows “{label.rstrip(':')}”.")
        keys = set(map(key_of, labels))
        for (start, end), *cells in self.page.columns:
            if key_of(header := self.page.text[start:end][:100]) in keys and len(cells) > 0:
                yield from ((at, (AFTER_MARK, f"It is in the column “{header}”.")) for at, _ in cells)

    def _weigh(self, it: Candidate, relation: str, outcomes: Sequence[tuple[Pattern, bool]]) -> None:
        """Patterns of one sort overlap, so only the strongest for it and the strongest against it count."""
        prior = self.field.prior
        weights = sorted((weight_of(pattern.precision, prior), pattern.text) for pattern, is_met in outcomes if is_met)
        counted = [each for each in weights[:1] if each[0] < 0] + [each for each in weights[-1:] if each[0] > 0]
        it.evidence += [
            (weight, f"{relation} {text}{', which speaks against it' * (weight < 0)}.") for weight, text in counted
        ]
        if not any(weight > 0 for weight, _ in counted):
            it.evidence += [
                (weight_of_absence(pattern.precision, pattern.coverage, prior), "")
                for pattern, is_met in outcomes
                if pattern.coverage and not is_met
            ]

    def _follows(self, it: Candidate, pattern: Pattern) -> bool:
        spans = self.page.matches(pattern.text)
        at = bisect_right(spans, it.start, key=lambda span: span[1])
        return at > 0 and self.page.words_between(spans[at - 1][1], it.start) <= pattern.within

    def _precedes(self, it: Candidate, pattern: Pattern) -> bool:
        spans = self.page.matches(pattern.text)
        at = bisect_left(spans, it.end, key=lambda span: span[0])
        return at < len(spans) and self.page.words_between(it.end, spans[at][0]) <= pattern.within

    def _look_up(self, it: Candidate, lookup: Lookup) -> None:
        written, source = self.page.text[it.start : it.end], self.field.register or self.field.facet
        entries = lookup.get(written) or lookup.get(it.value)
        if self.field.kind == "person" and it.fit > 0.5:
            entries = lookup.persons(it.value) or entries
        if entries:
            it.entries, it.is_listed = entries, True
            it.value = entries[0].text if len(entries) == 1 else it.value
            precision = max(_distinctness(written), self.field.prior)
            it.support(precision, f"It is in “{source}”{f' {len(entries)} times' * (len(entries) > 1)}.")
        elif self.field.kind == "text":
            it.ceiling = UNLISTED
            it.evidence.append((0, f"It is not in “{source}”."))
            self._mistyped += 1
            it.entries = lookup.near(written) if self._mistyped <= MOST_MISTYPED else ()


def _distinctness(written: str) -> float:
    """The precision of a look-up. A short number or a word in small letters is often there by chance."""
    characters = "".join(filter(str.isalnum, written))
    if characters.isdigit():
        return {5: 0.4, 6: 0.6}.get(len(characters), 0.9 if len(characters) > 6 else 0.1)
    if len(characters) < 3:
        return 0.1
    return 0.4 if written.isalpha() and written.islower() else 0.9
