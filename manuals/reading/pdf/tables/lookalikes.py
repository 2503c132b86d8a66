"""What lines up like a table and is none: columns of prose, lists, contents, definitions, equations and code."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from manuals.reading.numbering import split_number
from manuals.reading.pdf.paragraphs import CAPTION, MARKER
from manuals.reading.pdf.tables.model import Row, Table
from manuals.reading.pdf.tables.pieces import SCRIPT_SIZE, VALUE, Piece, Strip
from manuals.reading.pdf.tables.zones import PROSE_WORDS

LINED_UP = 0.8  # of the pieces have a column to themselves
NUMBER_GAP = 3.5  # of the type size, between a heading's number and its title
ALIGNMENT = 2  # points
MOSTLY = 0.6
LEAST_FILLED = 0.55  # of the cells
BARE_NUMBERS = 15  # fewer, with no word among them, may be a matrix or the labels of a drawing
LEAST_ROWS = 3  # where no caption or rules announce a table

EQUATION_NUMBER = re.compile(r"[(\[](?:[Ee]q\w*\.? )?[A-Z\d]+(?: ?[-–.] ?\d+)*[a-z]?[)\]]")
MATHEMATICS = re.compile(r"(?:^| )=|=$|^[+×∑∫√()\[\]⎛-⎭]+$")
SECTION_NUMBER = re.compile(r"(?:(?i:chapter|section|appendix|part|step|figure|table) )?[A-Z\d]{1,3}(?:[-–.]\d+)*[.:]?")
PAGE_NUMBER = re.compile(r"(?:(\w{1,3}) ?[-–] ?)?(\d{1,4})|[ivxl]+")
PAGE_LABEL = re.compile(r"(?:[A-Z]|[1-9]\d?)[-–]\d{1,3}")
CONTENTS_HEADING = re.compile(r"\b(?:page|contents)\b|(?:^| )(?:\d+|[ivx]+)$", re.I)
QUANTITY = re.compile(r"[<>≤≥$]? ?\d.{0,13}")
NAMED_PART = re.compile(r"[A-Z][a-z]+ \d[\w.]* ?[-–—] ?[A-Z]")
LISTED = re.compile(r"(?:Table|Figure|Exhibit) [A-Z]?[-–.]?\d")
CODE = re.compile(r"[;#{}]|\[[A-Z]|//|\*\*")
SHORT_CODE = re.compile(r"[A-Z\d]{1,2}\*?|\d{3,4}")
WORD = re.compile(r"[^\W\d]{3}")


def is_tabular(strip: Strip) -> bool:
    """Whether it could be a row with several cells."""
    pieces = strip.pieces
    if len(pieces) < 2 or CAPTION.match(strip.text) or is_heading(strip):
        return False
    if len(pieces) == 2 and pieces[0].words[0].style.size < SCRIPT_SIZE * strip.size:
        return False  # a footnote
    if len(pieces) == 2 and (_is_marker(pieces[0]) or EQUATION_NUMBER.fullmatch(pieces[1].text)) and not strip.bold:
        far = _is_marker(pieces[0]) and pieces[1].left - pieces[0].right > NUMBER_GAP * strip.size  # a code, no list
        return far or (pieces[1].is_value and pieces[0].is_value)
    return not any(piece.text[0] == "=" or piece.text[-1] == "=" for piece in pieces[:3])


def is_heading(strip: Strip) -> bool:
    """A section's number and its title, in type that stands out."""
    pieces = strip.pieces
    if pieces[0].words[0].style.bold and not pieces[-1].words[-1].style.bold and NAMED_PART.match(strip.text):
        return True  # with references beside it
    if len(pieces) > 2 or pieces[-1].left - pieces[0].right > NUMBER_GAP * strip.size:
        return False
    styles = [word.style for piece in pieces for word in piece.words]
    if not all(style.bold or style.italic or any(style.colour) for style in styles):
        return False
    number, title = split_number(strip.text)
    return bool(number) and title[:1].isupper()


