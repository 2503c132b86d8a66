"""The last steps, which are the same for every format that has paragraphs."""

from collections import Counter

from core.errors import Refusal
from manuals.reading.blocks import Block
from manuals.reading.headings import mark_headings
from manuals.reading.paragraphs import Flow, clear_typewriter_font, make_blocks
from manuals.reading.run_in_headings import split_run_in_headings


def assemble(flow: Flow) -> list[Block]:
    if not flow:
        raise Refusal("The document is empty. Check that it is the right file.")
    clear_typewriter_font(flow)
    return make_blocks(mark_headings(split_run_in_headings(flow)))


def counted(problems: Counter[str]) -> list[str]:
    """One warning for each kind of problem."""
    return [f"{problem} ({count} in this file)." for problem, count in problems.items()]
