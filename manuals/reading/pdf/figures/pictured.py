"""The words in raster figures. Most are left to a later job, so that they do not hold up the import."""

from contextlib import closing
from itertools import groupby

import pypdfium2
from PIL import Image

from manuals.reading.pdf import ocr
from manuals.reading.pdf.cropping import draw
from manuals.reading.pdf.crops import Crop
from manuals.reading.pdf.figures.boxes import area
from manuals.reading.pdf.figures.model import Figure
from manuals.reading.pdf.model import Page, box_around

MOST_GLANCES = 12  # for each file: a picture has to be decoded to see whether it is text
MOST_READ = 5  # for each file, at half a second or more each
MOST_AREA = 300_000  # square points, or one page of text: once this much is read, the rest can wait
NARROWEST = 190  # points: a column of text is wider, and a logo on a cover is not
PAPER = 200  # of 255: anything lighter is background
PAPER_SHARE = 0.7
LINE_HEIGHTS = range(4, 30)  # in points
INKED_ROW = 8  # of 255: how much darker a row through letters is than the emptiest, which may cross a table's rules


def read_pasted_text(figures: list[tuple[Page, Figure]]) -> None:
    """A picture of a paragraph or a table has no caption, and is part of the text: it is read at once."""
    waiting = [(page, figure) for page, figure in figures if _may_be_text(figure)]
    if not waiting or not ocr.is_installed():
        return
    read: list[float] = []
    with closing(pypdfium2.PdfDocument(waiting[0][1].file)) as pdf:
        for page, figure in waiting[:MOST_GLANCES]:
            box = page.sheet.displayed(box_around([figure]), figure.angle)
            if len(read) == MOST_READ or sum(read) > MOST_AREA:
                break
            if _looks_like_text(draw(pdf, Crop.around(page.number, box), scale=1).convert("L")):
                figure.recognised = ocr.read_picture(pdf, page.number, box)
                read.append(area(box))


def _may_be_text(figure: Figure) -> bool:
    is_bare = type(figure) is Figure and not figure.caption
    return is_bare and figure.file is not None and figure.right - figure.left > NARROWEST


def _looks_like_text(image: Image.Image) -> bool:
    """Whether it is mostly paper, with its ink in bands as high as lines of type. A pixel is a point."""
    ink = image.point(lambda shade: 255 * (shade < PAPER))
    rows = ink.resize((1, ink.height), Image.Resampling.BOX).tobytes()
    if sum(rows) > (1 - PAPER_SHARE) * 255 * len(rows):
        return False
    emptiest = sorted(rows)[len(rows) // 10]
    bands = [len(list(band)) for inked, band in groupby(rows, lambda row: row > emptiest + INKED_ROW) if inked]
    return sum(band for band in bands if band in LINE_HEIGHTS) > max(0.7 * sum(bands), 0.1 * len(rows))