def _is_marker(piece: Piece) -> bool:
    match = MARKER.match(f"{piece.text} x")
    return bool(match and match.end() >= len(piece.text)) or (len(piece.text) == 1 and not piece.text.isalnum())


@dataclass(frozen=True, slots=True)
class Signs:
    """What says that a stretch of a page is a table, besides its alignment."""

    captioned: bool
    ruled: bool  # across, both inside and at its top or bottom
    underlined: bool  # each heading


def is_table(table: Table, strips: list[Strip], signs: Signs) -> bool:
    rows = [row for row in table.rows[table.header :] if sum(bool(cell.lines) for cell in row) > 1]
    headings = [cell.text for row in table.rows[: table.header] for cell in row if cell.lines]
    headed = len(headings) > 1 and any(map(WORD.search, headings))
    if not rows or _is_printed_contents(rows, strips, headings[-1] if headed else "", signs):
        return False
    pieces = [piece for strip in strips if len(strip.pieces) > 1 for piece in strip.pieces]
    width, numeric = len(table.xs) - 1, _is_numeric(rows)
    mono = sum(piece.words[0].style.mono for piece in pieces) * 2 > len(pieces)
    if mono and not signs.captioned and any(CODE.match(piece.text) for strip in strips for piece in strip.pieces):
        return False
    if not numeric and any(row[0].text.endswith(":") for row in rows[:2]) and not (headed and len(rows) > 2):
        return False  # "Given:" and "Find:" in a worked example
    if not signs.captioned and (any(cell.text == "=" for row in rows for cell in row) or _starts_midway(table)):
        return False
    filled = sum(bool(cell.lines) for row in rows for cell in row) / (len(rows) * width)
    if signs.captioned or signs.underlined or (signs.ruled and (headed or filled > LEAST_FILLED)):
        return (len(rows) > 1 or headed) and (numeric or _lines_up(strips, width))
    mathematical = sum(bool(MATHEMATICS.search(piece.text)) for piece in pieces) * 3 >= len(rows)
    bold_header = headed and strips[0].bold and not strips[-1].bold
    all_headed = headed and len(headings) == width
    sparse = filled < LEAST_FILLED and not (bold_header and all_headed)
    if mathematical or sparse or _is_running_text(strips) or not _lines_up(strips, width):
        return False
    if len(rows) + headed < LEAST_ROWS:
        values = all_headed and not mono and all(VALUE.fullmatch(cell.text) for cell in rows[0][1:])
        return (bold_header or values) and numeric and width > 2
    if mono:
        return numeric and (headed or (width > 2 and filled > MOSTLY and len(pieces) > BARE_NUMBERS))
    if numeric:
        return len(pieces) > BARE_NUMBERS or any(WORD.search(piece.text) for piece in pieces)
    return bold_header or _is_table_of_words(rows, pieces, width, headed) or (width == 2 and _is_code_list(rows))


def _is_code_list(rows: list[Row]) -> bool:
    """A scale of ratings, or short codes far from their meanings. Numbers that count up are those of a list."""
    codes = [row[0].text for row in rows]
    if not all(map(SHORT_CODE.fullmatch, codes)):
        return False
    counting = sum(a.isdecimal() and b.isdecimal() and int(a) < int(b) for a, b in pairwise(codes)) > MOSTLY * len(rows)
    starts = [(code.lines[0], meaning.lines[0]) for code, meaning in rows]
    rating = sum(map(str.isdecimal, codes)) > LEAST_ROWS and all(WORD.search(row[1].text) for row in rows)
    return not counting and (rating or all(b.left - a.right > NUMBER_GAP * a.style.size for a, b in starts))


def _is_running_text(strips: list[Strip]) -> bool:
    """In columns of prose nearly every line has several words, and starts in the middle of a sentence."""
    columns: dict[int, list[list[str]]] = defaultdict(list)
    for strip in strips:
        for column, pieces in groupby(strip.pieces, lambda piece: piece.first):  # a loose line is in several pieces
            columns[column].append([word.text for piece in pieces for word in piece.words])
    running = [
        sum(map(len, lines)) > 2 * len(lines) and sum(line[0][0].islower() for line in lines) > MOSTLY * len(lines)
        for lines in columns.values()
    ]
    return sum(running) > 1 and (all(running) or not strips[0].bold)


