"""List items -> a nested list that shows the markers of the original."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from manuals.reading.blocks import Block

BULLET = "•"


@dataclass(slots=True)
class Item:
    marker: str  # BULLET, or as printed: "3.", "(b)"
    text: str
    html: str
    indent: float  # in any unit: an item belongs to the nearest item before it with less


def list_block(items: Sequence[Item], page: int | None = None) -> Block:
    """Markers are written out, since the text cites them and a browser would count differently."""
    html: list[str] = []
    open_lists: list[Item] = []  # the latest item of each
    for item in items:
        while open_lists and _ends_list(item, open_lists):
            open_lists.pop()
            html.append("</li></ul>")
        if open_lists and item.indent <= open_lists[-1].indent:
            open_lists[-1] = item
            html.append("</li>")
        else:
            open_lists.append(item)
            html.append("<ul>" if item.marker == BULLET else '<ul class="marked">')
        marker = "" if item.marker == BULLET else f'<span class="marker">{escape(item.marker)}</span> '
        html.append(f"<li>{marker}{item.html}")
    html.append("</li></ul>" * len(open_lists))
    text = "".join(f"{item.text}\n" if item.marker == BULLET else f"{item.marker} {item.text}\n" for item in items)
    return Block("list", text, "".join(html), page)


def _ends_list(item: Item, open_lists: list[Item]) -> bool:
    if len(open_lists) > 1 and item.indent <= open_lists[-2].indent:
        return True
    latest = open_lists[-1]
    return item.indent <= latest.indent and (item.marker == BULLET) != (latest.marker == BULLET)
