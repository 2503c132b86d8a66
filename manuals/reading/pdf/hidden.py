"""Text under a white or black box: an old value that was patched over, a page template, a redaction."""

import ctypes
from typing import Any

import pypdfium2.raw as pdfium

from manuals.reading.blocks import Box
from manuals.reading.pdf.glyphs import owner_of

SMALLEST_COVER = 5  # points, each way
WHITE, BLACK = 0.995, 0.02  # the pale shading of a table, drawn too late, was not meant to hide anything
COVERED = 0.7  # of the text's height: the shading of one line may clip the descenders of the line above


def may_hide_text(paths: list[dict[str, Any]]) -> bool:
    """pdf-oxide gives no colour to a path that is painted in a named colour space."""
    return any(
        _is_cover(path["fill_color"]) if path["fill_color"] else path["stroke_color"] is None
        for path in paths
        if path["bbox"][2] > SMALLEST_COVER < path["bbox"][3]
    )


def hidden_characters(page: Any, text_page: Any) -> set[int]:
    """Their indexes in the text page."""
    hidden: set[int] = set()
    box = pdfium.FS_RECTF()
    for (left, bottom, right, top), texts in _confirmed(page, _covers(page)):
        owners = {ctypes.addressof(text.contents) for text in texts}
        for index in range(text_page.count_chars()):
            if owner_of(text_page.raw, index) in owners:
                pdfium.FPDFText_GetLooseCharBox(text_page.raw, index, box)
                if left < (box.left + box.right) / 2 < right and bottom < (box.bottom + box.top) / 2 < top:
                    hidden.add(index)
    return hidden


def _is_cover(fill: tuple[float, ...]) -> bool:
    return min(fill) > WHITE or max(fill) < BLACK


def _covers(page: Any) -> list[tuple[Box, list[Any]]]:
    """Each box, in the file's coordinates, with the text objects that were drawn there before it."""
    covers, texts, edges, colour = [], [], [ctypes.c_float() for _ in range(4)], [ctypes.c_uint() for _ in range(4)]
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    for index in range(pdfium.FPDFPage_CountObjects(page.raw)):
        part = pdfium.FPDFPage_GetObject(page.raw, index)
        kind = pdfium.FPDFPageObj_GetType(part)
        if kind not in (pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_PATH):
            continue
        pdfium.FPDFPageObj_GetBounds(part, *edges)
        left, bottom, right, top = edges[0].value, edges[1].value, edges[2].value, edges[3].value
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            if right > left and top > bottom:
                texts.append((left, bottom, right, top, part))
        elif texts and min(right - left, top - bottom) > SMALLEST_COVER:
            pdfium.FPDFPath_GetDrawMode(part, filled, stroked)
            pdfium.FPDFPageObj_GetFillColor(part, *colour)
            if filled.value and _is_cover(tuple(share.value / 255 for share in colour[:3])):
                under = [
                    text
                    for x0, y0, x1, y1, text in texts
                    if y0 < top and y1 > bottom and min(x1, right) - max(x0, left) > SMALLEST_COVER / 2
                    if min(y1, top) - max(y0, bottom) > COVERED * (y1 - y0)
                    # The recognised text of a scan never shows.
                    if pdfium.FPDFTextObj_GetTextRenderMode(text) != pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
                ]
                covers += [((left, bottom, right, top), under)] if under else []
    return covers


def _confirmed(page: Any, covers: list[tuple[Box, list[Any]]]) -> list[tuple[Box, list[Any]]]:
    """A box may be clipped, hollow or translucent. It hides text only if it looks the same without that text."""
    if not covers:
        return []
    texts = [text for _, under in covers for text in under]
    pictures = []
    for active in (False, True):
        for text in texts:
            pdfium.FPDFPageObj_SetIsActive(text, active)
        pictures.append(page.render(scale=min(1, 1000 / max(page.get_size())), grayscale=True, draw_annots=False))
    return [(box, under) for box, under in covers if _pixels(pictures[0], page, box) == _pixels(pictures[1], page, box)]


def _pixels(picture: Any, page: Any, box: Box) -> list[bytes]:
    """Those wholly inside the box."""
    place, data = picture.get_posconv(page).to_bitmap, bytes(picture.buffer)
    (left, right), (top, bottom) = map(sorted, zip(place(*box[:2]), place(*box[2:]), strict=True))
    rows = range(max(top + 1, 0), min(bottom - 1, picture.height))
    left, right = max(left + 1, 0), min(right - 1, picture.width)
    return [data[row * picture.stride + left : row * picture.stride + right] for row in rows]
