"""A word-level redline of two sections' HTML, which must be sanitised. It has the layout of the newer one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape, unescape

from rapidfuzz.distance import LCSseq

from core.text.wording import TOKEN, plain

OBLIGATIONS = frozenset(("shall", "should", "may", "must", "not", "will", "required", "prohibited", "optional"))
SHORTEST_ISLAND = 3  # fewer unchanged words between two longer changes only make them harder to read
MOST_CELLS = 2 * 10**9  # in the table that the comparison fills, which takes a bit for each

_PIECE = re.compile(r"(<[^>]+>)")
_SOURCE_LINKS = re.compile(r'<p class="source">.*?</p>', re.DOTALL)
_BLOCK_END = re.compile(r"</(?:p|li|div|pre|dd|dt|figure|aside|blockquote)>|<br>")
_VOID = ("<br", "<hr", "<img")
_CROP = re.compile(r'src="[^"]*page-\d')
_PAGE = re.compile(r" on page \d+$")
_CAPTION = re.compile(r"<caption>(.*?)</caption>", re.DOTALL)

Change = tuple[int, int, int, int]  # the range of the old, and of the new


@dataclass(slots=True)
class Token:
    key: str  # what is compared
    html: str
    lead: str = ""  # the markup and space since the token before
    gap: int | None = None  # where, in `lead`, no element is open
    script: str = ""


def weighty_tokens(text: str) -> tuple[list[str], list[str]]:
    """A text's numbers, and its words of obligation."""
    tokens = TOKEN.findall(text.lower())
    return [token for token in tokens if _has_digit(token)], [token for token in tokens if token in OBLIGATIONS]


def redline(old: str, new: str) -> str:
    before, after = _tokens(_SOURCE_LINKS.sub("", old)), _tokens(_SOURCE_LINKS.sub("", new))
    html, i, j = [], 0, 0
    for i1, i2, j1, j2 in [
        *_readable(_changes(before[:-1], after[:-1])),
        (len(before), len(before), len(after), len(after)),
    ]:
        for ours, theirs in zip(after[j:j1], before[i:i1], strict=True):
            html += [ours.lead, _table(theirs.html, ours.html) if ours.key == "<table>" else ours.html]
        if i1 < i2:
            after[j1].lead = _with_deletion(after[j1], before[i1:i2], before[i2], j1 < j2)
        html += _inserted(after[j1:j2])
        i, j = i2, j2
    return "".join(html)


def _tokens(html: str) -> list[Token]:
    """With an empty one at the end, to hold the closing markup."""
    tokens, lead, depth, script = [], "", 0, ""
    gap_at: int | None = 0
    pieces = iter(_PIECE.split(html))

    def add(key: str, markup: str) -> None:
        nonlocal lead, gap_at
        tokens.append(Token(script + key, markup, lead, gap_at, script))
        lead, gap_at = "", None

    for piece in pieces:
        if piece == "<table>":
            add("<table>", piece + _rest_of("table", pieces))
            gap_at = None if depth else 0
        elif piece.startswith("<img"):
            add(_picture_key(piece), piece)
        elif piece.startswith("<"):
            lead += piece
            depth += -1 if piece.startswith("</") else not piece.startswith(_VOID)
            script = piece[1:4] if piece in ("<sup>", "<sub>") else "" if piece in ("</sup>", "</sub>") else script
            gap_at = len(lead) if depth == 0 else gap_at
        else:
            text, end = unescape(piece), 0
            for word in TOKEN.finditer(text):
                lead += escape(text[end : word.start()], quote=False)
                add(plain(word[0]), escape(word[0], quote=False))
                end = word.end()
            lead += escape(text[end:], quote=False)
    add("", "")
    return tokens


def _rest_of(tag: str, pieces: Iterator[str]) -> str:
    """To the end of an element that has been opened, whatever is nested in it."""
    rest, depth = [], 1
    for piece in pieces:
        rest.append(piece)
        depth += piece.startswith((f"<{tag}>", f"<{tag} ")) - (piece == f"</{tag}>")
        if not depth:
            break
    return "".join(rest)


def _picture_key(tag: str) -> str:
    """A crop's name changes with its page, so it is known by its words."""
    found = re.search(r'alt="([^"]*)"' if _CROP.search(tag) else r'src="[^"]*/([^"/]*)"', tag)
    words = _PAGE.sub("", found[1]) if found else ""
    return "<img>" + "".join(map(plain, TOKEN.findall(words)))


def _changes(old: Sequence[Token], new: Sequence[Token]) -> list[Change]:
    return _differences([token.key for token in old], [token.key for token in new])


def _differences(old: list[str], new: list[str]) -> list[Change]:
    if len(old) * len(new) > MOST_CELLS:
        return [] if old == new else [(0, len(old), 0, len(new))]
    numbers: dict[str, int] = {}
    ours, theirs = ([numbers.setdefault(key, len(numbers)) for key in side] for side in (old, new))
    changes, i, j = [], 0, 0
    for same in LCSseq.editops(ours, theirs).as_matching_blocks():
        if (i, j) != (same.a, same.b):
            changes.append((i, same.a, j, same.b))
        i, j = same.a + same.size, same.b + same.size
    return changes


def _readable(changes: list[Change]) -> list[Change]:
    joined: list[Change] = []
    for change in changes:
        while joined and (island := change[0] - joined[-1][1]) < SHORTEST_ISLAND:
            if island >= min(max(it[1] - it[0], it[3] - it[2]) for it in (joined[-1], change)):
                break
            last = joined.pop()
            change = (last[0], change[1], last[2], change[3])
        joined.append(change)
    return joined


