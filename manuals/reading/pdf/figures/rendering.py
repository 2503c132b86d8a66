"""Figures and equations -> blocks."""

from manuals.reading.blocks import Block, Box
from manuals.reading.pdf.crops import crop_html
from manuals.reading.pdf.figures.model import Figure
from manuals.reading.pdf.markup import Spelling, as_html, as_text
from manuals.reading.pdf.model import Page, Passage, box_around


def figure_blocks(figure: Figure, page: Page, spelling: Spelling) -> list[Block]:
    box = page.sheet.displayed(box_around([figure]), figure.angle)
    text = "\n".join(as_text(line.runs) for line in figure.lines)
    return [Block("figure", text, f"<figure>{crop_html(page.number, box, text)}</figure>", page.number, box=box)]


def equation_block(passage: Passage, box: Box) -> Block:
    text = "\n".join(as_text(line.runs) for line in passage.lines)
    html = "<br>".join(as_html(line.runs) for line in passage.lines)
    return Block("equation", text, f'<p class="equation">{html}</p>', passage.page.number, box=box)
