"""Blocks -> sections."""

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
    excluded: bool = False  # it, or a section above it
    body: list[Block] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.body if block.text)

    @property
    def pictured(self) -> str:
        """The words that were recognised in its pictures, to follow its text."""
        return "".join(f"\n{block.pictured}" for block in self.body if block.pictured)

    @property
    def html(self) -> str:
        return sanitise("\n".join(block.html for block in self.body))


def outline(blocks: list[Block], name: str, with_excluded: bool = False) -> list[Part]:
    """One part for each heading. Text before the first is front matter, or is called `name` if no heading follows."""
    parts: list[Part] = []
    above: list[tuple[int, Part, int]] = []  # each open heading's level, part and index
    part = None
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            while above and above[-1][0] >= block.level:
                above.pop()
            excluded = block.excluded or (bool(above) and above[-1][1].excluded)
            parent = above[-1][2] if above else None
            part = Part(block.number, block.text, len(above) + 1, block.page, index, parent, excluded)
            above.append((block.level, part, len(parts)))
            if with_excluded or not excluded:
                parts.append(part)
            continue
        if part is None:
            title = FRONT_MATTER if any(other.kind == "heading" for other in blocks) else name
            parts.append(part := Part("", title, 1, block.page, index, None))
        part.body.append(block)
    return parts
