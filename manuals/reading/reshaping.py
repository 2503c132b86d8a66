"""The changes that a librarian can make to an outline. Each works on the blocks, at the index of a section's first."""

from dataclasses import replace
from html import escape

from core.errors import Refusal
from manuals.reading.blocks import Block
from manuals.reading.numbering import split_number
from manuals.reading.outline import outline

LONGEST_HEADING = 200  # characters


def settle(blocks: list[Block], name: str) -> list[Block]:
    """The same outline with a heading for every section, whose level is its depth. The other changes need that."""
    settled = []
    for part in outline(blocks, name, with_excluded=True):
        first = blocks[part.start]
        heading = first if first.kind == "heading" else Block("heading", part.title, page=part.page)
        settled += [replace(heading, level=part.depth), *part.body]
    return settled


def promote(blocks: list[Block], at: int) -> int:
    if blocks[at].level == 1:
        raise Refusal("This section is at the top level already.")
    return _shift(blocks, at, -1)


def demote(blocks: list[Block], at: int) -> int:
    if not can_demote(blocks, at):
        raise Refusal("There is no section before it, at its level, to put it under.")
    return _shift(blocks, at, 1)


def can_demote(blocks: list[Block], at: int) -> bool:
    return at > 0 and blocks[heading_before(blocks, at)].level >= blocks[at].level


def merge(blocks: list[Block], at: int) -> int:
    """Into the section before it. The heading stays, as a line of that section's text."""
    if at == 0:
        raise Refusal("There is no section before it to merge it into.")
    heading, into = blocks[at], heading_before(blocks, at)
    if blocks[into].level < heading.level:  # its subsections take its place
        _shift(blocks, at, -1)
    words = f"{heading.number} {heading.text}".strip()
    blocks[at] = Block("paragraph", words, f"<p><strong>{escape(words)}</strong></p>", heading.page, box=heading.box)
    return into


def split(blocks: list[Block], at: int) -> int:
    """Start a section at this block, which becomes its heading if it is short enough to be one."""
    block, above = blocks[at], blocks[heading_before(blocks, at)]
    if block.kind == "heading":
        raise Refusal("A section starts here already.")
    following = next((other.level for other in blocks[at:] if other.kind == "heading"), 0)
    heading = Block("heading", "Untitled section", "", block.page, max(above.level, following), box=block.box)
    if can_be_heading(block):
        heading.number, heading.text = split_number(" ".join(block.text.split()))
        blocks[at] = heading
    else:
        blocks.insert(at, heading)
    return at


def can_be_heading(block: Block) -> bool:
    short = 0 < len(block.text.strip()) <= LONGEST_HEADING and "\n" not in block.text.strip()
    return short and block.kind in ("paragraph", "caption", "list") and "<img" not in block.html


def rename(blocks: list[Block], at: int, number: str, title: str) -> int:
    blocks[at].number, blocks[at].text = number, title
    return at


def exclude(blocks: list[Block], at: int) -> int:
    blocks[at].excluded = True
    return at


def include(blocks: list[Block], at: int) -> int:
    blocks[at].excluded = False
    return at


def heading_before(blocks: list[Block], at: int) -> int:
    return next((index for index in range(at - 1, -1, -1) if blocks[index].kind == "heading"), 0)


def _shift(blocks: list[Block], at: int, levels: int) -> int:
    """With its subsections."""
    level = blocks[at].level
    for block in blocks[at:]:
        if block.kind == "heading":
            if block.level <= level and block is not blocks[at]:
                break
            block.level += levels
    return at
