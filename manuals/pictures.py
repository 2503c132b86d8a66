"""Pictures of a PDF's pages and of parts of them, drawn when they are first asked for and then kept."""

import re
from contextlib import suppress
from io import BytesIO

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from filelock import FileLock

from core.errors import Refusal
from core.storage import local_path
from manuals.models import SourceFile
from manuals.reading.blocks import PICTURE_PREFIX, Box
from manuals.reading.pdf.crops import CROP_NAME, Crop
from manuals.reading.tasks import draw_crops

CROP_SCALE = 3  # pixels to the point: sharp on a dense screen
PAGE_SCALE = 1.6
WHOLE_PAGE = (0, 0, 99_999, 99_999, 0)
DRAWN_TOGETHER = 12  # a section's pictures are asked for together, and starting a process costs more than drawing one
HIGHLIGHT = (255, 226, 110)


def ensure_crop(source: SourceFile, name: str) -> None:
    """Only a crop that a section shows is drawn, so that nobody can fill the disk with others."""
    if not CROP_NAME.fullmatch(name) or default_storage.exists(source.picture(name)):
        return
    html = source.sections.filter(html__contains=f'"{PICTURE_PREFIX}{name}"').values_list("html", flat=True).first()
    if html:
        following = re.findall(rf'src="{PICTURE_PREFIX}(page-[^"]+)"', html[html.index(name) :])
        found = (CROP_NAME.fullmatch(other) for other in [name, *following[:DRAWN_TOGETHER]])
        _draw(source, [Crop(*map(int, match.groups())) for match in found if match], CROP_SCALE)


def copy_picture(source: SourceFile, name: str, target: SourceFile) -> str:
    """For text that is carried from one file to another. Returns its name there, where a crop's would mean another."""
    copy = name if source == target or not CROP_NAME.fullmatch(name) else f"carried-{source.pk}-{name}"
    with suppress(Refusal, FileNotFoundError):
        if not default_storage.exists(target.picture(copy)):
            ensure_crop(source, name)
            with default_storage.open(source.picture(name)) as picture:
                default_storage.save(target.picture(copy), picture)
    return copy


def page_picture(source: SourceFile, page: int, highlighted: Box | None) -> bytes:
    from PIL import Image, ImageChops

    crop = Crop(page, *WHOLE_PAGE)
    _draw(source, [crop], PAGE_SCALE)
    with default_storage.open(source.picture(crop.name)) as file:
        image = Image.open(file).convert("RGB")
    if highlighted:
        ink = Image.new("RGB", image.size, "white")
        left, top, right, bottom = (round(side * PAGE_SCALE) for side in highlighted)
        ink.paste(HIGHLIGHT, (left - 6, top - 4, right + 6, bottom + 4))
        image = ImageChops.multiply(image, ink)
    png = BytesIO()
    image.save(png, "PNG", compress_level=1)
    return png.getvalue()


def _draw(source: SourceFile, crops: list[Crop], scale: float) -> None:
    with FileLock(settings.HOME / f"drawing-{source.pk % 8}.lock"):
        missing = [crop for crop in dict.fromkeys(crops) if not default_storage.exists(source.picture(crop.name))]
        if missing:
            with local_path(source.original) as path:
                for name, png in draw_crops(path, missing, scale).items():
                    default_storage.save(source.picture(name), ContentFile(png))
