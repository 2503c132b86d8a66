"""Blocks -> sections."""

import sys
from dataclasses import dataclass, field

from manuals.reading.blocks import Block
from manuals.reading.sanitising import sanitise

FRONT_MATTER = "Front matter"


@dataclass(slots=True)
class Part:
    """A section before it is stored."""

    number: str
    title: str
    depth: int
    page: int | None
    start: int  # the index of its first block
    parent: int | None  # an index into the outline
    body: list[Block] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.body if block.text)

    @property
    def html(self) -> str:
        return sanitise("\n".join(block.html for block in self.body))


def outline(blocks: list[Block], name: str) -> list[Part]:
    """One part for each heading. Text before the first is front matter, or is called `name` if no heading follows."""
    parts: list[Part] = []
    above: list[tuple[int, int]] = []  # the level and index of each open heading
    excluded_level = sys.maxsize if blocks and blocks[0].excluded else None
    for index, block in enumerate(blocks):
        is_heading = block.kind == "heading"
        if is_heading and (excluded_level is None or block.level <= excluded_level):
            excluded_level = block.level if block.excluded else None
        if excluded_level is not None:
            continue
        if is_heading:
            while above and above[-1][0] >= block.level:
                above.pop()
            parent = above[-1][1] if above else None
            above.append((block.level, len(parts)))
            parts.append(Part(block.number, block.text, len(above), block.page, index, parent))
            continue
        if not parts:
            title = FRONT_MATTER if any(other.kind == "heading" for other in blocks) else name
            parts.append(Part("", title, 1, block.page, index, None))
        parts[-1].body.append(block)
    return parts
