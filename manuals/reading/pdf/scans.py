"""Pages that are pictures of text. Their words are recognised, and then treated like any others."""

import re
from itertools import pairwise
from statistics import median

from PIL import Image, ImageChops

from core.errors import Refusal
from manuals.reading.pdf import ocr
from manuals.reading.pdf.figures.boxes import area, clusters, gap
from manuals.reading.pdf.figures.marks import read_pictures
from manuals.reading.pdf.figures.model import Figure
from manuals.reading.pdf.figures.phrases import FIGURE_WORD, SCANNED, Phrase, find_phrases
from manuals.reading.pdf.figures.repeats import remove_ornaments
from manuals.reading.pdf.figures.survey import MARGIN
from manuals.reading.pdf.model import Page, Style, Word, named_pages
from manuals.reading.pdf.source import Source

MOST_STAMPED = 60  # words in a header and a footer that were added to a scan
SCAN_SHARE = 0.5  # of the page is covered by its picture
STAMPED_SCAN_SHARE = 0.8  # a smaller picture between a header and a footer was pasted in, and is a figure
LEAST_OUTLINES = 300  # paths on a page whose letters were turned into drawings
LEGIBLE_SHARE = 0.75  # of the characters are in confident words. A map or a photograph has fewer.
LETTERED_SHARE = 0.4  # of the ink is in words. A drawing with a few labels has less.
LEGIBLE_CHARACTERS = 600  # make a page of text, whatever else is on it
NOISE = 30  # confidence below which a whole line is specks or part of a drawing
LINE_HEIGHT = 0.93  # from descenders to ascenders, in units of the type size
SAME_SIZE = 0.17  # the measured heights of lines in one size differ by this much
BOLD = 1.22  # times the usual thickness of strokes
SPACE, WIDEST_SPACE = 0.3, 3.0  # of the type size
INK = 150  # of 255


def with_scanned_words(source: Source, page: Page, words: dict[int, list[Word]]) -> dict[int, list[Word]]:
    if sum(map(len, words.values())) > MOST_STAMPED:
        return words
    page.angle = page.sheet.rotation
    stamps = find_phrases(page, words)
    if not _is_scan(source, page, stamps):
        return words
    size = page.sheet.size(page.angle)
    try:
        image = ocr.picture_of(source.pdfium, page.number, (0, 0, *size))
        scale = image.width / size[0]
        for stamp in stamps:
            left, top, right, bottom = (round(side * scale) for side in stamp.box)
            image.paste(255, (left - 2, top - 2, right + 2, bottom + 2))
        reading = ocr.recognise(image)
    except ocr.RecognitionError:
        page.scan = "unread"
        return words
    if not _is_text(reading):
        return words
    page.scan = "read"
    angle = (page.angle + reading.turn) % 360
    found = words.get(angle, []) + _words(reading, scale)
    return words | {angle: sorted(found, key=lambda word: (word.baseline, word.left))}


def _is_scan(source: Source, page: Page, stamps: list[Phrase]) -> bool:
    """Real text may stand in the margins, or be stamped across in large type. More of it is a text layer or a title."""
    across, down = page.sheet.size(page.angle)
    middle = (MARGIN * across, MARGIN * down, (1 - MARGIN) * across, (1 - MARGIN) * down)
    if any(stamp.role == "caption" and FIGURE_WORD.match(stamp.text) for stamp in stamps):
        return False
    if any(gap(stamp.box, middle) < -stamp.style.size and stamp.angle % 90 == 0 for stamp in stamps):
        return False
    if _pictured_share(source, page.number - 1) > (STAMPED_SCAN_SHARE if stamps else SCAN_SHARE):
        return True
    return not stamps and len(source.paths(page.number - 1)) > LEAST_OUTLINES


def looks_scanned(source: Source, index: int) -> bool:
    """At a glance, without its words."""
    return _pictured_share(source, index) > SCAN_SHARE


def _pictured_share(source: Source, index: int) -> float:
    sheet = source.sheet(index)
    pictures = [picture.box for picture in read_pictures(source.page(index), sheet, sheet.rotation)]
    return sum(map(area, clusters(pictures, 1))) / (area((0, 0, *sheet.size(sheet.rotation))) or 1)


