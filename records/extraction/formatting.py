"""Learning from a document's sure values how it lays them out, and applying that to the rest of it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from records.extraction.page import Page, Span
from records.extraction.proposing import Proposals
from records.extraction.values import THRESHOLD

FEWEST = 2  # sure values, to show a habit
LEAST_SHARE = 0.3  # of the places that follow it
PRECISION = 0.85

_LABELLED_LINE = re.compile(r"(?m)^[ \t]*+([^\W\d_][^\n:\t]{0,40}):[ \t]++(\S[^\t\n]*+)")


def apply_formatting(proposals: Proposals) -> None:
    sure = {span for span, it in proposals.candidates.items() if it.probability >= THRESHOLD}
    for where, spans in _habits(proposals.page) if len(sure) >= FEWEST else ():
        shown = len(sure.intersection(spans))
        if shown >= max(FEWEST, LEAST_SHARE * len(spans)):
            for span in spans:
                if span not in sure and (it := proposals.add(*span)):
                    it.fit = 1
                    it.support(max(PRECISION, it.field.prior), f"It is {where}, as {shown} sure values are.")


def _habits(page: Page) -> Iterator[tuple[str, list[Span]]]:
    for _, *cells in page.columns:
        yield "in this column", [(start, end) for start, end in cells if start < end]
    lines = defaultdict(list)
    for line in _LABELLED_LINE.finditer(page.text):
        lines[line[1]].append(page.trimmed(*line.span(2)))
    yield from ((f"on a line that starts with “{label}”", spans) for label, spans in lines.items())
