"""Where figures and equations are found, as the reader goes from single pages to the whole flow."""

from typing import Any

from manuals.reading.pdf.drawings import Drawing
from manuals.reading.pdf.figures.boxes import area, common, gap, holds
from manuals.reading.pdf.figures.equations import HINT, find_equations, mark_equations
from manuals.reading.pdf.figures.finding import Finder
from manuals.reading.pdf.figures.marks import Marks, read_marks, read_type_boxes
from manuals.reading.pdf.figures.model import Figure
from manuals.reading.pdf.figures.mute_equations import find_mute_equations
from manuals.reading.pdf.figures.phrases import FIGURE_WORD, Phrase, find_phrases
from manuals.reading.pdf.figures.pictured import read_pasted_text
from manuals.reading.pdf.figures.survey import LEAST_SHAPES, TOUCHING, Survey
from manuals.reading.pdf.model import Flow, Page, Style, Word, box_around
from manuals.reading.pdf.source import Source
from manuals.reading.pdf.tables.model import Table

LEAST_PICTURED = 1500  # square points of pixels: room for a few words


Found = list[tuple[Figure, list[Phrase]]]  # each with the phrases that it takes out of the running text


def figures_on_page(source: Source, page: Page, drawing: Drawing, words: dict[int, list[Word]]) -> None:
    """Add regions to the page, and take their words, at any angle, out of `words`. Ruled tables are there already."""
    drawn = source.page(page.number - 1)
    marks = read_marks(drawn, drawing.paths, page.sheet, page.angle)
    if page.scan == "read":
        marks.pictures = []
    text = " ".join([word.text for turned in words.values() for word in turned])
    captioned = (marks.plain or page.scan) and FIGURE_WORD.search(text)
    has_figures = marks.pictures or marks.shapes or captioned or _has_loose_boxes(marks, page)
    has_equations = HINT.search(text)
    if not has_figures and not has_equations:
        return
    phrases = find_phrases(page, words)
    found: Found = Finder(Survey(page, marks, phrases)).find() if has_figures else []
    if has_equations:
        found += find_equations(_left_over(phrases, found, page), marks, drawing.rules)
        found = _with_mute_equations(found, _left_over(phrases, found, page), marks, page, drawn)
    for figure, _ in found:
        box = box_around([figure])
        pixels = sum(area(picture.box) for picture in marks.pictures if picture.length and holds(box, picture.box))
        figure.file = source.path if pixels > LEAST_PICTURED else None
        _absorb_grids(figure, page)
        page.regions.append(figure)
    if gone := {id(word) for _, taken in found for phrase in taken for word in phrase.words}:
        for angle, turned in words.items():
            words[angle] = [word for word in turned if id(word) not in gone]


def _has_loose_boxes(marks: Marks, page: Page) -> bool:
    """Outside any table, as a bar chart or a flow chart has."""
    boxes = [box for box in marks.plain if box[3] - box[1] > TOUCHING and box[2] - box[0] > TOUCHING]
    for table in (box_around([region]) for region in page.regions):
        boxes = [box for box in boxes if gap(table, box) > TOUCHING]
    return len(boxes) >= LEAST_SHAPES and len({round(box[0]) for box in boxes}) > 1


def _absorb_grids(figure: Figure, page: Page) -> None:
    """The grid of a chart and the bars of a fraction may have been taken for tables."""
    box = box_around([figure])
    for table in [region for region in page.regions if isinstance(region, Table)]:
        grid = box_around([table])
        if area(common(grid, box)) > area(grid) / 2:
            page.regions = [region for region in page.regions if region is not table]
            figure.lines += table.lines
            figure.left, figure.top, figure.right, figure.bottom = box_around([figure, table])


def _left_over(phrases: list[Phrase], found: Found, page: Page) -> list[Phrase]:
    taken = {phrase for _, phrases in found for phrase in phrases}
    return [phrase for phrase in phrases if phrase.angle == page.angle and phrase not in taken]


def _with_mute_equations(found: Found, phrases: list[Phrase], marks: Marks, page: Page, drawn: Any) -> Found:
    """A bare picture that turns out to have an equation's number is one."""
    settled = [figure for figure, taken in found if taken]
    regions = [box_around([region]) for region in page.regions + settled]
    mute = find_mute_equations(phrases, marks, regions, lambda: read_type_boxes(drawn, page.sheet, page.angle))
    boxes = [box_around([equation]) for equation, _ in mute]
    return [*(pair for pair in found if pair[1] or not any(holds(box, box_around(pair[:1])) for box in boxes)), *mute]


def figures_in_pages(pages: list[Page], body: Style) -> None:
    """After running heads and printed contents have gone."""
    read_pasted_text([(page, region) for page in pages for region in page.regions if isinstance(region, Figure)])


def figures_in_flow(flow: Flow) -> Flow:
    return mark_equations(flow)
