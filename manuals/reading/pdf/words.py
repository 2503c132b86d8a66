"""Characters -> words. This loop sees every character of a manual, so it is kept lean."""

import re
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter

from manuals.reading.pdf.characters import readable
from manuals.reading.pdf.glyphs import Glyph
from manuals.reading.pdf.model import Sheet, Style, Word

WORD_GAP = 0.13  # of the type size: wider than kerning, narrower than the tightest justified space
SPACE_GAP = 0.04  # enough where the file has a space character there too
SAME_BASELINE = 0.6  # points
OVERPRINT = 0.25  # of a character's width: the same character this close is struck twice to look bold
SPACED_LETTERS, SPACED_SHARE = 4, 0.75  # a line with this many single characters may be letter-spaced
KERNED = 2  # letters that kerning may keep together in letter-spaced type
WIDEST_SPACING = 0.4  # of the type size

SPACES = frozenset(char for char in map(chr, range(0x3001)) if char.isspace())
NO_STYLE = Style("", 0, False, False, False, ())
BOLD_WEIGHTS = {"SemiBold", "Bold", "ExtraBold", "Black"}
BOLD = re.compile(r"bold|black|heavy|demi|-medi(?:ital)?$|cmbx|,b$|-bd", re.I)
ITALIC = re.compile(r"ital|oblique|-it$|cmti|cmmi", re.I)
MONO = re.compile(r"courier|mono(?!type)|consol|cmtt|txtt|xtt|nimbusmon|typewriter", re.I)
FAMILY = re.compile(r"(?:[A-Z]{6}\+)?(.+?)(?:PS)?(?:MT)?(?:[-,].*)?")


def find_words(sheet: Sheet, glyphs: dict[int, list[Glyph]]) -> tuple[dict[int, list[Word]], list[Word]]:
    """A page's words by the angle at which they are set, and those that lie beyond its edges."""
    found: dict[int, list[Word]] = {}
    outside: list[Word] = []
    for angle, alike in glyphs.items():
        (_, _, dx, dy), (width, height) = sheet.turn(angle), sheet.size(angle)
        words: list[Word] = []
        for y, row in _rows(alike):
            if not (placed := _close_up(_words(row, dx, -y - dy))):
                continue
            if not 0 < -y - dy < height + placed[0].style.size / 2:
                outside += placed
            elif placed[0].right > 0 and placed[-1].left < width:
                words += placed
            else:
                for word in placed:
                    (words if word.right > 0 and word.left < width else outside).append(word)
        if words:
            found[angle] = words
    return found, outside


def _rows(glyphs: list[Glyph]) -> list[tuple[float, list[Glyph]]]:
    """Each baseline's height in the file, and its characters from left to right."""
    rows: list[tuple[float, list[Glyph]]] = []
    mixed = set()
    for y, group in groupby(glyphs, attrgetter("origin_y")):
        if rows and abs(rows[-1][0] - y) <= SAME_BASELINE:
            rows[-1][1].extend(group)
            mixed.add(len(rows) - 1)
        else:
            rows.append((y, list(group)))
    for index in mixed:
        rows[index][1].sort(key=attrgetter("origin_x"))
    return rows


def _words(row: list[Glyph], dx: float, baseline: float) -> list[Word]:
    words: list[Word] = []
    text = last_char = font = ""
    left = right = last_x = size = gap = allowed = 0.0
    style, after_space, overprinted = NO_STYLE, False, False
    colour: tuple[float, ...] = ()
    for glyph in row:
        char = glyph.char
        if char in SPACES:
            allowed = SPACE_GAP * size
            continue
        x = glyph.origin_x
        same_type = glyph.font_size == size and glyph.font_name == font
        if same_type and x - right <= allowed and text:
            # The letters of the ligature "ff" share one place too.
            if char == last_char and x - last_x < OVERPRINT * glyph.advance_width and (overprinted or char != "f"):
                overprinted = True
                continue
            text += char
        else:
            if text and size and (text := readable(text, style.family)):
                words.append(Word(text, left - dx, right - dx, baseline, style, after_space))
            after_space, text, left = allowed < gap, char, x
            if not same_type or glyph.color != colour:
                font, size, colour = glyph.font_name, glyph.font_size, glyph.color
                style, gap = _style(font, size, glyph.font_weight, glyph.is_italic, colour), WORD_GAP * size
        right = x + glyph.advance_width
        last_x = x
        last_char = char
        allowed = gap
    if text and size and (text := readable(text, style.family)):
        words.append(Word(text, left - dx, right - dx, baseline, style, after_space))
    return words


def _close_up(row: list[Word]) -> list[Word]:
    """Letter-spaced type has been read as single characters, "1 0 . 5". Its narrowest gap is no space."""
    if len(row) < SPACED_LETTERS or not _mostly_single(row):
        return row
    gaps = [(after.left - before.right) / after.style.size for before, after in pairwise(row)]
    spacing = min((gap for gap in gaps if gap > WORD_GAP), default=0)
    # Evenly spaced characters, such as the digits along an axis, may really stand alone.
    spaced = spacing < (WIDEST_SPACING if max(gaps) > spacing + WORD_GAP else WIDEST_SPACING / 2)
    closed = row[:1]
    for gap, word in zip(gaps, row[1:], strict=True):
        letter = len(word.text) <= KERNED and not word.after_space and word.style == closed[-1].style
        if spaced and letter and gap < spacing + WORD_GAP / 2:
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


def _mostly_single(row: list[Word]) -> bool:
    """Leaders don't count: their dots are single however the words before them are set."""
    lengths = [len(word.text) for word in row if word.text != "."]
    return lengths.count(1) >= SPACED_SHARE * len(lengths) > 0
