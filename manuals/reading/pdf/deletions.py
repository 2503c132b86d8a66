"""Words that are struck through, as special provisions and revised editions show what no longer holds."""

import re
from bisect import bisect_left
from operator import attrgetter

from manuals.reading.blocks import Box
from manuals.reading.pdf.model import Word

# In units of the type size.
LOWEST, HIGHEST = 0.17, 0.45  # above the baseline: through the small letters
THICKEST = 0.12
OVERHANG = 0.6  # a strike ends with its words, give or take a space; the lines of a chart run on
COVERED = 0.7  # of the strike's length is words

WORD = re.compile(r"[A-Za-z]{3}")
WORD_OR_FIGURE = re.compile(r"[A-Za-z]{2}|\d")


def find_struck(rules: list[Box], words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The struck words, and the others."""
    level = [rule for rule in rules if rule[2] - rule[0] > rule[3] - rule[1]]
    if not level or not words:
        return [], words
    ordered = sorted(words, key=attrgetter("baseline"))
    baselines = [word.baseline for word in ordered]
    largest = max(word.style.size for word in words)
    struck: dict[int, Word] = {}
    for left, top, right, bottom in level:
        middle = (top + bottom) / 2
        near = ordered[bisect_left(baselines, middle) : bisect_left(baselines, middle + HIGHEST * largest)]
        crossed = [
            word
            for word in near
            if left < (word.left + word.right) / 2 < right
            and LOWEST < (word.baseline - middle) / word.style.size < HIGHEST
        ]
        if crossed and _is_strike(left, right, bottom - top, crossed) and _is_in_text(crossed, near):
            struck.update({id(word): word for word in crossed})
    return list(struck.values()), [word for word in words if id(word) not in struck] if struck else words


def _is_strike(left: float, right: float, thickness: float, words: list[Word]) -> bool:
    size = words[0].style.size
    overhang = max(abs(min(word.left for word in words) - left), abs(max(word.right for word in words) - right))
    covered = sum(word.right - word.left for word in words) / (right - left)
    return thickness < THICKEST * size and overhang < OVERHANG * size and covered > COVERED


def _is_in_text(crossed: list[Word], near: list[Word]) -> bool:
    """A lone figure with a line through it labels a contour, and a lone letter is a symbol with a bar."""
    first, text = crossed[0], "".join(word.text for word in crossed)
    row = [word for word in near if word.baseline == first.baseline]
    replaced = any(0 <= word.left - crossed[-1].right < first.style.size for word in row)
    return bool(WORD_OR_FIGURE.search(text)) and (replaced or any(WORD.search(word.text) for word in row))
