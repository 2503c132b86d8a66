"""Passages and regions -> blocks."""

import math
from dataclasses import dataclass
from html import escape
from itertools import groupby

from manuals.reading.blocks import Block, Box, Kind
from manuals.reading.lists import BULLET, Item, list_block
from manuals.reading.pdf.figures.model import Figure
from manuals.reading.pdf.figures.rendering import equation_block, figure_blocks
from manuals.reading.pdf.lines import join_across, rows_of
from manuals.reading.pdf.markup import Spelling, as_html, as_text, without_start
from manuals.reading.pdf.model import Flow, Inset, Page, Passage, Sidebar, Style, box_around
from manuals.reading.pdf.paragraphs import BARE_NUMBER, MARKER, split_column
from manuals.reading.pdf.tables.model import Table
from manuals.reading.pdf.tables.rendering import table_blocks

NESTING = 6  # points by which a nested list is indented, at least
NEXT_COLUMN = 72  # points: further than any indent
MONO_WIDTH = 0.6  # of the type size


@dataclass(slots=True)
class Renderer:
    spelling: Spelling
    body: Style

    def blocks(self, flow: Flow) -> list[Block]:
        blocks = []
        for role, group in groupby(flow, lambda part: part.role if isinstance(part, Passage) else "inset"):
            parts = list(group)
            passages = [part for part in parts if isinstance(part, Passage)]
            if role == "item":
                blocks.append(_placed("list", *self._list(passages), passages))
            elif role == "code":
                blocks.append(_placed("code", *_code(passages), passages))
            else:
                for part in parts:
                    blocks += [self._passage(part)] if isinstance(part, Passage) else self._inset(part)
        return blocks

    def _passage(self, passage: Passage) -> Block:
        if passage.role == "heading":
            box = _box([passage])
            return Block("heading", passage.title, "", passage.page.number, passage.level, passage.number, box)
        if passage.role == "equation":
            return equation_block(passage, _box([passage]))
        text, html = self._words(passage)
        if passage.role in ("caption", "footnote"):
            return _placed(passage.role, text, f'<p class="{passage.role}">{html}</p>', [passage])
        return _placed("paragraph", text, f"<p>{html}</p>", [passage])

    def _words(self, passage: Passage, skip: int = 0) -> tuple[str, str]:
        runs = without_start(self.spelling.unwrap(passage.lines + passage.continuation), skip)
        return as_text(runs), as_html(runs, code=not self.body.mono)

    def _list(self, passages: list[Passage]) -> tuple[str, str]:
        """Numbered items keep their printed markers, since the text refers to them."""
        items = []
        for passage, indent in zip(passages, _indents(passages), strict=True):
            marker, length = _marker(passage.lines[0].text, alone=len(passages) == 1)
            items.append(Item(marker, *self._words(passage, length), indent))
        block = list_block(items)
        return block.text, block.html

    def _inset(self, inset: Inset) -> list[Block]:
        region, page = inset.region, inset.page
        if isinstance(region, Table):
            return table_blocks(region, page, self.spelling, self.body)
        if isinstance(region, Figure):
            return figure_blocks(region, page, self.spelling)
        assert isinstance(region, Sidebar)
        box = page.sheet.displayed(box_around([region]), region.angle)
        return [Block("aside", *self._sidebar(region, page), page.number, box=box)]

    def _sidebar(self, sidebar: Sidebar, page: Page) -> tuple[str, str]:
        flow = split_column([join_across(row, " ") for row in rows_of(sidebar.lines)], page, {})
        for part in flow:
            if isinstance(part, Passage) and MARKER.match(part.text):
                part.role = "item"
        blocks = self.blocks(flow)
        html = "".join(block.html for block in blocks)
        return "\n".join(block.text.rstrip() for block in blocks), f"<aside>{html}</aside>"


def _marker(line: str, alone: bool) -> tuple[str, int]:
    """An item's marker, and how many characters it takes up. A lone starred note keeps its star."""
    if match := MARKER.match(line):
        return match[3] or ("*" if alone and match[2] == "*" else BULLET), match.end()
    return (match[1], match.end()) if (match := BARE_NUMBER.match(line)) else (BULLET, 0)


def _indents(items: list[Passage]) -> list[float]:
    """The same number for the items of one level, in whichever column they stand."""
    indents: list[float] = []
    levels: set[float] = set()
    shift = 0.0
    for item in items:
        left = item.lines[0].left + shift
        if indents and item.space_above == math.inf and abs(left - indents[-1]) > NEXT_COLUMN:
            shift, left = shift + indents[-1] - left, indents[-1]
        indents.append(min((level for level in levels if abs(level - left) <= NESTING), default=left))
        levels.add(indents[-1])
    return indents


def _code(passages: list[Passage]) -> tuple[str, str]:
    lines = [line for passage in passages for line in passage.lines]
    left = min(line.left for line in lines)
    text = "\n".join(" " * round((line.left - left) / (MONO_WIDTH * line.style.size)) + line.text for line in lines)
    return text, f"<pre>{escape(text, quote=False)}</pre>"


def _placed(kind: Kind, text: str, html: str, passages: list[Passage]) -> Block:
    return Block(kind, text, html, passages[0].page.number, box=_box(passages))


def _box(passages: list[Passage]) -> Box:
    """Around as much of them as is on the first one's page."""
    page, angle = passages[0].page, passages[0].lines[0].angle
    lines = [line for passage in passages if passage.page is page for line in passage.lines if line.angle == angle]
    return page.sheet.displayed(box_around(lines), angle)
