"""Sidebars: prose on a panel, with the running text beside it."""

from manuals.reading.blocks import Box
from manuals.reading.pdf.columns import is_prose
from manuals.reading.pdf.model import Line, Sidebar

LEAST_LINES = 2  # of prose, inside the panel and beside it
OVERHANG = 2  # points


def find_sidebars(panels: list[Box], lines: list[Line], angle: int) -> tuple[list[Sidebar], list[Line]]:
    """The sidebars, and the lines that are in none."""
    sidebars = []
    for left, top, right, bottom in panels:
        level = [line for line in lines if top < line.baseline < bottom]
        inside = [line for line in level if line.left > left - OVERHANG and line.right < right + OVERHANG]
        beside = [line for line in level if line.right < left or line.left > right]
        if min(sum(map(is_prose, inside)), sum(map(is_prose, beside))) >= LEAST_LINES:
            sidebars.append(Sidebar(left, top, right, bottom, angle, inside))
            taken = set(map(id, inside))
            lines = [line for line in lines if id(line) not in taken]
    return sidebars, lines