def _has_digit(token: str) -> bool:
    return any(map(str.isnumeric, token))


def _stressed(token: Token, html: str) -> str:
    weighty = not token.key.startswith("<") and (_has_digit(token.key) or token.key.lower() in OBLIGATIONS)
    return f'<b class="weighty">{html}</b>' if weighty else html


def _inserted(tokens: list[Token]) -> Iterator[str]:
    """One <ins> for each stretch that has no markup in it."""
    is_open = False
    for token in tokens:
        if is_open and ("<" in token.lead or token.key == "<table>"):
            yield "</ins>"
            is_open = False
        yield token.lead
        if token.key == "<table>":
            yield _table("", token.html)
        else:
            yield "<ins>" * (not is_open) + _stressed(token, token.html)
            is_open = True
    yield "</ins>" * is_open


def _with_deletion(following: Token, gone: list[Token], old_following: Token, replaced: bool) -> str:
    """The lead of the token after a deletion, with the deleted words in the right place in it."""
    paragraphs: list[str] = [""]
    for token in gone:
        if token.key == "<table>":
            paragraphs += [_table(token.html, ""), ""]
            continue
        if _BLOCK_END.search(token.lead) and paragraphs[-1]:
            paragraphs.append("")
        is_raised = token.script and token.script != (following.script if replaced else "")
        html = f"<{token.script}>{token.html}</{token.script}>" if is_raised else token.html
        paragraphs[-1] += " " * bool(paragraphs[-1] and _PIECE.sub("", token.lead)) + _stressed(token, html)
    marked = [it if it.startswith("<table") else f"<del>{it}</del>" for it in paragraphs if it]
    lead, gap = following.lead, following.gap
    starts_block = gone[0].gap is not None or _BLOCK_END.search(gone[0].lead)
    whole = starts_block and (old_following.gap is not None or (not replaced and old_following.key == ""))
    if gap is not None and (whole or any(it.startswith("<table") for it in marked)):
        return lead[:gap] + "".join(it if it.startswith("<table") else f"<p>{it}</p>" for it in marked) + lead[gap:]
    inline = "<br>".join(marked)
    if replaced or starts_block:
        return f"{lead}{inline} "
    return " " * bool(_PIECE.sub("", gone[0].lead)) + inline + lead


Cell = tuple[str, str]  # its opening tag, and what is in it


def _rows(table: str) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    pieces = iter(_PIECE.split(table))
    for piece in pieces:
        if piece == "<tr>":
            rows.append([])
        elif rows and re.match(r"<t[dh][ >]", piece):
            rows[-1].append((piece, _rest_of(piece[1:3], pieces)[: -len("</td>")]))
    return rows


def _wording(cell: Cell) -> str:
    return " ".join(token.html if token.key == "<table>" else token.key for token in _tokens(cell[1]))


def _table(old: str, new: str) -> str:
    before, after = _rows(old), _rows(new)
    keys = [["\t".join(map(_wording, row)) for row in side] for side in (before, after)]
    html, j = [], 0
    for i1, i2, j1, j2 in [*_differences(*keys), (0, 0, len(after), len(after))]:
        html += [f"<tr>{''.join(_cell(cell, cell[1]) for cell in row)}</tr>" for row in after[j:j1]]
        html += [_row(theirs, ours) for theirs, ours in _paired(before[i1:i2], after[j1:j2])]
        j = j2
    captions = [found[1] if (found := _CAPTION.search(side)) else "" for side in (old, new)]
    caption = f"<caption>{redline(*captions)}</caption>" * any(captions)
    return f"<table>{caption}{''.join(html)}</table>"


def _name(row: list[Cell]) -> str:
    """Its first cell or, after a serial number that an added row would shift, the words in its second."""
    first, second = [*(_wording(cell).strip() for cell in row[:2]), "", ""][:2]
    return "".join(filter(str.isalnum, second)) if first.isdecimal() and second[:1].isalpha() else first


def _paired(old: list[list[Cell]], new: list[list[Cell]]) -> Iterator[tuple[list[Cell], list[Cell]]]:
    """Changed rows are the same row if they start alike or, where no row came or went, by their places."""
    starts = [list(map(_name, side)) for side in (old, new)]
    i = j = 0
    for i1, i2, j1, j2 in [*_differences(*starts), (len(old), len(old), len(new), len(new))]:
        yield from zip(old[i:i1], new[j:j1], strict=True)
        if i2 - i1 == j2 - j1:
            yield from zip(old[i1:i2], new[j1:j2], strict=True)
        else:
            yield from [*((row, []) for row in old[i1:i2]), *(([], row) for row in new[j1:j2])]
        i, j = i2, j2


def _row(old: list[Cell], new: list[Cell]) -> str:
    pairs = _paired([[cell] for cell in old], [[cell] for cell in new])
    if len(old) == len(new):  # then a value is compared with the one in its own column, wherever else it occurs
        pairs = (([theirs], [ours]) for theirs, ours in zip(old, new, strict=True))
    cells = [
        _cell((ours or theirs)[0], redline(theirs[0][1] if theirs else "", ours[0][1] if ours else ""))
        for theirs, ours in pairs
    ]
    return f"<tr>{''.join(cells)}</tr>"


def _cell(cell: Cell, html: str) -> str:
    return f"{cell[0]}{html}</{cell[0][1:3]}>"
