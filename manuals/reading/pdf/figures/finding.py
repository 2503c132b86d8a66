"""Figures on one page.

A caption claims the nearest patch of marks on its side, and everything else up to the running text. A patch without
a caption is a figure only if it is plainly a picture or a drawing.
"""

import math
import re
from dataclasses import dataclass, field
from itertools import permutations

from manuals.reading.blocks import Box
from manuals.reading.pdf.figures.boxes import (
    area,
    common,
    gap,
    gap_across,
    gap_down,
    height,
    holds,
    union,
    width,
)
from manuals.reading.pdf.figures.model import Figure
from manuals.reading.pdf.figures.phrases import Phrase, lines_of
from manuals.reading.pdf.figures.survey import (
    CAPTIONED_LABEL_REACH,
    LEAST_SHAPES,
    MARGIN,
    RUNNING_HEADS,
    SMALLEST,
    SMALLEST_BODY,
    TOUCHING,
    Survey,
)

# In points.
LARGEST_LABEL = 30  # larger type is a title, or a stamp across the page
STRIP_WIDTH, STRIP_HEIGHT = 60, 12  # a picture of one line, such as a formula or a toolbar
CAPTION_REACH = 110  # axis labels and a legend may lie between a drawing and its caption
PART_REACH = 60  # between the parts of a captioned figure
LABEL_REACH = 14  # from a drawing to its outer labels, and from one label to the next

MOST_BOXES = 100  # in a bar chart or a flow chart
LEAST_PLAIN = 2  # lines and boxes, besides its frame, in a figure that has nothing else, such as a bar chart


@dataclass(slots=True, eq=False)
class Draft:
    box: Box
    caption: list[Phrase] = field(default_factory=list)
    labels: list[Phrase] = field(default_factory=list)


