"""Figures and equations -> blocks."""

from manuals.reading.blocks import Block, Box
from manuals.reading.pdf.crops import crop_html
from manuals.reading.pdf.figures.model import Equation, Figure
from manuals.reading.pdf.markup import Spelling, as_html, as_text
from manuals.reading.pdf.model import Page, Passage, box_around


def figure_blocks(figure: Figure, page: Page, spelling: Spelling) -> list[Block]:
    box = page.sheet.displayed(box_around([figure]), figure.angle)
    turn = round((figure.upright - page.sheet.rotation) / 90) * 90
    text = "\n".join(filter(None, [*(as_text(line.runs) for line in figure.lines), figure.recognised]))
    pictured = None if figure.file and figure.recognised is None else ""
    if isinstance(figure, Equation):
        html = f'<p class="equation">{crop_html(page.number, box, f"Equation: {text}", turn)}</p>'
        return [Block("equation", text, html, page.number, box=box, pictured=pictured)]
    caption = _caption(figure, page, spelling) if figure.caption else None
    description = caption.text if caption else text or f"Picture on page {page.label or page.number}"
    block = Block("figure", text, f"<figure>{crop_html(page.number, box, description, turn)}</figure>", page.number)
    block.box, block.pictured = box, pictured
    if not caption:
        return [block]
    return [caption, block] if figure.caption_above else [block, caption]


def _caption(figure: Figure, page: Page, spelling: Spelling) -> Block:
    runs = spelling.unwrap(figure.caption)
    box = page.sheet.displayed(box_around(figure.caption), figure.caption[0].angle)
    return Block("caption", as_text(runs), f'<p class="caption">{as_html(runs)}</p>', page.number, box=box)


def equation_block(passage: Passage, box: Box) -> Block:
    text = "\n".join(as_text(line.runs) for line in passage.lines)
    html = "<br>".join(as_html(line.runs) for line in passage.lines)
    return Block("equation", text, f'<p class="equation">{html}</p>', passage.page.number, box=box)
