"""Telling "about" from "mentions" by where a concept's labels stand and how often, with nothing learned."""

from math import sqrt

from tagging.methods.rules import Span

SHORT_TEXT = 1000  # characters
ENOUGH = 4  # mentions in a short text, for it to be about them. A longer one needs more, by the root of its length.
IN_TITLE = 1.5  # times what is enough
PARTS = 4  # of a text. Mentions count for less unless they are in all of them.


def prominence(spans: list[Span], both: str, title_length: int) -> float:
    """From 0 to 1, and a half where there is just enough. `both` is the title, a line break and the text."""
    length = len(both) - title_length
    starts = [start - title_length for start, _ in spans if start >= title_length]
    spread = len({PARTS * start // length for start in starts}) / PARTS
    weight = len(starts) * (1 + spread) / 2 / (ENOUGH * sqrt(max(1, length / SHORT_TEXT)))
    weight += IN_TITLE * (len(starts) < len(spans))
    return round(weight / (weight + 1), 3)