class Finder:
    def __init__(self, seen: Survey) -> None:
        self.seen = seen
        self.drafts: list[Draft] = []

    def find(self) -> list[tuple[Figure, list[Phrase]]]:
        """Each figure, and the phrases that it takes out of the running text."""
        for frame, caption in self.seen.frames:
            self._fill(frame, caption)
        for caption in self.seen.figure_captions if self.seen.is_scan else ():
            if room := self.seen.room_above(caption):
                self._fill(room, caption)
                self.drafts[-1].box = room
        framed = len(self.drafts)
        patches = [
            patch for patch in self.seen.patches() if not any(gap(patch, frame) < 0 for frame, _ in self.seen.frames)
        ]
        self._claim(patches)
        for draft in self.drafts[framed:]:
            self._grow(draft, patches)
        for box in sorted(patches, key=area, reverse=True):
            if not any(gap(box, draft.box) < 0 for draft in self.drafts) and self._stands_alone(box):
                self.drafts.append(draft := Draft(box))
                self._grow(draft, patches)
                draft.caption = [] if draft.labels else self._table_caption(draft.box)
        return [(self._figure(draft), draft.labels + draft.caption) for draft in self.drafts]

    def _fill(self, room: Box, caption: list[Phrase]) -> None:
        inside = [phrase for phrase in self.seen.phrases if phrase not in caption and holds(room, phrase.box)]
        marks = [box for box in self.seen.art + self.seen.plain if holds(room, box, -1)]
        self.drafts.append(Draft(union(marks + [phrase.box for phrase in inside] or [room]), caption, inside))

    def _claim(self, patches: list[Box]) -> None:
        """The captions of a page are all below their figures or all above, whichever serves more of them."""
        captions = [
            caption for caption in self.seen.figure_captions if all(caption is not d.caption for d in self.drafts)
        ]
        sides = [[self._nearest(caption, patches, side) for caption in captions] for side in (1, -1)]

        def merit(claims: list[tuple[float, Box] | None]) -> tuple[int, float]:
            return sum(map(bool, claims)), -sum(claim[0] for claim in claims if claim)

        best, other = sorted(sides, key=merit, reverse=True)
        for caption, claim in [*zip(captions, best, strict=True), *zip(captions, other, strict=True)]:
            if claim and not any(draft.box == claim[1] or draft.caption is caption for draft in self.drafts):
                self.drafts.append(Draft(claim[1], caption))

    def _nearest(self, caption: list[Phrase], patches: list[Box], side: int) -> tuple[float, Box] | None:
        """The patch above the caption (side 1) or below it (-1) with no running text between, and how far it is."""
        words = union(phrase.box for phrase in caption)
        text = [
            phrase.box for phrase in self.seen.phrases if phrase.role != "label" and phrase not in caption
        ] + self.seen.tables
        claims = []
        for patch in patches:
            if min(width(patch), height(patch)) < STRIP_HEIGHT or max(width(patch), height(patch)) < SMALLEST:
                continue
            distance = gap(patch, words)
            on_side = side * (words[1] + words[3] - patch[1] - patch[3]) > 0
            if not on_side or distance > CAPTION_REACH:
                continue
            has_art = self.seen.has_art(patch)
            if not has_art and (not self._is_part(patch) or not self._is_more_than_a_frame(patch)):
                continue
            upper, lower = sorted((patch, words), key=lambda box: box[1])
            between = (min(patch[0], words[0]), upper[3], max(min(patch[2], words[2]), patch[0]), lower[1])
            blocking = [box for box in text if area(common(between, box)) > area(box) / 4]
            if len(blocking) <= (has_art and distance < PART_REACH):  # a line may credit the source
                claims.append((distance + max(0, gap_across(patch, words)) + PART_REACH * len(blocking), patch))
        return min(claims, default=None)

    def _table_caption(self, picture: Box) -> list[Phrase]:
        """Of a table that was pasted in as a picture."""
        for caption in self.seen.captions:
            words = union(phrase.box for phrase in caption)
            is_free = all(caption is not draft.caption for draft in self.drafts)
            if is_free and words[1] < picture[1] and gap(words, picture) < CAPTIONED_LABEL_REACH:
                return caption
        return []

    def _is_more_than_a_frame(self, patch: Box) -> bool:
        """A listing in a frame stays text, though its caption calls it a figure."""
        interior = (patch[0] + TOUCHING, patch[1] + TOUCHING, patch[2] - TOUCHING, patch[3] - TOUCHING)
        inner = [box for box in self.seen.plain if gap(box, interior) < 0 and width(box) < width(interior)]
        return len(inner) >= LEAST_PLAIN

    def _stands_alone(self, box: Box) -> bool:
        if self.seen.in_margin(box) and height(box) < 2 * SMALLEST:
            return False
        if any(phrase.role != "label" and gap(box, phrase.box) < -TOUCHING for phrase in self.seen.phrases):
            return False
        inside = [phrase for phrase in self.seen.phrases if holds(box, phrase.box)]
        pictured = sum(area(picture.box) for picture in self.seen.pictures if holds(box, picture.box)) > area(box) / 3
        if min(width(box), height(box)) < SMALLEST:
            beside = any(gap_down(box, p.box) < 0 and gap_across(box, p.box) < LABEL_REACH for p in self.seen.phrases)
            drawn = pictured or sum(holds(box, shape) for shape in self.seen.shapes) >= LEAST_SHAPES
            return drawn and width(box) > STRIP_WIDTH and height(box) > STRIP_HEIGHT and not beside
        if sum(area(phrase.box) for phrase in inside) > area(box) / 4:
            return False  # a decorated box of text
        if pictured:
            return not any(phrase.style.size > 2 * SMALLEST_BODY for phrase in inside)  # a title on a banner
        shapes = [shape for shape in self.seen.shapes if holds(box, shape)]
        large = [shape for shape in shapes if max(width(shape), height(shape)) > LABEL_REACH]
        lines = sum(holds(box, mark) for mark in self.seen.plain)
        if large and len(shapes) + lines >= LEAST_SHAPES:
            return height(box) > 1.5 * SMALLEST or not any("=" in phrase.text for phrase in inside)
        return height(box) > 2 * SMALLEST and (len(shapes) >= LEAST_SHAPES or self._is_made_of_boxes(box))

    def _is_made_of_boxes(self, patch: Box) -> bool:
        """Bars of several heights on one axis, or the boxes of a flow chart, which unlike shaded cells stand apart."""
        boxes = {
            box
            for box in self.seen.plain
            if holds(patch, box) and min(width(box), height(box)) > TOUCHING and width(box) < width(patch) / 2
        }
        if not LEAST_SHAPES <= len(boxes) <= MOST_BOXES:
            return False
        if len({round(box[3]) for box in boxes}) == 1:
            return len({round(box[1]) for box in boxes}) >= LEAST_SHAPES
        return all(gap(a, b) > LABEL_REACH and width(a) > SMALLEST for a, b in permutations(boxes, 2))

    def _grow(self, draft: Draft, patches: list[Box]) -> None:
        """Take in the nearest patches and labels for as long as the box stays clear of everything else."""
        taken = {phrase for other in self.drafts for phrase in other.labels}
        labels = [phrase for phrase in self.seen.phrases if phrase.role == "label" and phrase not in taken]
        labels = labels if draft.caption else self._without_text_above(labels, draft.box)
        walls = [phrase.box for phrase in self.seen.phrases if phrase.role != "label"] + self.seen.tables
        walls += [other.box for other in self.drafts if other is not draft]
        walls = [wall for wall in walls if gap(wall, draft.box) >= -1]
        parts: list[tuple[Box, float]] = [
            (patch, PART_REACH if draft.caption else CAPTIONED_LABEL_REACH)
            for patch in patches
            if self._is_part(patch) and (draft.caption or any(holds(patch, shape) for shape in self.seen.shapes))
        ]
        parts += [(phrase.box, self._reach(phrase, draft)) for phrase in labels]
        grown = True
        while grown:
            grown = False
            parts = [part for part in parts if not holds(draft.box, part[0], 0)]
            for box, reach in sorted(parts, key=lambda part: gap(part[0], draft.box)):
                if gap(box, draft.box) < reach:
                    wider = union((draft.box, box))
                    parts.remove((box, reach))
                    if not any(gap(wider, wall) < -1 for wall in walls):
                        draft.box, grown = wider, True
        draft.labels = [label for label in labels if holds(draft.box, label.box) and not self._strays(label, draft)]

    def _without_text_above(self, labels: list[Phrase], box: Box) -> list[Phrase]:
        """A drawing's blank canvas may reach up under the text, and would draw in a table there row by row."""
        marks = [mark for mark in self.seen.art + self.seen.plain if holds(box, mark) and not holds(mark, box)]
        top = min((mark[1] for mark in marks), default=box[1]) - LABEL_REACH
        styles = {phrase.style for phrase in self.seen.phrases if phrase.role == "prose"}
        return [label for label in labels if label.box[3] > top or label.style not in styles]

    def _strays(self, label: Phrase, draft: Draft) -> bool:
        """The blank edge of a picture may lie under a footer or the running text."""
        if draft.caption or any(holds(draft.box, shape) for shape in self.seen.shapes):
            return False
        if not self.seen.has_art(draft.box):
            return False
        is_like_prose = any(phrase.role == "prose" and phrase.style == label.style for phrase in self.seen.phrases)
        return is_like_prose or self.seen.in_margin(label.box, RUNNING_HEADS)

    def _is_part(self, patch: Box) -> bool:
        """Not a logo or a rule of the running head, nor the line over a column or a footnote."""
        return height(patch) > TOUCHING / 2 and not (self.seen.in_margin(patch) and height(patch) < 2 * SMALLEST)

    def _reach(self, label: Phrase, draft: Draft) -> float:
        """How far from the figure this may be and still belong to it."""
        if label.style.size > LARGEST_LABEL:
            return -math.inf
        if draft.caption and label.angle == draft.caption[0].angle:
            caption = draft.caption[0].box
            if min(caption[3], draft.box[3]) < label.box[3] and label.box[1] < max(caption[1], draft.box[1]):
                return CAPTION_REACH if gap_across(label.box, draft.box) < 0 else CAPTIONED_LABEL_REACH
        if label.angle != self.seen.page.angle:
            return CAPTIONED_LABEL_REACH
        if self._is_running_text(label, draft):
            return -TOUCHING
        if not any(holds(draft.box, shape) for shape in self.seen.shapes or self.seen.plain):
            return LABEL_REACH if draft.caption and gap_down(label.box, draft.box) < 0 else -TOUCHING
        return CAPTIONED_LABEL_REACH if draft.caption else LABEL_REACH

    def _is_running_text(self, phrase: Phrase, draft: Draft) -> bool:
        """A heading, a short paragraph or a running head, as far as its place and type tell."""
        if gap_down(phrase.box, draft.box) < 0 or not re.search("[A-Za-z]{3}", phrase.text):
            return self.seen.in_margin(phrase.box) and gap(phrase.box, draft.box) > LABEL_REACH
        prose = [other for other in self.seen.phrases if other.role == "prose"]
        if self.seen.in_margin(phrase.box, RUNNING_HEADS if draft.caption else MARGIN) or phrase.text.endswith(
            (":", ".")
        ):
            return True
        if phrase.style.size < min((other.style.size for other in prose), default=SMALLEST_BODY):
            return False
        at_margin = any(abs(other.box[0] - phrase.box[0]) < 2 for other in prose) or phrase.box[0] < draft.box[0] + 2
        return at_margin or (phrase.style.bold and (not draft.caption or phrase.text[0].isdigit()))

    def _figure(self, draft: Draft) -> Figure:
        figure = Figure(*draft.box, self.seen.page.angle, lines_of(draft.labels), lines_of(draft.caption, " "))
        figure.upright = draft.caption[0].angle if draft.caption else self.seen.page.angle
        figure.caption_above = bool(draft.caption) and draft.caption[0].box[1] < draft.box[1]
        lengths = [picture.length for picture in self.seen.pictures if holds(draft.box, picture.box)]
        shapes = sum(holds(draft.box, shape) for shape in self.seen.shapes)
        figure.likeness = (round(width(draft.box)), round(height(draft.box)), shapes, sum(lengths))
        return figure
