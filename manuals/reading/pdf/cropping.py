"""Drawing crops and whole pages with PDFium. It is not thread-safe, so this runs in a process of its own."""

from typing import Any

from PIL import Image

from manuals.reading.pdf.crops import Crop

SCALE = 3  # pixels to the point: sharp on a dense screen, and enough for text recognition
LONGEST_SIDE = 2400  # pixels


def draw(pdf: Any, crop: Crop, scale: float = SCALE, longest_side: int = LONGEST_SIDE) -> Image.Image:
    """`pdf` is a pypdfium2 document. A crop that reaches past the page is cut to it."""
    page = pdf[crop.page - 1]
    width, height = page.get_size()
    right, bottom = min(crop.right, width), min(crop.bottom, height)
    left, top = max(0, min(crop.left, right - 2)), max(0, min(crop.top, bottom - 2))
    scale = min(scale, longest_side / max(right - left, bottom - top))
    image: Image.Image = page.render(scale, crop=(left, height - bottom, width - right, top)).to_pil()
    page.close()
    return image.rotate(-crop.turn, expand=True) if crop.turn else image
