"""Pictures of parts of source pages. A crop's name says what it shows, so it can be drawn when it is first viewed."""

import re
from html import escape
from typing import NamedTuple

from manuals.reading.blocks import PICTURE_PREFIX, Box

MARGIN = 3  # points around the box
PIXELS_IN_A_POINT = 1.5  # on the screen, which makes the manual's type about as large as ours
LONGEST_DESCRIPTION = 300
CROP_NAME = re.compile(r"page-(\d{1,5})-(\d{1,5})-(\d{1,5})-(\d{1,5})-(\d{1,5})-turn-(0|90|180|270)\.png")


class Crop(NamedTuple):
    page: int
    left: int
    top: int
    right: int
    bottom: int
    turn: int  # degrees clockwise that make it upright

    @classmethod
    def around(cls, page: int, box: Box, turn: int = 0) -> "Crop":
        left, top, right, bottom = (max(0, round(side)) for side in box)
        return cls(page, max(0, left - MARGIN), max(0, top - MARGIN), right + MARGIN, bottom + MARGIN, turn % 360)

    @property
    def name(self) -> str:
        return "page-{}-{}-{}-{}-{}-turn-{}.png".format(*self)


def crop_html(page: int, box: Box, description: str, turn: int = 0) -> str:
    """An <img>. The box is on the page as it is displayed."""
    crop = Crop.around(page, box, turn)
    size = [round(PIXELS_IN_A_POINT * side) for side in (crop.right - crop.left, crop.bottom - crop.top)]
    width, height = size[::-1] if crop.turn % 180 else size
    alt = escape(" ".join(description.split())[:LONGEST_DESCRIPTION])
    return f'<img src="{PICTURE_PREFIX}{crop.name}" alt="{alt}" width="{width}" height="{height}">'


def source_link(page: int, box: Box, turn: int = 0) -> str:
    """A link to the picture of something that was rebuilt as text. Put links in a <p class="source">."""
    return f'<a href="{PICTURE_PREFIX}{Crop.around(page, box, turn).name}">As printed on page {page}</a>'
