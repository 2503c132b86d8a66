"""A table that runs over several pages -> one table."""

import re

from manuals.reading.blocks import Removal
from manuals.reading.pdf.model import Flow, Inset, Passage
from manuals.reading.pdf.tables.headers import is_bold
from manuals.reading.pdf.tables.model import Row, Table
from manuals.reading.pdf.tables.pieces import VALUE

CONTINUED = re.compile(r"\b(?:continue[ds]|cont['’]?d|concluded)\b|\bcont\.|\(cont\)", re.I)
LONGEST_NOTICE = 200  # characters
MOST_BETWEEN = 12  # footnotes and notices
SAME_WIDTH = 6  # points, between rules
SIMILAR_WIDTH = 0.15  # of the table's width, where the columns are only as wide as their words
LOWER_PART = 0.6  # of the page's height: a table that ends higher up was not cut off by the page


def join_tables(flow: Flow) -> Flow:
    """Footnotes that stood between the parts follow the whole."""
    joined: Flow = []
    start = -1  # of the last table in `joined`
    for part in flow:
        if isinstance(part, Inset) and isinstance(part.region, Table):
            first = joined[start] if 0 <= start >= len(joined) - MOST_BETWEEN - 1 else None
            if isinstance(first, Inset) and isinstance(first.region, Table):
                between = joined[start + 1 :]
                if _continues(first.region, (first.region.continued or [first])[-1], between, part):
                    _append(first.region, part.region, part)
                    joined[start + 1 :] = _without_notices(between)
                    continue
            start = len(joined)
        joined.append(part)
    return joined


def same_columns(one: Table, other: Table) -> bool:
    if one.ys and other.ys:
        return bool(_sides_in(one, other) or _sides_in(other, one))
    slack = SIMILAR_WIDTH * (one.right - one.left)
    return len(one.xs) == len(other.xs) and all(
        abs(a - one.left - b + other.left) <= slack for a, b in zip(one.xs, other.xs, strict=True)
    )


def _sides_in(table: Table, finer: Table) -> list[int]:
    """Which side of the finer grid each of the table's is, or none. A page may lack rules that its cells all span."""
    sides = [
        min(range(len(finer.xs)), key=lambda side: abs(finer.xs[side] - finer.left - x + table.left)) for x in table.xs
    ]
    close = all(
        abs(finer.xs[i] - finer.left - x + table.left) <= SAME_WIDTH for i, x in zip(sides, table.xs, strict=True)
    )
    whole = sides[-1] == len(finer.xs) - 1 and len(set(sides)) == len(sides) >= len(finer.xs) / 2
    return sides if close and whole else []


def _match_columns(table: Table, following: Table) -> None:
    coarse, fine = sorted((table, following), key=lambda part: len(part.xs))
    if len(coarse.xs) < len(fine.xs):
        sides = _sides_in(coarse, fine)
        for cell in (cell for row in coarse.rows for cell in row):
            cell.column, cell.columns = sides[cell.column], sides[cell.column + cell.columns] - sides[cell.column]
        coarse.xs = [x - fine.left + coarse.left for x in fine.xs]


def _is_notice(part: Passage | Inset) -> bool:
    return isinstance(part, Passage) and len(part.text) < LONGEST_NOTICE and bool(CONTINUED.search(part.text))


def _is_note(part: Passage | Inset, last: Inset) -> bool:
    """Small print under the table."""
    assert isinstance(last.region, Table)
    if not isinstance(part, Passage) or part.page is not last.page or part.role in ("heading", "caption"):
        return False
    return (
        part.role == "footnote"
        or part.style.size < last.region.lines[-1].style.size
        or part.text.startswith(("Note", "*"))
    )


def _continues(table: Table, last: Inset, between: Flow, inset: Inset) -> bool:
    following = inset.region
    assert isinstance(following, Table)
    if inset.page.number != last.page.number + 1 or not (table.faithful and following.faithful):
        return False
    if len(table.xs) != len(following.xs) and not same_columns(table, following):
        return False
    if not all(_is_notice(part) or _is_note(part, last) for part in between):
        return False
    repeated = _repeated(table, following)
    if 0 < repeated < table.header or _has_own_header(table, following, repeated):
        return False
    if any(map(_is_notice, between)):
        return True
    cut_off = bool(between) or last.region.bottom > LOWER_PART * last.page.sheet.size(table.angle)[1]
    return bool(repeated) or (cut_off and same_columns(table, following))


def _has_own_header(table: Table, following: Table, repeated: int) -> bool:
    """Under other headings its values mean something else, even if its caption says "continued"."""
    for row in following.rows[repeated : following.header]:
        if sum(bool(cell.lines) for cell in row) * 2 > len(row):
            stands_out = is_bold(row) and not is_bold(table.rows[-1])
            wordy = not any(VALUE.fullmatch(cell.text) for cell in row)
            if repeated or stands_out or following.header > 1 or (wordy and not is_bold(table.rows[0])):
                return True
    return False


def _repeated(table: Table, following: Table) -> int:
    """How many rows at its top repeat the header."""
    count = 0
    for row, again in zip(table.rows[: max(table.header, 1)], following.rows, strict=False):
        if _wording(row) != _wording(again):
            break
        count += 1
    # Rows of data may be alike, and then neither may be dropped.
    return count if table.header or not any(VALUE.fullmatch(cell.text) for cell in table.rows[0][:1]) else 0


def _wording(row: Row) -> list[str]:
    return ["".join(CONTINUED.sub("", cell.text).split()).strip("()") for cell in row if cell.lines]


def _append(table: Table, following: Table, inset: Inset) -> None:
    repeated = _repeated(table, following)
    _match_columns(table, following)
    if repeated:
        text = "\n".join("\t".join(cell.text for cell in row) for row in following.rows[:repeated])
        inset.page.removed.append(Removal("repeated table header", text, inset.page.number))
        table.header = max(table.header, repeated)
    rows = following.rows[repeated:]
    if rows and len(table.rows) > table.header and _is_rest(table.rows[-1], rows[0]):
        for cell, rest in zip(table.rows[-1], rows.pop(0), strict=True):
            cell.lines += rest.lines
    table.rows += rows
    table.continued.append(inset)


def _is_rest(row: Row, rest: Row) -> bool:
    """Whether the page ended in the middle of a row."""
    if [(cell.column, cell.rows) for cell in row] != [(cell.column, cell.rows) for cell in rest]:
        return False
    pairs = [(cell.text, more.text) for cell, more in zip(row, rest, strict=True) if more.lines]
    if not pairs or any(not text or VALUE.fullmatch(text) or VALUE.fullmatch(more) for text, more in pairs):
        return False
    reads_on = any(more[0].islower() and " " in text and not text.endswith(".") for text, more in pairs)
    if rest[0].lines:
        label_reads_on = rest[0].text[0].islower() and not row[0].text[0].islower()
        return reads_on and label_reads_on and len(pairs) < sum(bool(cell.lines) for cell in row)
    return reads_on or (len(pairs) == 1 and bool(row[0].lines))


def _without_notices(between: Flow) -> Flow:
    for part in between:
        if isinstance(part, Passage) and _is_notice(part):
            part.page.removed.append(Removal("notice that a table continues", part.text, part.page.number))
    return [part for part in between if not _is_notice(part)]
