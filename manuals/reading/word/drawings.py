"""Pictures, charts and diagrams."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from html import escape

from docx.opc import part as opc

from manuals.reading.blocks import Block
from manuals.reading.grids import Cell, table_block
from manuals.reading.libreoffice import find_libreoffice
from manuals.reading.pictures import (
    LINKED,
    MISSING_PICTURE,
    UNCROPPED,
    UNREADABLE,
    Crop,
    add_picture,
    draw_metafiles,
    is_metafile,
    picture_html,
)
from manuals.reading.spans import Span
from manuals.reading.word.markup import DGM, WP, A, C, Element, R, V, W, child, integer, points, words
from manuals.reading.word.package import Part, related

TEXT_BOX = W + "txbxContent"
PICTURES = (A + "blip", V + "imagedata")
CHART, DIAGRAM, WORD_ART = C + "chart", DGM + "relIds", V + "textpath"
EMU_PER_PIXEL = 9525
PIXELS_PER_POINT = 4 / 3
WHOLE = 100_000  # a crop is given in thousandths of a percent


def drawn_things(drawing: Element) -> Iterator[Element]:
    """What a drawing holds, but not what its text boxes hold."""
    for element in drawing:
        if element.tag in (TEXT_BOX, CHART, DIAGRAM, WORD_ART, *PICTURES):
            yield element
        else:
            yield from drawn_things(element)


class Drawings:
    def __init__(self, parts: list[Part], problems: Counter[str]) -> None:
        self._parts = parts
        self._names: dict[tuple[opc.Part | None, Crop], str | None] = {}
        self.pictures: dict[str, bytes] = {}
        self._problems = problems

    def picture(self, element: Element, part: Part) -> Span:
        identifier = element.get(R + "embed") or element.get(R + "id") or element.get(R + "link")
        if not identifier:
            return Span("")
        key = (part.target(identifier), _crop(element))
        if key not in self._names:
            self._names[key] = self._store(*key)
        name = self._names[key]
        return (
            Span("", html=picture_html(name, *_description_and_width(element)))
            if name
            else Span("", html=MISSING_PICTURE)
        )

    def _store(self, target: opc.Part | None, crop: Crop) -> str | None:
        content = target.blob if target else b""
        if target is None:
            problem = LINKED
        elif is_metafile(content) and not find_libreoffice():
            problem = "Install LibreOffice and import the file again to show its EMF and WMF pictures"
        else:
            if is_metafile(content):
                content, crop = self._metafiles.get(target) or b"", UNCROPPED  # it is drawn without its margins
            if name := add_picture(self.pictures, content, crop):
                return name
            problem = UNREADABLE
        self._problems[problem] += 1
        return None

    @cached_property
    def _metafiles(self) -> dict[opc.Part, bytes | None]:
        images = (image for part in self._parts for image in related(part.relationships, "image"))
        found = {image: image.blob for image in images if is_metafile(image.blob)}
        return dict(zip(found, draw_metafiles(list(found.values())), strict=True))

    def chart(self, element: Element, part: Part) -> list[Block]:
        """A chart is saved as its values, with no picture."""
        target = part.target(element.get(R + "id"))
        if target is None:
            return []
        chart = Part.of(target)
        self._problems["Charts are shown as tables of their values"] += 1
        titles = " · ".join(filter(None, (words(title, A + "p") for title in chart.root.iter(C + "title"))))
        blocks = [Block("caption", titles, f'<p class="caption">{escape(titles)}</p>')] if titles else []
        return blocks + [_series_table(series) for series in chart.root.iter(C + "ser")]

    def diagram_labels(self, element: Element, part: Part) -> list[str]:
        diagram = part.target(element.get(R + "dm"))
        self._problems["SmartArt diagrams are shown as their words alone"] += 1
        return [words(label, A + "p") for label in Part.of(diagram).root.iter(DGM + "t")] if diagram else []


def _series_table(series: Element) -> Block:
    def values(*names: str) -> dict[int, str]:
        found = (point for data in series.iterchildren(*(C + name for name in names)) for point in data.iter(C + "pt"))
        return {integer(point.get("idx")): point.findtext(C + "v", "") for point in reversed(list(found))}

    name = " ".join(values("tx").values()) or series.findtext(f"{C}tx/{C}v", "")
    labels, numbers = values("cat", "xVal"), values("val", "yVal")
    rows = [("", name), *((labels.get(index, ""), numbers[index]) for index in sorted(numbers))]
    return table_block([[Cell(text, escape(text), column) for column, text in enumerate(row)] for row in rows], 1)


def _crop(picture: Element) -> Crop:
    frame = next(picture.itersiblings(A + "srcRect"), None)
    if frame is None:
        return UNCROPPED
    sides = (frame.get(side, "") for side in "ltrb")
    left, top, right, bottom = (max(points(side, 100 if side.endswith("%") else WHOLE), 0) for side in sides)
    return (left, top, right, bottom) if max(left + right, top + bottom) < 1 else UNCROPPED


def _description_and_width(picture: Element) -> tuple[str, int]:
    frame = next(picture.iterancestors(WP + "inline", WP + "anchor", V + "shape"), None)
    if frame is None:
        return "", 0
    if frame.tag == V + "shape":
        width = f";{frame.get('style', '')}".partition(";width:")[2].partition(";")[0]
        return frame.get("alt", ""), round(points(width) * PIXELS_PER_POINT) if width[-1:].isalpha() else 0
    about, extent = child(frame, WP + "docPr"), child(frame, WP + "extent")
    is_alone = extent is not None and len(list(frame.iter(A + "blip"))) == 1
    width_emu = integer(extent.get("cx")) if extent is not None and is_alone else 0
    return "" if about is None else about.get("descr", ""), width_emu // EMU_PER_PIXEL