def _starts_midway(table: Table) -> bool:
    """In the middle of a paragraph, as a list of terms does where it runs on from the page before."""
    first = [cell for cell in table.rows[0] if cell.lines]
    return len(first) == 1 and first[0].text[0].islower() and len(table.xs) > 4 and not table.header


def _is_table_of_words(rows: list[Row], pieces: list[Piece], width: int, headed: bool) -> bool:
    if sum(len(piece.words) > PROSE_WORDS for piece in pieces) * 2 > len(pieces):
        return False
    labels = [row[0].text for row in rows if row[0].lines]
    listed = all(SECTION_NUMBER.fullmatch(label) or MARKER.match(f"{label} x") for label in labels)
    return width - listed > 2 or (headed and len(rows) >= LEAST_ROWS)


def _is_printed_contents(rows: list[Row], strips: list[Strip], last_heading: str, signs: Signs) -> bool:
    if sum(bool(LISTED.match(row[0].text)) for row in rows) * 2 >= len(rows):
        return True
    named = bool(last_heading) and not CONTENTS_HEADING.search(last_heading)
    return not signs.captioned and (_has_page_labels(strips) or (not named and _has_rising_pages(rows)))


def _is_numeric(rows: list[Row]) -> bool:
    """Whether a column after the first is mostly figures, with or without units."""
    figures = Counter(
        cell.column for row in rows for cell in row[1:] if QUANTITY.fullmatch(cell.text) or VALUE.fullmatch(cell.text)
    )
    return max(figures.values(), default=0) > MOSTLY * len(rows)


def _has_page_labels(strips: list[Strip]) -> bool:
    """Dots that lead to "4-12" are printed contents, in however many columns."""
    led = [after.text for strip in strips for before, after in pairwise(strip.pieces) if before.led]
    return sum(bool(PAGE_LABEL.fullmatch(text)) for text in led) > MOSTLY * max(len(led), len(strips) / 2)


def _lines_up(strips: list[Strip], width: int) -> bool:
    """Whether most pieces share a side or their middle with another of their column. Justified text does not."""
    columns: list[list[Piece]] = [[] for _ in range(width)]
    total = 0
    for strip in strips:
        total += len(strip.pieces) if len(strip.pieces) > 1 else 0
        for piece in strip.pieces if len(strip.pieces) > 1 else ():
            if piece.first == piece.last:
                columns[piece.first].append(piece)
    lined_up = 0
    for column in columns:
        found = {id(piece) for piece in column if piece.is_value and len(column) > 2}
        for side in ("left", "right", "middle"):
            places = sorted((getattr(piece, side), id(piece)) for piece in column)
            found |= {key for a, b in pairwise(places) if b[0] - a[0] < ALIGNMENT for key in (a[1], b[1])}
        lined_up += len(found) + (0 < len(found) < len(column))  # a heading may be set differently
    return lined_up >= LINED_UP * total


def _has_rising_pages(rows: list[Row]) -> bool:
    """Titles, perhaps numbered, and page numbers that keep rising."""
    entries = [[cell.text for cell in row if cell.lines] for row in rows]
    pages = [
        match
        for *title, page in entries
        if (match := PAGE_NUMBER.fullmatch(page))
        and WORD.search(title[-1])
        and (len(title) == 1 or (len(title) == 2 and SECTION_NUMBER.match(title[0])))
    ]
    numbers = [(page[1], int(page[2])) for page in pages if page[2]]
    rising = sum(before[0] != after[0] or before[1] <= after[1] for before, after in pairwise(numbers))
    return len(pages) > MOSTLY * len(rows) and rising >= 0.8 * (len(numbers) - 1)
