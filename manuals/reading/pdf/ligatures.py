"""Ligatures that a file spells wrongly. Saving a LaTeX file again in Acrobat can leave "fi", "fl" and "ff" as "f"."""

import re
from collections import defaultdict
from io import BytesIO
from typing import Any

from manuals.reading.pdf.glyphs import Glyph

WIDE_F = 0.48  # of the type size: a ligature, or a typewriter's "f"
WIDER = 1.5  # than the same font's plain "f"
LIGATURES = {"/ff", "/fi", "/fl", "/ffi", "/ffl", "/f_f", "/f_i", "/f_l", "/f_f_i", "/f_f_l"}


def has_cut_ligatures(glyphs: list[Glyph], text: str) -> bool:
    """Whether one font has an "f" of two widths. `text` is the glyphs' characters."""
    widths: dict[str, list[float]] = defaultdict(list)
    suspects = set()
    for match in re.finditer("f", text):
        glyph = glyphs[match.start()]
        width = glyph.advance_width / (glyph.font_size or 1)
        widths[glyph.font_name].append(width)
        if width > WIDE_F:
            suspects.add(glyph.font_name)
    return any(max(widths[font]) > WIDER * min(widths[font]) > 0 for font in suspects)


def with_named_ligatures(document: Any, index: int) -> bytes:
    """One page of a PDFium document as a PDF, in which fonts that name their ligatures are read by those names."""
    import pikepdf
    import pypdfium2

    copy, saved, mended = pypdfium2.PdfDocument.new(), BytesIO(), BytesIO()
    copy.import_pages(document, [index])
    copy.save(saved)
    copy.close()
    with pikepdf.open(saved) as file:
        for font in file.objects:
            if isinstance(font, pikepdf.Dictionary) and "/ToUnicode" in font:
                encoding = font.get("/Encoding")
                names: Any = encoding.get("/Differences", []) if isinstance(encoding, pikepdf.Dictionary) else []
                if LIGATURES & set(map(str, names)):
                    del font["/ToUnicode"]
        file.save(mended)
    return mended.getvalue()
