"""How deep each heading lies. Numbering decides first, then bookmarks, then the look of the type."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from manuals.reading.numbering import LABELS, Number, parse_number, split_number
from manuals.reading.pdf.model import Passage, Style
from manuals.reading.pdf.titles import is_centred

TOP_LABELS = ("chapter", "appendix", "annex", "attachment")  # these stand side by side
ANY_SIZE_LABELS = ("division", "part", "article")  # these hold chapters in some manuals, and divide them in others
STACKED = 2.5  # times the type size: no text fits between headings this close
ACRONYM = 5  # letters: a title this short may be in capitals without being set in them
LOOK_AHEAD = 60  # headings
OUTER_MATTER = re.compile(
    r"preface|foreword|acknowledge?ments|executive summary|glossary(?: of terms)?|index|bibliography"
    r"|(?:references|literature)(?: cited)?",
    re.I,
)


@dataclass(slots=True)
class Heading:
    passage: Passage
    number: Number | None
    bookmark: int | None
    depth: int | None  # by its number, or by the numbered headings that look like it; None for "(a)" and the like
    look: tuple[float, bool, bool, bool, bool]  # greater is more prominent
    holds: frozenset[Style] = frozenset()  # the styles of the same look that are seen to lie under its own
    is_top: bool = False  # it has no number, but stands beside the chapters

    @property
    def is_outline_number(self) -> bool:
        return self.number is not None and self.depth is not None


def assign_levels(passages: list[Passage], bookmarked: dict[int, int]) -> None:
    in_capitals = {part.style for part in passages if part.title.isupper() and len(part.title) > ACRONYM}
    headings = [_describe(passage, bookmarked.get(id(passage)), in_capitals) for passage in passages]
    _settle_depths(headings)
    _settle_ties(headings)
    above: list[Heading] = []
    for index, heading in enumerate(headings):
        keep = _still_open(above, headings[index + 1 : index + LOOK_AHEAD]) if not heading.is_outline_number else 0
        del above[max(keep, _place(above, heading)) :]
        above.append(heading)
        heading.passage.level = len(above)


def _describe(passage: Passage, bookmark: int | None, in_capitals: set[Style]) -> Heading:
    style = passage.style
    printed, title = (passage.number, passage.title) if passage.number else split_number(passage.title)
    number = parse_number(printed) if passage.number or (printed and not title) else None
    depth = len(number.parts) if number and (number.label or len(number.parts) > 1) else None
    capitals = passage.title.isupper() and (len(passage.title) > ACRONYM or style in in_capitals)
    return Heading(
        passage, number, bookmark, depth, (style.size, style.bold, capitals, is_centred(passage), not style.italic)
    )


def _settle_depths(headings: list[Heading]) -> None:
    """A bare "4" is a chapter if 4.1 follows it. A heading without a number is as deep as those in its style."""
    for index, heading in enumerate(headings):
        if heading.number and heading.depth is None:
            after = next((h for h in headings[index + 1 : index + LOOK_AHEAD] if h.number), None)
            if after and after.number and after.number.is_under(heading.number) and heading.look >= after.look:
                heading.depth = 1
    depths: dict[Style, Counter[int]] = defaultdict(Counter)
    for heading in headings:
        if heading.depth:
            depths[heading.passage.style][heading.depth] += 1
    for heading in headings:
        seen = depths[heading.passage.style]
        if heading.depth is None and heading.number and heading.number.shape == "1" and seen[1]:
            heading.depth = 1
    chapter_styles = {h.passage.style for h in headings if h.number and h.number.label in TOP_LABELS}
    chapter_styles |= {style for style, seen in depths.items() if set(seen) == {1} and not chapter_styles}
    section_styles = {style for style, seen in depths.items() if set(seen) - {1}}
    sections = min((h.look for h in headings if h.depth == 2), default=None)
    for heading in headings:
        if not heading.number and (heading.bookmark or 1) == 1:
            passage = heading.passage
            opens_page = passage.space_above == math.inf and (sections is None or heading.look >= sections)
            heading.is_top = passage.style in chapter_styles - section_styles or (
                opens_page and bool(chapter_styles) and bool(OUTER_MATTER.fullmatch(passage.title))
            )


def _settle_ties(headings: list[Heading]) -> None:
    """Of two styles that differ only in face or colour, the upper is the one that is set right above the other."""
    stacked = Counter(
        (upper.style, lower.style)
        for upper, lower in pairwise(heading.passage for heading in headings)
        if upper.page is lower.page and 0 < lower.lines[0].top - upper.lines[-1].bottom < STACKED * upper.style.size
    )
    holds: dict[Style, frozenset[Style]] = defaultdict(frozenset)
    for (outer, inner), count in stacked.items():
        if count >= 2 and (inner, outer) not in stacked:
            holds[outer] |= {inner}
    for heading in headings:
        heading.holds = holds[heading.passage.style]


def _still_open(above: list[Heading], coming: list[Heading]) -> int:
    """How many of the open headings the next numbered one lies under: "Notes" does not come between 4 and 4.1."""
    number = next((heading.number for heading in coming if heading.is_outline_number), None)
    if number is None:
        return 0
    under = [i + 1 for i, h in enumerate(above) if h.is_outline_number and h.number and number.is_under(h.number)]
    return max(under, default=0)


def _place(above: list[Heading], heading: Heading) -> int:
    """How many of the open headings stay open."""
    if heading.is_top:
        return 0
    if heading.number and not heading.is_outline_number:
        for index in reversed(range(len(above))):
            other = above[index]
            if other.number and other.number.shape == heading.number.shape and other.look[:2] == heading.look[:2]:
                return index
    count = len(above)
    if heading.number and heading.is_outline_number:  # 3.2 closes 3.1, whatever has come between them
        like = (heading.number.shape, heading.depth)
        count = next((i for i, h in enumerate(above) if h.number and (h.number.shape, h.depth) == like), count)
    while count and not _contains(above[count - 1], heading, above[: count - 1]):
        count -= 1
    return count


def _contains(outer: Heading, inner: Heading, further: list[Heading]) -> bool:
    if outer.number and inner.number and outer.depth and inner.depth:
        return _contains_by_number(outer, inner, outer.number, inner.number)
    # Printed contents do not indent the sections of a part.
    is_part = outer.number is not None and outer.number.label in ANY_SIZE_LABELS and outer.look[0] > inner.look[0]
    if outer.bookmark and inner.bookmark and not is_part:
        return outer.bookmark < inner.bookmark
    if inner.is_outline_number:
        if outer.number and outer.number.shape in ("I", "A") and outer.look > inner.look:
            return True
        # Only an unnumbered chapter title, in clearly larger type, holds numbered sections.
        front = OUTER_MATTER.fullmatch(outer.passage.title)
        is_chapter = inner.number is not None and inner.depth == 1 and inner.number.label in ("", *TOP_LABELS)
        return not further and not front and outer.look[0] > inner.look[0] and not is_chapter
    if outer.is_outline_number and outer.look[0] == inner.look[0]:
        same_type = outer.passage.style == inner.passage.style and outer.look <= inner.look
        return not same_type or (outer.depth or 0) > 2 or (inner.number is not None and inner.number.shape != "I")
    if outer.look[:2] == inner.look[:2] and inner.passage.style in outer.holds:
        return True
    if outer.look == inner.look:
        return inner.number is not None or (outer.bookmark is not None and outer.passage.style != inner.passage.style)
    return outer.look > inner.look


def _contains_by_number(outer: Heading, inner: Heading, first: Number, second: Number) -> bool:
    if first.label and second.label and first.label != second.label:
        if first.label in TOP_LABELS and second.label in TOP_LABELS:
            return False
        if outer.look[0] != inner.look[0] and {first.label, second.label} & set(ANY_SIZE_LABELS):
            return outer.look[0] > inner.look[0]
        return LABELS.index(first.label) < LABELS.index(second.label)
    if second.is_under(first):
        return True
    if second.label and not first.label:
        return second.label not in TOP_LABELS and outer.look[0] > inner.look[0]
    # Sections such as 630.1501 do not repeat their chapter's number.
    return bool(first.label) and not second.label and len(second.parts) > 1 and outer.look >= inner.look
