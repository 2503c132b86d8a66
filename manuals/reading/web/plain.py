"""Plain text -> paragraphs."""

import re
from collections.abc import Iterator
from html import escape

from manuals.reading.blocks import Block
from manuals.reading.lists import BULLET
from manuals.reading.numbering import split_number
from manuals.reading.paragraphs import SPACED_GAP, Flow, Paragraph
from manuals.reading.spans import Look, Span

UNDERLINE = re.compile(r"\s*(?:={3,}|-{3,})\s*")
ITEM = re.compile(r"(\s*)(?:[-*•]|(\(?(?:\d{1,2}|[a-z])[.)]))\s+(.*)", re.S)
WRAPPED = 50  # characters: a shorter line was ended by its author, and not by the margin
TITLE_WORDS = 10


def text_flow(text: str) -> Flow:
    flow: Flow = []
    for passage in filter(str.strip, re.split(r"\n\s*\n|\f", text)):
        lines = passage.strip("\n").split("\n")
        if len(lines) > 1 and UNDERLINE.fullmatch(lines[1]) and not _has_columns(lines[0]):
            flow.append(Paragraph([Span(lines[0].strip(), Look(bold=True, size=12))], level=1 + ("-" in lines[1])))
            lines = lines[2:]
        if sum(map(_has_columns, lines)) > 1:
            table = "\n".join(lines)
            flow.append(Block("code", table, f"<pre>{escape(table, quote=False)}</pre>"))
        else:
            paragraphs = list(_unwrapped(lines))
            flow += (_paragraph(each, is_alone=len(paragraphs) == 1) for each in paragraphs)
    return flow


def _has_columns(line: str) -> bool:
    number, title = split_number(line.strip())
    rest = title if number and title[:1].isalpha() else line.strip()
    return "\t" in rest or "|" in rest or bool(SPACED_GAP.search(rest))


def _unwrapped(lines: list[str]) -> Iterator[str]:
    start = 0
    for end, line in enumerate(lines, 1):
        following = "".join(lines[end : end + 1])
        starts_anew = ITEM.match(following) or (line.rstrip().endswith(".") and split_number(following)[0])
        if not following or len(line) < WRAPPED or starts_anew:
            yield " ".join(lines[start:end])
            start = end


def _paragraph(line: str, is_alone: bool) -> Paragraph:
    """Capitals are the bold of plain text, and so is a numbered title on a line of its own."""
    text = " ".join(line.split())
    number, title = split_number(text)
    is_title = len(text.split()) <= TITLE_WORDS and (
        text.isupper() or bool(is_alone and number and title[:1].isupper())
    )
    look = Look(bold=is_title and not text.endswith("."), size=12)
    if not look.bold and (item := ITEM.match(line)):
        return Paragraph([Span(" ".join(item[3].split()), look)], marker=item[2] or BULLET, indent=len(item[1]))
    return Paragraph([Span(text, look)])
