"""Characters -> words. This loop sees every character of a manual, so it is kept lean."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter

from manuals.reading.pdf.characters import readable
from manuals.reading.pdf.model import Sheet, Style, Word
from manuals.reading.pdf.source import BOLD_WEIGHTS, Glyph, Ink

WORD_GAP = 0.13  # of the type size: wider than kerning, narrower than the tightest justified space
SPACE_GAP = 0.04  # enough where the file has a space character there too
SAME_BASELINE = 0.6  # points
OVERPRINT = 0.25  # of a character's width: the same character this close is struck twice to look bold
SPACED_LETTERS, SPACED_SHARE = 4, 0.75  # a line with this many single characters may be letter-spaced
WIDEST_SPACING = 0.4  # of the type size

BOLD = re.compile(r"bold|black|heavy|demi|-medi(?:ital)?$|cmbx|,b$|-bd", re.I)
ITALIC = re.compile(r"ital|oblique|-it$|cmti|cmmi", re.I)
MONO = re.compile(r"courier|mono(?!type)|consol|cmtt|txtt|xtt|nimbusmon|typewriter", re.I)
FAMILY = re.compile(r"(?:[A-Z]{6}\+)?(.*?)(?:PS)?(?:MT)?(?:[-,].*)?")


def find_words(sheet: Sheet, glyphs: list[Glyph], inks: list[Ink]) -> dict[int, list[Word]]:
    """A page's words by the angle at which they are set."""
    turned: dict[float, list[tuple[Glyph, Ink]]] = defaultdict(list)
    for pair in zip(glyphs, inks, strict=True):
        turned[pair[0][6]].append(pair)
    by_angle: dict[int, list[tuple[Glyph, Ink]]] = defaultdict(list)
    for angle, pairs in turned.items():
        by_angle[round(angle) % 360] += pairs
    found = {angle: _close_up(_words(_upright(pairs, sheet, angle))) for angle, pairs in by_angle.items()}
    return {angle: words for angle, words in found.items() if words}


Placed = tuple[float, float, float, str, str, float, Ink]


def _upright(pairs: list[tuple[Glyph, Ink]], sheet: Sheet, angle: int) -> list[Placed]:
    """The characters line by line and from left to right, as (baseline, left, width, character, font, size, ink)."""
    cos, sin, dx, dy = sheet.turn(angle)
    rows: dict[float, list[tuple[Glyph, Ink]]] = defaultdict(list)
    for pair in pairs:
        rows[pair[0][0] * sin - pair[0][1] * cos].append(pair)
    placed: list[Placed] = []
    baseline = float("-inf")
    for y in sorted(rows):
        if y - dy - baseline > SAME_BASELINE:
            baseline = y - dy
        placed += [(baseline, g[0] * cos + g[1] * sin - dx, g[2], g[3], g[4], g[5], ink) for g, ink in rows[y]]
    placed.sort(key=_position)
    return placed


def _position(glyph: Placed) -> tuple[float, float]:
    return glyph[0], glyph[1]


def _words(placed: list[Placed]) -> list[Word]:
    words: list[Word] = []
    text = last_char = last_font = ""
    left = right = last_x = last_y = last_size = allowed = 0.0
    first_ink, after_space = placed[0][6], False
    for y, x, width, char, font, size, ink in [*placed, (float("inf"), 0.0, 0.0, "-", "", 0.0, first_ink)]:
        if char.isspace():
            allowed = SPACE_GAP * last_size
            continue
        if y == last_y and x - right <= allowed and font == last_font and size == last_size:
            if char == last_char and x - last_x < OVERPRINT * width:
                continue
            text += char
        else:
            if text and last_size:
                style = _style(last_font, last_size, first_ink.font_weight, first_ink.is_italic, first_ink.color)
                if text := readable(text, style.family):
                    words.append(Word(text, left, right, last_y, style, after_space))
            after_space = allowed < WORD_GAP * last_size
            text, left, last_y, last_font, last_size, first_ink = char, x, y, font, size, ink
        right, last_x, last_char, allowed = x + width, x, char, WORD_GAP * size
    return words


def _close_up(words: list[Word]) -> list[Word]:
    """Letter-spaced type has been read as single characters, "1 0 . 5". Its narrowest gap is no space."""
    closed: list[Word] = []
    for _, group in groupby(words, attrgetter("baseline")):
        row = list(group)
        if len(row) < SPACED_LETTERS or sum([len(word.text) == 1 for word in row]) < SPACED_SHARE * len(row):
            closed += row
            continue
        gaps = [(after.left - before.right) / after.style.size for before, after in pairwise(row)]
        spacing = min((gap for gap in gaps if gap > WORD_GAP), default=0)
        # Evenly spaced characters, such as the digits along an axis, may really stand alone.
        spaced = spacing < (WIDEST_SPACING if max(gaps) > spacing + WORD_GAP else WIDEST_SPACING / 2)
        closed.append(row[0])
        for gap, word in zip(gaps, row[1:], strict=True):
            if spaced and gap < spacing + WORD_GAP / 2 and not word.after_space and word.style == closed[-1].style:
                closed[-1].text += word.text
                closed[-1].right = word.right
            else:
                closed.append(word)
    return closed


@lru_cache(maxsize=4096)
def _style(font: str, size: float, weight: str, italic: bool, colour: tuple[float, ...]) -> Style:
    family = FAMILY.fullmatch(font)
    return Style(
        family=family[1] if family else font,
        size=max(round(abs(size) * 2) / 2, 0.5),
        bold=weight in BOLD_WEIGHTS or bool(BOLD.search(font)),
        italic=italic or bool(ITALIC.search(font)),
        mono=bool(MONO.search(font)),
        colour=tuple(round(part * 4) for part in colour),  # coarse, so that near-blacks are one colour
    )
