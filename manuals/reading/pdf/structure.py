"""The structure tree of a tagged PDF as evidence of headings."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from manuals.reading.pdf.authored import Outline, could_be_named
from manuals.reading.pdf.model import Flow, Passage

LIST_ITEM = 0  # in place of a heading's level
SOUND_SHARE = 0.6  # of the tagged headings must read like titles: authors put whole paragraphs in heading styles
LEAST_HEADINGS = 3
NEAR = 0.6  # times the type size, between a tag's first character and its line

# Page layout programs name a tag after its paragraph style, and then map every such name to "paragraph".
HEADING = re.compile(r"/(?:H|Head(?:ing)?[ _]?)([1-9])", re.I)
NO_HEADINGS_INSIDE = {"/P", "/TOC", "/Figure", "/Formula", "/Note", "/Link", "/Span", "/Table", "/Lbl"}


class Tag(NamedTuple):
    level: int  # from 1, or LIST_ITEM
    marks: list[tuple[int, int]]  # the page and the id of each piece of its content


def read_tags(path: Path) -> list[Tag]:
    """Headings and list items. A damaged tree gives none, since the pages are readable without it."""
    import pikepdf  # slow to import, and most files have no use for it

    try:
        with pikepdf.open(path) as pdf:
            root: Any = pdf.Root.get("/StructTreeRoot")
            if root is None:
                return []
            roles = {name: str(role) for name, role in root.get("/RoleMap", {}).items()}
            return list(_Tree(roles, {page.obj.objgen: n for n, page in enumerate(pdf.pages, 1)}).tags(root, 0, 0))
    except (pikepdf.PdfError, AttributeError, TypeError, ValueError, RecursionError):
        return []


class _Tree:
    def __init__(self, roles: dict[str, str], pages: dict[tuple[int, int], int]) -> None:
        self.roles, self.pages = roles, pages
        self.seen: set[tuple[int, int]] = set()

    def tags(self, parent: Any, page: int, sections: int) -> Iterator[Tag]:
        for element, on_page in self._children(parent, page):
            if isinstance(element, int):
                continue
            name = str(element.get("/S"))
            role = self.roles.get(name, name)
            if heading := HEADING.fullmatch(role) or HEADING.fullmatch(name):
                yield Tag(int(heading[1]), list(self._marks(element, on_page)))
            elif role == "/H":  # its level is the number of sections around it
                yield Tag(max(sections, 1), list(self._marks(element, on_page)))
            elif role not in NO_HEADINGS_INSIDE:
                if role == "/LBody":
                    yield Tag(LIST_ITEM, self._first_mark(element, on_page))
                yield from self.tags(element, on_page, sections + (role == "/Sect"))

    def _marks(self, parent: Any, page: int) -> Iterator[tuple[int, int]]:
        for child, on_page in self._children(parent, page):
            yield from [(on_page, child)] if isinstance(child, int) else self._marks(child, on_page)

    def _first_mark(self, parent: Any, page: int) -> list[tuple[int, int]]:
        for child, on_page in self._listed(parent, page):
            return [(on_page, child)] if isinstance(child, int) else self._first_mark(child, on_page)
        return []

    def _children(self, parent: Any, page: int) -> list[tuple[Any, int]]:
        """None the second time, so that a tree with a loop in it ends."""
        if parent.is_indirect and parent.objgen in self.seen:
            return []
        self.seen.add(parent.objgen)
        return list(self._listed(parent, page))

    def _listed(self, parent: Any, page: int) -> Iterator[tuple[Any, int]]:
        """Elements and content ids, each with its page."""
        import pikepdf

        children = parent.get("/K")
        for child in children if isinstance(children, pikepdf.Array) else [children]:
            if isinstance(child, int):
                yield child, page
            elif isinstance(child, pikepdf.Dictionary):
                own = child.get("/Pg")
                yield child.get("/MCID", child), page if own is None else self.pages.get(own.objgen, page)


def match_tags(tags: list[Tag], flow: Flow) -> tuple[Outline, set[int]]:
    """The tagged headings if they are sound, and the ids of the passages that are tagged as list items."""
    passages: dict[int, list[Passage]] = defaultdict(list)
    for part in flow if tags else ():
        if isinstance(part, Passage):
            passages[part.page.number].append(part)
    outline: Outline = {}
    items, placed = set(), 0
    for tag in tags:
        found = [each for page, mark in tag.marks if (each := _passage_at(mark, passages[page]))]
        if tag.level == LIST_ITEM:
            items |= set(map(id, found))
        elif found:
            placed += 1
            if heading := next(filter(could_be_named, found), None):
                outline.setdefault(id(heading), tag.level)
    return (outline, items) if len(outline) >= max(LEAST_HEADINGS, SOUND_SHARE * placed) else ({}, set())


def _passage_at(mark: int, passages: list[Passage]) -> Passage | None:
    if not passages or mark not in (page := passages[0].page).marks:
        return None
    x, y, _, _ = page.sheet.place([page.marks[mark]], page.angle)
    for passage in passages:
        for line in passage.lines:
            near = NEAR * line.style.size
            if abs(line.baseline - y) < near and line.left - near < x < line.right + near:
                return passage
    return None
