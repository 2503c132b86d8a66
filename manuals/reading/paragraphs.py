"""Paragraphs as a word processor or a web page has them -> blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from itertools import groupby
from typing import Literal

from manuals.reading.blocks import Block
from manuals.reading.grids import Cell, table_block
from manuals.reading.lists import BULLET, Item, list_block
from manuals.reading.spans import Look, Span, after, inline_html, plain_text, split_at_tabs

Role = Literal["", "title", "caption", "quote", "equation", "contents"]

# "Table 3-1. Runoff" and "Figure 2 Inlet", but not "Table 3-1 lists the values".
CAPTION = re.compile(
    r"(?i:figure|fig\.|table|exhibit|chart|photo)\s+(?:[A-Z]|[IVX]+)?[-.]?\d[\w.\-–‑]*(?:\s*[:–—-]|\s+[A-Z(]|$)"
)
TYPED_MARKER = re.compile(r"\s*(?:[•·▪■◦●➢]\s*|[-–*o]\t\s*|(\(?(?:\d{1,2}|[A-Za-z]|[ivx]{2,4})[.)]) *\t\s*)(?=\S)")
SPACED_GAP = re.compile(r"(?:[^\s.:?!]|\d\.) {3,}(?=\S)")
TYPEWRITTEN_SHARE = 0.8  # even a programmer's manual has more prose than the rest
LAYOUT_COLUMNS = 2  # a table that is no wider and holds headings lays out a page: its cells are not data
TABBED_ROWS = 3  # fewer lines with the same tabs may be chance


@dataclass(slots=True)
class Paragraph:
    spans: list[Span]
    page: int | None = None
    role: Role = ""
    level: int = 0  # of a heading, from 1
    marker: str = ""  # an automatic number or BULLET
    number: str = ""  # of a heading
    indent: float = 0
    centred: bool = False
    lead_level: int = 0  # of a heading style that only its first words have
    runs_in: bool = False  # a heading that was the start of its first paragraph
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.text = plain_text(self.spans).strip()

    @property
    def looks(self) -> list[Look]:
        """Those of its words. Spaces and punctuation are often formatted differently, unseen."""
        return [span.look for span in self.spans if not span.html and any(map(str.isalnum, span.text))]

    @property
    def size(self) -> float:
        return max((look.size for look in self.looks), default=0)

    @property
    def is_bold(self) -> bool:
        return {look.bold for look in self.looks} == {True}

    @property
    def is_code(self) -> bool:
        shown = (span for span in self.spans if span.html or span.text.strip())
        return {span.look.monospaced and not span.html for span in shown} == {True}

    @property
    def is_preformatted(self) -> bool:
        """Code, or columns that were lined up with the space bar."""
        is_spaced = "   " in self.text and len(SPACED_GAP.findall(self.text)) > 1
        return (is_spaced or self.is_code) and not any(
            span.html or span.link or span.look.struck for span in self.spans
        )


# Tables, text boxes and notes are blocks already.
Flow = list[Paragraph | Block]


def clear_typewriter_font(flow: Flow) -> None:
    """In specifications that are set in a typewriter font throughout, that font does not mean code."""
    paragraphs = [member for member in flow if isinstance(member, Paragraph)]
    typed = sum(len(paragraph.text) for paragraph in paragraphs if paragraph.is_code)
    if typed > TYPEWRITTEN_SHARE * sum(len(paragraph.text) for paragraph in paragraphs):
        for span in (span for paragraph in paragraphs for span in paragraph.spans):
            span.look = span.look._replace(monospaced=False)


def make_blocks(flow: Flow) -> list[Block]:
    blocks: list[Block] = []
    for shape, group in groupby(map(_with_typed_marker, _notes_last(flow)), _shape):
        members = list(group)
        paragraphs = [member for member in members if isinstance(member, Paragraph)]
        if shape == "list":
            items = [Item(item.marker, item.text, inline_html(item.spans), item.indent) for item in paragraphs]
            blocks.append(list_block(items, paragraphs[0].page))
        elif shape == "code":
            blocks.append(_code_block(paragraphs))
        elif shape == "tabbed":
            blocks += _tabbed_blocks(paragraphs)
        elif shape == "aside":
            blocks.append(_one_aside([member for member in members if isinstance(member, Block)]))
        elif shape == "heading":
            blocks += (block for heading in paragraphs for block in (_block(heading), *_pictures_in(heading)))
        else:
            blocks += (_block(member) if isinstance(member, Paragraph) else member for member in members)
    return blocks


def body_blocks(flow: Flow) -> list[Block]:
    """For a cell, a note or a box, where no section can start."""
    return make_blocks(
        [replace(each, level=0) if isinstance(each, Paragraph) and each.level else each for each in flow]
    )


def contents_of(flow: Sequence[Paragraph | Block]) -> tuple[str, str]:
    """The text and the HTML of what goes inside another block."""
    blocks = body_blocks(list(flow))
    return "\n".join(block.text for block in blocks if block.text), "".join(block.html for block in blocks)


def cell_contents(flow: Flow) -> tuple[str, str]:
    text, html = contents_of(flow)
    is_one_paragraph = len(flow) == 1 and isinstance(flow[0], Paragraph) and html.startswith("<p>")
    return text, html.removeprefix("<p>").removesuffix("</p>") if is_one_paragraph else html


def aside_block(flow: Sequence[Paragraph | Block]) -> Block:
    text, html = contents_of(flow)
    return Block("aside", text, f"<aside>{html}</aside>", flow[0].page)


def is_layout(rows: list[list[Flow]]) -> bool:
    """Whether a table is one row or one column with headings in it, as in a banner or a boxed section."""
    columns = max(map(len, rows))
    members = (member for row in rows for flow in row for member in flow)
    is_line = columns == 1 or (len(rows) == 1 and columns <= LAYOUT_COLUMNS)
    return is_line and any(isinstance(member, Paragraph) and member.level for member in members)


def is_all_bold(row: list[Flow]) -> bool:
    members = [member for flow in row for member in flow]
    return bool(members) and all(isinstance(member, Paragraph) and member.is_bold for member in members)


def _notes_last(flow: Flow) -> Iterator[Paragraph | Block]:
    """Notes wait for the end of their section, so that they do not break up its lists."""
    notes: Flow = []
    for member in flow:
        if isinstance(member, Block) and member.kind == "footnote":
            notes.append(member)
            continue
        if isinstance(member, Paragraph) and member.level:
            yield from notes
            notes = []
        yield member
    yield from notes


def _with_typed_marker(member: Paragraph | Block) -> Paragraph | Block:
    if isinstance(member, Block) or member.marker or member.level or member.role or member.is_code:
        return member
    typed = TYPED_MARKER.match("".join(span.text for span in member.spans))
    if not typed or "\t" in typed.string[typed.end() :].rstrip():
        return member
    return replace(member, spans=after(member.spans, typed.end()), marker=typed[1] or BULLET)


def _shape(member: Paragraph | Block) -> str:
    if isinstance(member, Block):
        return "aside" if member.kind == "aside" else ""
    if member.level:
        return "heading"
    if member.role in ("caption", "equation") or CAPTION.match(f"{member.marker} {member.text}".lstrip()):
        return ""
    if member.marker:
        return "list"
    if member.is_preformatted:
        return "code"
    return "tabbed" if "\t" in member.text and "\n" not in member.text else ""


def _block(paragraph: Paragraph) -> Block:
    text, page = paragraph.text, paragraph.page
    if paragraph.level:
        return Block("heading", " ".join(text.split()), page=page, level=paragraph.level, number=paragraph.number)
    html = inline_html(paragraph.spans)
    if paragraph.marker:
        text, html = f"{paragraph.marker} {text}", f"{escape(paragraph.marker)} {html}"
    if not text and "<img" in html:
        return Block("figure", "", f"<figure>{html}</figure>", page)
    if paragraph.role == "equation":
        return Block("equation", text, f'<p class="equation">{html}</p>', page)
    if paragraph.role == "caption" or CAPTION.match(text):
        return Block("caption", text, f'<p class="caption">{html}</p>', page)
    if paragraph.role == "quote":
        return Block("paragraph", text, f"<blockquote><p>{html}</p></blockquote>", page)
    return Block("paragraph", text, f"<p>{html}</p>", page)


def _pictures_in(heading: Paragraph) -> list[Block]:
    """A heading has no HTML, so a picture that is anchored in it goes below."""
    html = "".join(span.html for span in heading.spans if not span.text)
    return [Block("figure", "", f"<figure>{html}</figure>", heading.page)] if html else []


def _one_aside(asides: list[Block]) -> Block:
    """The labels of a diagram are a text box each."""
    html = "".join(aside.html.removeprefix("<aside>").removesuffix("</aside>") for aside in asides)
    return Block("aside", "\n".join(aside.text for aside in asides), f"<aside>{html}</aside>", asides[0].page)


def _code_block(lines: list[Paragraph]) -> Block:
    text = "\n".join(plain_text(line.spans).rstrip() for line in lines).lstrip("\n")
    return Block("code", text, f"<pre>{escape(text, quote=False)}</pre>", lines[0].page)


def _tabbed_blocks(paragraphs: list[Paragraph]) -> Iterator[Block]:
    """Columns that were lined up with the tab key. Two tabs are an empty cell or just a wide gap."""
    rows = [
        (each, [(plain_text(spans), inline_html(spans)) for spans in split_at_tabs(each.spans)]) for each in paragraphs
    ]
    columns = max(sum(bool(html) for _, html in row) for _, row in rows)
    one_tab_a_column = not any(html for _, row in rows for _, html in row[columns:])
    if not one_tab_a_column:
        rows = [(each, [cell for cell in row if cell[1]]) for each, row in rows]
    # With gaps of any width, only a row that fills every column says where its values belong.
    for is_placed, group in groupby(rows, lambda row: one_tab_a_column or len(row[1]) == columns):
        alike = list(group)
        if is_placed and columns > 1 and len(alike) >= TABBED_ROWS:
            cells = [[Cell(*cell, column) for column, cell in enumerate(row[:columns])] for _, row in alike]
            first, second = alike[0][0], alike[1][0]
            yield table_block(cells, int(first.is_bold and not second.is_bold), first.page)
        else:
            yield from (_block(paragraph) for paragraph, _ in alike)