def _is_text(reading: ocr.Reading) -> bool:
    """If not, the page is shown as a figure."""
    if reading.confident >= LEGIBLE_CHARACTERS:
        return True
    words = [word for line in reading.lines for word in line.words]
    if not words or reading.confident < LEGIBLE_SHARE * sum(len(word.text) for word in words):
        return False
    ink = _ink(reading.image)
    return sum(ink.crop(word.box).histogram()[255] for word in words) > LETTERED_SHARE * ink.histogram()[255]


def _ink(image: Image.Image) -> Image.Image:
    return image.point(lambda shade: 255 * (shade < INK))


def _words(reading: ocr.Reading, scale: float) -> list[Word]:
    """`scale` is the pixels in a point. A sheet that lay askew is straightened, so that rows and margins line up."""
    lines = [line for line in reading.lines if max(word.confidence for word in line.words) > NOISE]
    skew = median(line.slope for line in lines for _ in line.words)
    usual_height = median(line.height for line in lines for _ in line.words)
    strokes = [_stroke(reading.image, line) for line in lines]
    usual_stroke = median(stroke for stroke, line in zip(strokes, lines, strict=True) for _ in line.words)
    words = []
    for line, stroke in zip(lines, strokes, strict=True):
        height = usual_height if abs(line.height / usual_height - 1) < SAME_SIZE else line.height
        bold = stroke > BOLD * usual_stroke * max(1, height / usual_height) ** 0.5
        style = Style(SCANNED, max(1, round(height / LINE_HEIGHT / scale)), bold, False, False, (0, 0, 0))
        left, right = line.words[0].box[0], line.words[-1].box[2]
        middle = line.baseline + line.slope * (right - left) / 2
        baseline = (middle - skew * ((left + right) - reading.image.width) / 2) / scale
        shift = skew * (middle - reading.image.height / 2)
        row = [
            Word(word.text, (word.box[0] + shift) / scale, (word.box[2] + shift) / scale, baseline, style, True)
            for word in line.words
            if not re.fullmatch(r"[|_]+", word.text)  # a table's rules
        ]
        words += _evenly_spaced(row)
    return words


def _evenly_spaced(row: list[Word]) -> list[Word]:
    """Narrow justified columns stretch their spaces until they look like the gaps between a table's cells."""
    for word, following in pairwise(row):
        size = word.style.size
        is_space = following.left - word.right < (1 if following.text[0].isdigit() else WIDEST_SPACE) * size
        if is_space:
            word.right = max(word.left, following.left - SPACE * size)
    return row


def _stroke(image: Image.Image, line: ocr.SeenLine) -> float:
    """The mean width of the line's strokes: its ink, over the number of places where ink begins."""
    tops, bottoms = zip(*(word.box[1::2] for word in line.words), strict=True)
    left, right = line.words[0].box[0], max(word.box[2] for word in line.words)
    ink = _ink(image.crop((left, min(tops), right, max(bottoms))))
    starts = ImageChops.subtract(ink, ImageChops.offset(ink, 1, 0))
    return ink.histogram()[255] / max(1, starts.histogram()[255])


def scan_warnings(pages: list[Page]) -> list[str]:
    """Logos are removed first, so that they count neither as content nor as unread pictures."""
    remove_ornaments(pages)
    installed = ocr.is_installed()
    if not any(page.lines or page.struck or not all(map(_is_wordless, page.regions)) for page in pages):
        if not installed:
            raise Refusal(f"This PDF has no text, and is probably a scan. {ocr.ADVICE}")
        if not any(page.regions for page in pages):
            raise Refusal("This PDF has no text, and none could be recognised in it. Check that it is the right file.")
    read = [page.number for page in pages if page.scan == "read"]
    unread = [page.number for page in pages if page.scan == "unread"]
    pictured = [page.number for page in pages if not page.scan and any(map(_has_pixels, page.regions))]
    empty = [page.number for page in pages if not (page.lines or page.regions or page.struck or page.scan)]
    advice = "Tesseract failed or took too long there." if installed else ocr.ADVICE
    warnings = [
        (read, "Text recognition (OCR) was used on {}. Check the numbers there against the original."),
        (unread, "The scanned text on {} could not be read. " + advice),
        ([] if installed else pictured, "Any text in the pictures on {} could not be read. " + advice),
        (empty, "There is no text on {}."),
    ]
    return [warning.format(named_pages(numbers)) for numbers, warning in warnings if numbers]


def _is_wordless(region: object) -> bool:
    return isinstance(region, Figure) and not region.lines and not region.caption


def _has_pixels(region: object) -> bool:
    return isinstance(region, Figure) and region.file is not None
