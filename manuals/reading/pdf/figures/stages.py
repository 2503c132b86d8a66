"""Where figures and equations are found, as the reader goes from single pages to the whole flow."""

from manuals.reading.pdf.drawings import Drawing
from manuals.reading.pdf.figures.boxes import area, holds
from manuals.reading.pdf.figures.equations import SIGN, find_equations, mark_equations
from manuals.reading.pdf.figures.finding import Finder
from manuals.reading.pdf.figures.marks import read_marks
from manuals.reading.pdf.figures.model import Figure
from manuals.reading.pdf.figures.phrases import FIGURE_WORD, Phrase, find_phrases
from manuals.reading.pdf.figures.pictured import read_pasted_text
from manuals.reading.pdf.model import Flow, Page, Style, Word, box_around
from manuals.reading.pdf.source import Source

LEAST_PICTURED = 1500  # square points of pixels: room for a few words


def figures_on_page(source: Source, page: Page, drawing: Drawing, words: dict[int, list[Word]]) -> None:
    """Add regions to the page, and take their words, at any angle, out of `words`. Ruled tables are there already."""
    marks = read_marks(source.page(page.number - 1), drawing.paths, page.sheet, page.angle)
    if page.scan == "read":
        marks.pictures = []
    text = " ".join([word.text for turned in words.values() for word in turned])
    has_figures = marks.pictures or marks.shapes or (marks.plain and FIGURE_WORD.search(text))
    has_equations = SIGN.search(text)
    if not has_figures and not has_equations:
        return
    phrases = find_phrases(page, words)
    found: list[tuple[Figure, list[Phrase]]] = Finder(page, marks, phrases).find() if has_figures else []
    for figure, _ in found:
        box = box_around([figure])
        if (
            sum(area(picture.box) for picture in marks.pictures if picture.length and holds(box, picture.box))
            > LEAST_PICTURED
        ):
            figure.file = source.path
    if has_equations:
        labels = {phrase for _, taken in found for phrase in taken}
        rest = [phrase for phrase in phrases if phrase.angle == page.angle and phrase not in labels]
        found += find_equations(rest, marks, page.angle)
    page.regions += [figure for figure, _ in found]
    if gone := {id(word) for _, taken in found for phrase in taken for word in phrase.words}:
        for angle, turned in words.items():
            words[angle] = [word for word in turned if id(word) not in gone]


def figures_in_pages(pages: list[Page], body: Style) -> None:
    """After running heads and printed contents have gone."""
    read_pasted_text([(page, region) for page in pages for region in page.regions if isinstance(region, Figure)])


def figures_in_flow(flow: Flow) -> Flow:
    return mark_equations(flow)
