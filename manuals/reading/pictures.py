"""A file's pictures, in the formats that browsers show."""

import hashlib
from collections.abc import Sequence
from contextlib import closing
from html import escape
from io import BytesIO

from PIL import Image, ImageOps

from manuals.reading.blocks import PICTURE_PREFIX
from manuals.reading.libreoffice import convert

# The shares of a picture that are cut off at its left, top, right and bottom.
Crop = tuple[float, float, float, float]
UNCROPPED: Crop = (0, 0, 0, 0)

SUFFIXES = {"PNG": "png", "JPEG": "jpg", "MPO": "jpg", "GIF": "gif"}
BITMAP_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
WMF_SIGNATURES = (b"\xd7\xcd\xc6\x9a", b"\x01\x00\x09\x00", b"\x02\x00\x09\x00")
METAFILE_SCALE = 3  # pixels to the point: enough for the subscripts of an equation
MISSING_PICTURE = "<em>[Picture not shown: see the original file]</em>"
LINKED = "Pictures that are linked, not saved in the file, are left out"
UNREADABLE = "Pictures that are damaged or in an unknown format are left out"
JPEG_QUALITY = 90  # keeps the lettering of a drawing sharp


def is_metafile(content: bytes) -> bool:
    """EMF or WMF, the form in which Office keeps pasted drawings and the equations of its older editors."""
    return content[40:44] == b" EMF" or content.startswith(WMF_SIGNATURES)


def draw_metafiles(metafiles: Sequence[bytes]) -> list[bytes | None]:
    """Each as a PNG. All go in one call, since LibreOffice is slow to start."""
    # LibreOffice's own PNG is a whole sheet of paper, too coarse to read, so the drawing is taken from its PDF.
    # Its WMF filter reads EMF too, but not the other way round.
    return [pdf and _drawing_on_page(pdf) for pdf in convert(metafiles, "wmf", "pdf")]


def _drawing_on_page(pdf: bytes) -> bytes | None:
    import pypdfium2

    with closing(pypdfium2.PdfDocument(pdf)) as document:
        page = document[0].render(scale=METAFILE_SCALE).to_pil().convert("RGB")
    ink = ImageOps.invert(page).getbbox()
    return _encoded(page.crop(ink), UNCROPPED)[0] if ink else None


def add_picture(pictures: dict[str, bytes], content: bytes, crop: Crop = UNCROPPED) -> str | None:
    """Put a bitmap into `pictures` and return its name there, or None if it cannot be read."""
    try:
        image = Image.open(BytesIO(content), formats=BITMAP_FORMATS)
        suffix = SUFFIXES.get(image.format or "")
        if suffix is None or any(crop):
            content, suffix = _encoded(image, crop)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    name = f"{hashlib.sha256(content).hexdigest()[:32]}.{suffix}"
    pictures[name] = content
    return name


def _encoded(image: Image.Image, crop: Crop) -> tuple[bytes, str]:
    left, top, right, bottom = crop
    width, height = image.size
    part = image.crop((left * width, top * height, (1 - right) * width, (1 - bottom) * height))
    output = BytesIO()
    if image.format == "JPEG":
        part.save(output, "JPEG", quality=JPEG_QUALITY)
        return output.getvalue(), "jpg"
    (part.convert("RGB") if part.mode == "CMYK" else part).save(output, "PNG", compress_level=1)
    return output.getvalue(), "png"


def picture_html(name: str, description: str = "", width: int = 0) -> str:
    """`width` is in CSS pixels, as the picture is displayed in the original."""
    size = f' width="{width}"' if width > 0 else ""
    return f'<img src="{PICTURE_PREFIX}{name}" alt="{escape(description)}"{size}>'
