"""Passages and regions -> blocks."""

from dataclasses import dataclass
from html import escape
from itertools import groupby

from manuals.reading.blocks import Block, Box, Kind
from manuals.reading.pdf.figures.model import Figure
from manuals.reading.pdf.figures.rendering import equation_block, figure_blocks
from manuals.reading.pdf.lines import join_across, rows_of
from manuals.reading.pdf.markup import Spelling, as_html, as_text, without_start
from manuals.reading.pdf.model import Flow, Inset, Page, Passage, Sidebar, Style, box_around
from manuals.reading.pdf.paragraphs import MARKER, split_column
from manuals.reading.pdf.tables.model import Table
from manuals.reading.pdf.tables.rendering import table_blocks

NESTING = 6  # points by which a nested list is indented, at least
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

    def _list(self, items: list[Passage]) -> tuple[str, str]:
        """Numbered items keep their printed markers, since the text refers to them."""
        text, html = "", ""
        open_lists: list[tuple[float, bool]] = []  # the indent of each, and whether it is marked
        for item in items:
            match = MARKER.match(item.lines[0].text)
            marker, indent = (match[3] or "" if match else ""), item.lines[0].left
            if item.space_above == float("inf") and open_lists and abs(indent - open_lists[-1][0]) > 12 * NESTING:
                open_lists = [(indent - open_lists[-1][0] + left, marked) for left, marked in open_lists]  # next column
            while open_lists and (
                (len(open_lists) > 1 and indent < open_lists[-1][0] - NESTING)
                or (indent <= open_lists[-1][0] + NESTING and open_lists[-1][1] != bool(marker))
            ):
                html += "</li></ul>"
                open_lists.pop()
            if not open_lists or indent > open_lists[-1][0] + NESTING:
                html += '<ul class="marked">' if marker else "<ul>"
                open_lists.append((indent, bool(marker)))
            else:
                html += "</li>"
            words, marked_up = self._words(item, match.end() if match else 0)
            text += f"{marker} {words}".lstrip() + "\n"
            html += f'<li><span class="marker">{marker}</span> {marked_up}' if marker else f"<li>{marked_up}"
        return text, html + "</li></ul>" * len(open_lists)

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
