"""What is on a page besides text: pictures from PDFium, which knows how they are clipped, and pdf-oxide's paths."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from manuals.reading.blocks import Box
from manuals.reading.pdf.drawings import STRAIGHT, WHITE
from manuals.reading.pdf.figures.boxes import area, common, height, holds, union, width
from manuals.reading.pdf.model import Sheet

DEEPEST_FORM = 8
TILE = 12  # points. Hatching comes as thousands of pictures this small, of which only the place matters.
SPECK = 2  # points: word processors draw each corner of each cell as a path of its own
LONGEST_CLIP = 12  # segments: a picture is cropped by a rectangle, perhaps with round corners
PALE, GREY = 0.45, 0.05  # a watermark's least brightness, and how far its red, green and blue differ
MOST_LETTERS = 40
OFF_CENTRE = 0.04  # of the page
BOX_STEPS = 12  # enough for a rectangle with round corners


class Picture(NamedTuple):
    box: Box
    length: int  # of its data, which tells one picture from another of the same size


@dataclass(slots=True)
class Marks:
    pictures: list[Picture]
    shapes: list[Box] = field(default_factory=list)  # curved or slanting, as only drawings are
    plain: list[Box] = field(default_factory=list)  # lines and boxes, which tables and panels have too


def read_marks(page: Any, paths: list[dict[str, Any]], sheet: Sheet, angle: int) -> Marks:
    marks = Marks(read_pictures(page, sheet, angle))
    cos, sin, dx, dy = sheet.turn(angle)
    paper = (0, 0, *sheet.size(angle))
    pale: list[Box] = []
    for path in paths:
        x, y, across, up = path["bbox"]
        if across < SPECK and up < SPECK:
            continue
        fill = path["fill_color"]
        if path["stroke_color"] is None and fill is not None and min(fill) > WHITE:
            continue
        left, top = x * cos + y * sin - dx, x * sin - y * cos - dy
        right, bottom = left + across * cos + up * sin, top + across * sin - up * cos
        if left > right:
            left, right = right, left
        if top > bottom:
            top, bottom = bottom, top
        box = (left, top, right, bottom)
        if holds(paper, box):
            is_shape = across > STRAIGHT and up > STRAIGHT and _is_shape(path["operations"], across, up)
            (marks.shapes if is_shape else marks.plain).append(box)
            if is_shape and fill is not None and min(fill) > PALE and max(fill) - min(fill) < GREY:
                pale.append(box)
    if 0 < len(pale) <= MOST_LETTERS and _is_centred(union(pale), paper):
        marks.shapes = [box for box in marks.shapes if box not in pale]
    return marks


def _is_centred(box: Box, paper: Box) -> bool:
    """As a watermark is, which word processors draw as the pale outlines of its letters."""
    off_centre = max(abs(box[0] + box[2] - paper[2]) / paper[2], abs(box[1] + box[3] - paper[3]) / paper[3]) / 2
    return off_centre < OFF_CENTRE and width(box) > paper[2] / 3


def _is_shape(steps: list[dict[str, Any]], across: float, up: float) -> bool:
    x = y = 0.0
    for step in steps:
        if step["op"] in ("rectangle", "close_path"):
            continue
        to_x, to_y = (step["x"], step["y"]) if "x" in step else (step["x3"], step["y3"])
        if step["op"] != "move_to" and abs(to_x - x) > STRAIGHT and abs(to_y - y) > STRAIGHT:
            corner = step["op"] == "curve_to" and len(steps) <= BOX_STEPS and abs(to_x - x) < max(across, up) / 6
            if not corner or abs(abs(to_x - x) - abs(to_y - y)) > STRAIGHT:
                return True
        x, y = to_x, to_y
    return False


def read_pictures(page: Any, sheet: Sheet, angle: int) -> list[Picture]:
    """`page` is a pypdfium2 page."""
    found = list(_pictures(page.raw, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject, 0))
    cos, sin, dx, dy = sheet.turn(angle) if found else (0, 0, 0, 0)
    paper = (sheet.left, sheet.bottom, sheet.right, sheet.top)
    pictures = []
    for box, length in found:
        x0, y0, x1, y1 = box if holds(paper, box, 0) else common(box, paper)
        if x0 < x1 and y0 < y1:
            left, right = x0 * cos + y0 * sin - dx, x1 * cos + y1 * sin - dx
            top, bottom = x0 * sin - y0 * cos - dy, x1 * sin - y1 * cos - dy
            pictures.append(Picture((min(left, right), min(top, bottom), max(left, right), max(top, bottom)), length))
    return pictures


def read_type_boxes(page: Any, sheet: Sheet, angle: int) -> list[Box]:
    boxes = (part.get_bounds() for part in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT], max_depth=1))
    return [sheet.place([box[:2], box[2:]], angle) for box in boxes]


def _pictures(parent: Any, count: Any, child: Any, depth: int) -> Iterator[Picture]:
    """In the coordinates of the parent, which is a page or a form."""
    sides = [ctypes.c_float() for _ in range(4)]
    for index in range(count(parent)):
        part = child(parent, index)
        kind = pdfium.FPDFPageObj_GetType(part)
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE and pdfium.FPDFPageObj_GetBounds(part, *sides):
            box = (sides[0].value, sides[1].value, sides[2].value, sides[3].value)
            if width(box) < TILE or height(box) < TILE:
                yield Picture(box, 0)
            else:
                yield Picture(_clipped(part, box), pdfium.FPDFImageObj_GetImageDataRaw(part, None, 0))
        elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth < DEEPEST_FORM:
            matrix = pdfium.FS_MATRIX()
            pdfium.FPDFPageObj_GetMatrix(part, matrix)
            place = pypdfium2.PdfMatrix.from_raw(matrix).on_rect
            for box, length in _pictures(
                part, pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject, depth + 1
            ):
                if area(box):
                    yield Picture(_clipped(part, place(*box)), length)


def _clipped(part: Any, box: Box) -> Box:
    """Word processors crop a picture by hiding its edges, which may lie under the text."""
    clip = pdfium.FPDFPageObj_GetClipPath(part)
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(pdfium.FPDFClipPath_CountPaths(clip)):
        count = pdfium.FPDFClipPath_CountPathSegments(clip, path)
        if 0 < count <= LONGEST_CLIP:
            points = []
            for index in range(count):
                pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
                points.append((x.value, y.value, x.value, y.value))
            box = common(box, union(points))
    return box
