"""The work that needs only one page."""

from manuals.reading.blocks import Removal
from manuals.reading.pdf.deletions import find_struck
from manuals.reading.pdf.drawings import read_drawing
from manuals.reading.pdf.figures.stages import figures_on_page
from manuals.reading.pdf.lines import find_lines
from manuals.reading.pdf.model import Page, Word
from manuals.reading.pdf.scans import with_scanned_words
from manuals.reading.pdf.sidebars import find_sidebars
from manuals.reading.pdf.source import Content, Source
from manuals.reading.pdf.tables.stages import tables_after_figures, tables_before_figures
from manuals.reading.pdf.words import find_words


def read_page(source: Source, index: int) -> Page:
    content = source.content(index)
    sheet = content.sheet
    page = Page(index + 1, sheet, marks=content.marks)
    words = with_scanned_words(source, page, _shown_words(content, page))
    angle = page.angle = max(words, key=lambda angle: len(words[angle]), default=sheet.rotation)
    drawing = read_drawing(content.paths, sheet, angle)
    middle = sheet.size(angle)[1] / 2
    page.low_rules = [rule for rule in drawing.rules if rule[1] > middle]
    struck, upright = find_struck(drawing.rules, words.get(angle, []))
    page.struck = " ".join(word.text for word in struck)
    words[angle] = tables_before_figures(page, drawing, upright)
    figures_on_page(source, page, drawing, words)
    upright = tables_after_figures(page, drawing, words.pop(angle, []))
    sidebars, page.lines = find_sidebars(page, drawing, find_lines(upright, angle) if upright else [])
    page.regions += sidebars
    page.lines += [line for other, turned in words.items() if turned for line in find_lines(turned, other)]
    return page


def _shown_words(content: Content, page: Page) -> dict[int, list[Word]]:
    """The page is told of the words that cannot be seen on it."""
    words, outside = find_words(content.sheet, content.glyphs)
    covered = [word for alike in find_words(content.sheet, content.hidden)[0].values() for word in alike]
    for reason, unseen in (("outside the page", outside), ("hidden under a box", covered)):
        if unseen:
            page.removed.append(Removal(reason, " ".join(word.text for word in unseen), page.number))
    if content.damaged:
        page.warnings.append(
            f"Page {page.number} is damaged, and some of its text may be missing. Save or download the file again."
        )
    return words
