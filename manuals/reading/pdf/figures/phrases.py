"""A quick look at a page's text, before it is known which words belong to figures: what is prose, and what a label."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from manuals.reading.blocks import Box
from manuals.reading.pdf.figures.boxes import gap_across
from manuals.reading.pdf.lines import find_lines, join_across, rows_of
from manuals.reading.pdf.model import ASCENT, DESCENT, Line, Page, Style, Word
from manuals.reading.pdf.paragraphs import CAPTION

SCANNED = "Scanned"  # the family of recognised words

# In units of the type size.
WIDE_GAP = 1.15
SPACE = 0.11
LEADING = 1.45  # lines that are further apart are not of one paragraph
PROSE_WIDTH = 13

FIGURE_WORD = re.compile(r"(?i:figure|fig\.|exhibit|chart|photo|plate)")
# Besides the usual forms: "Figure 6.7(SI). Title", "Exhibit 4-IA  Title" and "Figure A.  Title".
FIGURE_CAPTION = re.compile(
    FIGURE_WORD.pattern + r" ?[A-Z\d]{1,4}(?:[-–.‑] ?[A-Z\d]{1,3})*[a-z]? ?(?:\(\w{1,4}\))?(?:[.:]?$|[.:] | [A-Z])"
)
PROSE = re.compile(r"(?:\b[a-z]{2,}\b[,.;:]? (?:\S+ ){0,2}?){3}")
HEADING = re.compile(r"(?:[A-Z]?\d+(?:[.-]\d+)+\.?|(?i:chapter|section|appendix|example|step) [\dA-Z]\S*) +[A-Z]\w{2}")
DEEP = re.compile(r"\w+\.\d+\.\d")  # a section number that cannot be a decimal


@dataclass(slots=True, eq=False)
class Phrase:
    """Words on one baseline with no wide gap between them."""

    words: list[Word]
    text: str
    box: Box  # at the angle of the page
    angle: int
    style: Style
    role: Literal["label", "prose", "heading", "caption"] = "label"
    opening: "Phrase | None" = None  # the first line of its paragraph, if this is a later one

    @property
    def baseline(self) -> float:
        return self.words[0].baseline


def find_phrases(page: Page, words: dict[int, list[Word]]) -> list[Phrase]:
    """From top to bottom for each angle."""
    phrases = []
    for angle, turned in words.items():
        found = [_phrase(run, page, angle) for run in _runs(turned)]
        _mark_roles(found)
        phrases += found
    return phrases


def _runs(words: list[Word]) -> list[list[Word]]:
    runs: list[list[Word]] = []
    baseline = reach = -1.0
    for word in sorted(words, key=lambda word: (word.baseline, word.left)):
        if word.baseline != baseline or word.left > reach:
            runs.append([])
        runs[-1].append(word)
        baseline, reach = word.baseline, word.right + WIDE_GAP * word.style.size
    return runs


def _phrase(words: list[Word], page: Page, angle: int) -> Phrase:
    first, style = words[0], words[len(words) // 2].style
    text, right, space = "", first.left, SPACE * style.size
    for word in words:
        text += " " + word.text if word.left - right > space else word.text
        right = word.right
    size = max(style.size, first.style.size)
    box = (first.left, first.baseline - ASCENT * size, right, first.baseline + DESCENT * size)
    if angle != page.angle:
        cos, sin, dx, dy = page.sheet.turn(angle)
        corners = [(x + dx, y + dy) for x in box[::2] for y in box[1::2]]
        box = page.sheet.place([(x * cos + y * sin, x * sin - y * cos) for x, y in corners], page.angle)
    return Phrase(words, text, box, angle, style)


def _mark_roles(phrases: list[Phrase]) -> None:
    prose: list[Phrase] = []
    margin = min((phrase.words[0].left for phrase in phrases), default=0)
    for phrase in phrases:
        left, size = phrase.words[0].left, phrase.style.size
        prose = [above for above in prose if phrase.baseline - above.baseline < LEADING * above.style.size]
        before = [
            above
            for above in prose
            if above.style == phrase.style
            and above.baseline < phrase.baseline
            and -3 * size < left - above.box[0] < 2 * size
        ]
        if before:
            phrase.opening = before[0].opening or before[0]
        elif CAPTION.match(phrase.text) or FIGURE_CAPTION.match(phrase.text):
            phrase.role = "caption"
            continue
        if phrase.words[-1].right - left > PROSE_WIDTH * size and PROSE.search(phrase.text):
            phrase.role = "prose"
            prose.append(phrase)
        elif before and "=" not in phrase.text and left < before[0].box[0] + 1 < phrase.box[2]:
            phrase.role = "prose"
        elif HEADING.match(phrase.text) and (phrase.style.bold or left < margin + size or DEEP.match(phrase.text)):
            phrase.role = "heading"
    for number, title in pairwise(phrases):  # with a tab between them
        is_number = DEEP.match(number.text) or (title.style.bold and number.words[0].left < margin + number.style.size)
        if is_number and number.baseline == title.baseline and HEADING.match(f"{number.text} {title.text}"):
            number.role = title.role = "heading"


def whole_caption(start: Phrase, phrases: list[Phrase]) -> list[Phrase]:
    """With the title that a tab parts from its number, and the lines onto which it wraps."""
    caption, size = [start], start.style.size
    scripts = []
    others = [other for other in phrases if other.angle == start.angle and other.role != "caption"]
    for phrase in sorted(others, key=lambda other: (round((other.baseline - start.baseline) / size), other.box[0])):
        last = caption[-1]
        step = (phrase.baseline - last.baseline) / size
        if abs(step) < 0.5:
            bare = last is start and len(start.text.split()) <= 2
            if -size < phrase.words[0].left - max(part.words[-1].right for part in caption) < (6 if bare else 1) * size:
                caption.append(phrase)
            elif start.words[0].left < phrase.words[0].left < last.words[-1].right and phrase.style.size < size:
                scripts.append(phrase)
        elif 0 < step < LEADING and any(_continues(part, phrase) for part in caption):
            if last.text.endswith(".") and phrase.role == "prose" and len(last.text) < 0.8 * len(phrase.text):
                break
            caption.append(phrase)
    return caption + scripts


def _continues(above: Phrase, below: Phrase) -> bool:
    """The styles of recognised words are only estimates."""
    return gap_across(above.box, below.box) < 0 and (above.style == below.style or above.style.family == SCANNED)


def lines_of(phrases: list[Phrase], separator: str = "\t") -> list[Line]:
    by_angle: dict[int, list[Word]] = defaultdict(list)
    for phrase in phrases:
        by_angle[phrase.angle] += phrase.words
    return [
        join_across(row, separator) for angle, words in by_angle.items() for row in rows_of(find_lines(words, angle))
    ]
