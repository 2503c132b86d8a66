"""What every reader makes of a file: a flat list of blocks in reading order.

Blocks are stored, so an outline can be changed without reading the file again.
"""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Kind = Literal["heading", "paragraph", "list", "table", "figure", "equation", "caption", "code", "aside", "footnote"]

# Left, top, right and bottom in points, from the top left corner of the source page as it is displayed.
Box = tuple[float, float, float, float]

# The `src` of an <img> in a block is this prefix and the name of a crop or of one of `Document.pictures`.
PICTURE_PREFIX = "pictures/"


@dataclass(slots=True)
class Block:
    kind: Kind
    # The plain words, which are tagged and searched. List items and table rows end in a newline and cells are
    # separated by tabs, so that no phrase matches across them. For a heading: the title without its number.
    text: str
    # Complete elements, with the file's text escaped. It is sanitised again when sections are made. Headings have none.
    html: str = ""
    page: int | None = None  # the source page on which it starts, counted from 1
    level: int = 0  # for a heading: from 1; levels may be skipped
    number: str = ""  # for a heading: as printed, without a closing dot ("6-2.1", "Chapter 3", "(a)")
    box: Box | None = None
    excluded: bool = False  # for a heading: a librarian left its section and subsections out
    pictured: str | None = ""  # the words in its picture. None until a later job has recognised those in `box`.


@dataclass(slots=True)
class Removal:
    """Text of the file that is in no block, for the import report."""

    reason: str  # as a librarian would say it: "running header", "printed contents"
    text: str
    page: int | None = None


@dataclass(slots=True)
class Cover:
    """What a file says about itself. Empty where it does not say."""

    title: str = ""
    short_names: list[str] = field(default_factory=list)
    publisher: str = ""
    year: int | None = None


@dataclass(slots=True)
class Document:
    blocks: list[Block]
    cover: Cover = field(default_factory=Cover)
    page_labels: list[str] = field(default_factory=list)  # one for each source page: as printed on it, or ""
    removed: list[Removal] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)  # PNG, JPEG or GIF, named "<hash of the bytes>.<type>"

    def as_json(self) -> dict[str, Any]:
        """Everything but the pictures, which are stored as files."""
        return {
            "blocks": [[getattr(block, name) for name in Block.__slots__] for block in self.blocks],
            "cover": asdict(self.cover),
            "page_labels": self.page_labels,
            "removed": [[removal.reason, removal.text, removal.page] for removal in self.removed],
            "warnings": self.warnings,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Document":
        return cls(
            blocks=[Block(*values) for values in data["blocks"]],
            cover=Cover(**data["cover"]),
            page_labels=data["page_labels"],
            removed=[Removal(*values) for values in data["removed"]],
            warnings=data["warnings"],
        )
