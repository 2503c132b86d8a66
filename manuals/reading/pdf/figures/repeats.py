"""Logos and ornaments, which look like figures until the other pages have been seen."""

from collections import defaultdict

from manuals.reading.blocks import Removal
from manuals.reading.pdf.figures.model import Figure
from manuals.reading.pdf.model import Page

LEAST_PAGES = 3  # with the same picture in the same place
LEAST_PAGES_ANYWHERE = 5  # for a small one that moves with the text, such as the sign beside each warning
SMALL = 110  # points
SAME_PLACE = 10  # points


def remove_ornaments(pages: list[Page]) -> None:
    copies: dict[object, list[tuple[Page, Figure]]] = defaultdict(list)
    for page in pages:
        for figure in page.regions:
            if type(figure) is Figure and not figure.caption:
                copies[figure.likeness, *(line.text for line in figure.lines)].append((page, figure))
    for found in copies.values():
        first = found[0][1]
        count = len({page.number for page, _ in found})
        places = len({figure.top // SAME_PLACE for _, figure in found})
        small = max(first.right - first.left, first.bottom - first.top) < SMALL
        on_every_page = count == len(pages) > 1 and places == 1
        if on_every_page or count >= LEAST_PAGES * places or (small and count >= LEAST_PAGES_ANYWHERE):
            for page, figure in found:
                page.regions = [region for region in page.regions if region is not figure]
                if figure.lines:
                    text = " ".join(line.text for line in figure.lines)
                    page.removed.append(Removal("repeated logo", text, page.number))
