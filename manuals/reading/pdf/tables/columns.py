"""The columns of a table without upright rules, from the way that its cells line up."""

from dataclasses import dataclass
from itertools import pairwise

from manuals.reading.pdf.tables.pieces import Piece, Strip

RAGGED = 4  # of the type size: typed dots end at about the same place, but not exactly
WIDE_SPACE = 0.36  # of the type size: more than the space between the words of one cell


@dataclass(slots=True)
class Column:
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def find_columns(strips: list[Strip]) -> list[Column]:
    """The fullest rows come first, so that a cell which spans columns meets them all and merges none."""
    columns: list[Column] = []
    for strip in sorted(strips, key=lambda strip: -len(strip.pieces)):
        if columns and len(strip.pieces) < 2:
            break
        hits = [covered(piece, columns) for piece in strip.pieces]
        found = []
        for piece, hit in zip(strip.pieces, hits, strict=True):
            if not hit:
                found.append(Column(piece.left, piece.right))
            elif len(hit) == 1 and hits.count(hit) == 1:
                column = columns[hit[0]]
                column.left, column.right = min(column.left, piece.left), max(column.right, piece.right)
        if found:
            columns = sorted(columns + found, key=lambda column: column.left)
    if all(len(strip.pieces) < 2 or (len(strip.pieces) == 2 and strip.pieces[0].led) for strip in strips):
        ends = [strip.pieces[1] for strip in strips if len(strip.pieces) == 2]
        if len(columns) > 2 and max(x.left for x in ends) - min(x.left for x in ends) < RAGGED * strips[0].size:
            columns = [columns[0], Column(columns[1].left, columns[-1].right)]
    return _with_indents_merged(_without_rivers(columns, strips), strips)


def _without_rivers(columns: list[Column], strips: list[Strip]) -> list[Column]:
    """A gap in a few lines of text is no gutter if more lines run across it."""
    kept = columns[:1]
    pieces = [piece for strip in strips for piece in strip.pieces if len(strip.pieces) > 1 and not piece.is_value]
    for column in columns[1:]:
        across = sum(piece.left < kept[-1].right and piece.right > column.left for piece in pieces)
        own = [x for strip in strips for x in strip.pieces if kept[-1].right <= x.left < column.right] if across else []
        if across and across >= len(own) and not any(piece.is_value for piece in own):
            kept[-1].right = column.right
        else:
            kept.append(column)
    return kept


def _with_indents_merged(columns: list[Column], strips: list[Strip]) -> list[Column]:
    """Short labels may end before those that are indented under them begin."""
    if len(columns) > 2 and columns[1].left - columns[0].left < 3 * strips[0].size:
        starts = [strip.pieces for strip in strips if len(strip.pieces) > 1 and strip.pieces[0].left < columns[0].right]
        if all(pieces[1].left > columns[1].right and not pieces[0].is_value for pieces in starts):
            return [Column(columns[0].left, columns[1].right), *columns[2:]]
    return columns


def covered(piece: Piece, columns: list[Column]) -> list[int]:
    left, right = piece.left, piece.right
    return [index for index, column in enumerate(columns) if column.left < right and column.right > left]


def nearest(piece: Piece, columns: list[Column]) -> int:
    return min(range(len(columns)), key=lambda i: max(columns[i].left - piece.right, piece.left - columns[i].right))


def place(strip: Strip, columns: list[Column]) -> None:
    """Give each piece its columns. Cells that stand so close that they were read as one are parted."""
    placed = []
    for piece in strip.pieces:
        hit = covered(piece, columns)
        parts = _parted(piece, columns, strip.size) if len(hit) > 1 and "=" not in piece.text else [piece]
        for part in parts:
            hit = hit if part is piece else covered(part, columns)
            part.first, part.last = (hit[0], hit[-1]) if hit else (nearest(part, columns),) * 2
        placed += parts
    strip.pieces = placed


def _parted(piece: Piece, columns: list[Column], size: float) -> list[Piece]:
    words = [Piece.of([word]) for word in piece.words]
    places = [covered(word, columns) or [nearest(word, columns)] for word in words]
    values = all(word.is_value for word in words)
    cuts = [
        index
        for index in range(1, len(words))
        if places[index - 1][-1] < places[index][0]
        and (values or words[index].left - words[index - 1].right > WIDE_SPACE * size or _fills(words[index:], columns))
    ]
    return [Piece.of(piece.words[start:end]) for start, end in pairwise([0, *cuts, len(words)])] if cuts else [piece]


def _fills(words: list[Piece], columns: list[Column]) -> bool:
    """Whether a long label has run up to a value that stands squarely in its column."""
    word = words[0]
    return word.is_value and any(min(abs(c.left - word.left), abs(c.right - word.right)) < 1 for c in columns)
