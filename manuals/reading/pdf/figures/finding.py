"""Figures on one page.

Marks that lie close together make a patch. A caption claims the nearest patch on its side, and everything else up to
the running text. A patch without a caption is a figure only if it is plainly a picture or a drawing.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from manuals.reading.blocks import Box
from manuals.reading.pdf.figures.boxes import (
    area,
    clusters,
    common,
    gap,
    gap_across,
    gap_down,
    height,
    holds,
    union,
    width,
)
from manuals.reading.pdf.figures.marks import Marks
from manuals.reading.pdf.figures.model import Figure
from manuals.reading.pdf.figures.phrases import FIGURE_WORD, Phrase, lines_of, whole_caption
from manuals.reading.pdf.model import Page, box_around
from manuals.reading.pdf.tables.model import Table

# In points.
TOUCHING = 5
SMALLEST = 36  # anything narrower or lower is an icon
STRIP_WIDTH, STRIP_HEIGHT = 60, 12  # a picture of one line, such as a formula or a toolbar
CAPTION_REACH = 110  # axis labels and a legend may lie between a drawing and its caption
PART_REACH = 60  # between the parts of a captioned figure
LABEL_REACH = 14  # from a drawing to its outer labels, and from one label to the next
CAPTIONED_LABEL_REACH = 26
SMALLEST_BODY = 9  # type size

MARGIN = 0.11  # of the page's height: where running heads and their logos are
WHOLE_PAGE = 0.8  # of its area
WIDE_PROSE = 18  # times the type size: a legend or the text in a flow chart's box is narrower
MANY_LINES = 5  # make running text of a narrow paragraph too
SPARSE = 1 / 12  # of a figure's area may be sentences
LEAST_PLAIN = 2  # lines and boxes, besides its frame, in a figure that has nothing else, such as a bar chart
LEAST_SHAPES = 3  # in a drawing without a caption, unless it has a long one
FILLED_SHARE, FILLED_CELLS = 0.4, 4  # a table has text in this many of its cells, and a chart's grid in fewer


@dataclass(slots=True, eq=False)
class Draft:
    box: Box
    caption: list[Phrase] = field(default_factory=list)
    labels: list[Phrase] = field(default_factory=list)


class Finder:
    def __init__(self, page: Page, marks: Marks, phrases: list[Phrase]) -> None:
        self.page, self.phrases = page, phrases
        self.paper = (0.0, 0.0, *page.sheet.size(page.angle))
        self.captions = [whole_caption(phrase, phrases) for phrase in phrases if phrase.role == "caption"]
        for caption in self.captions:
            for phrase in caption:
                phrase.role = "caption"
        self.figure_captions = [caption for caption in self.captions if FIGURE_WORD.match(caption[0].text)]
        self.pictures = [picture for picture in marks.pictures if not self._is_backdrop(picture.box)]
        self.is_scan = page.scan == "read" or (
            len(self.pictures) < len(marks.pictures) and not (self.pictures or marks.plain)
        )
        self.shapes = [box for box in marks.shapes if not self._is_backdrop(box)]
        tables = [region for region in page.regions if isinstance(region, Table)]
        self.frames = [(frame, caption) for caption in self.figure_captions if (frame := self._frame(caption, marks))]
        self.tables = [box_around([table]) for table in tables if not self._is_grid(table)]
        self.plain = [box for box in marks.plain if not self._is_backdrop(box)]
        for table in self.tables:
            self.plain = [box for box in self.plain if not holds(table, box, TOUCHING)]
            self.shapes = [box for box in self.shapes if not holds(table, box)]
        self.art = [picture.box for picture in self.pictures] + self.shapes
        self.drafts: list[Draft] = []

    def find(self) -> list[tuple[Figure, list[Phrase]]]:
        """Each figure, and the phrases that it takes out of the running text."""
        for frame, caption in self.frames:
            self._fill(frame, caption)
        for caption in self.figure_captions if self.is_scan else ():
            if room := self._room_above(caption):
                self._fill(room, caption)
                self.drafts[-1].box = room
        framed = len(self.drafts)
        patches = [patch for patch in self._patches() if not any(gap(patch, frame) < 0 for frame, _ in self.frames)]
        self._claim(patches)
        for draft in self.drafts[framed:]:
            self._grow(draft, patches)
        for box in sorted(patches, key=area, reverse=True):
            if not any(gap(box, draft.box) < 0 for draft in self.drafts) and self._stands_alone(box):
                self.drafts.append(draft := Draft(box))
                self._grow(draft, patches)
        return [(self._figure(draft), draft.labels + draft.caption) for draft in self.drafts]

    def _is_backdrop(self, box: Box) -> bool:
        """A page background, a watermark, a scan under its text layer, or an ornament in the margin."""
        if box[2] - box[0] < self.paper[2] / 2:
            return False
        if box[3] < MARGIN * self.paper[3] or box[1] > (1 - MARGIN) * self.paper[3]:
            return height(box) < SMALLEST
        return area(box) > WHOLE_PAGE * area(self.paper) and any(
            holds(box, phrase.box) and not self._in_margin(phrase.box) for phrase in self.phrases
        )

    def _in_margin(self, box: Box) -> bool:
        middle = (box[1] + box[3]) / 2
        return not MARGIN * self.paper[3] < middle < (1 - MARGIN) * self.paper[3]

    def _frame(self, caption: list[Phrase], marks: Marks) -> Box | None:
        """The room beside a caption in a frame that holds it and its drawing, and no running text."""
        words = union(phrase.box for phrase in caption)
        level = [
            box for box in marks.plain if box[1] < words[1] and words[3] < box[3] + 2 and height(box) > 2 * SMALLEST
        ]
        lefts = [box for box in level if box[2] < words[0] + 2]
        rights = [box for box in level if box[0] > words[2] - 2]
        frames = [box for box in level if holds(box, words)]
        if lefts and rights:
            frames.append(union((max(lefts), min(rights))))
        frame = min(frames, key=area, default=None)
        if not frame or min(frame[3] - words[3], words[1] - frame[1]) > SMALLEST:
            return None
        below = frame[3] - words[3] < words[1] - frame[1]
        room = (frame[0], frame[1], frame[2], words[1]) if below else (frame[0], words[3], frame[2], frame[3])
        text = [phrase for phrase in self.phrases if phrase.role != "label" and holds(room, phrase.box)]
        if any(phrase.role != "prose" for phrase in text) or sum(area(p.box) for p in text) > SPARSE * area(room):
            return None
        drawn = [picture.box for picture in self.pictures] + self.shapes
        return room if any(holds(room, box) for box in drawn) else None

    def _room_above(self, caption: list[Phrase]) -> Box | None:
        """A scanned drawing has no marks of its own: it is the gap that the running text leaves over its caption."""
        words = union(phrase.box for phrase in caption)
        text = [phrase.box for phrase in self.phrases if phrase.role != "label" and phrase not in caption]
        above = [box[3] for box in text if box[3] < words[1] + 2 and gap_across(box, words) < 0]
        top = max(above, default=MARGIN * self.paper[3] / 2) + TOUCHING
        if words[1] - top < 2 * SMALLEST:
            return None
        beside = [box for box in text if top < box[1] and box[3] < words[1]]
        left, _, right, _ = union(phrase.box for phrase in self.phrases)
        left = max((box[2] + TOUCHING for box in beside if box[2] < words[0]), default=left - TOUCHING)
        right = min((box[0] - TOUCHING for box in beside if box[0] > words[2]), default=right + TOUCHING)
        return left, top, right, words[1] - TOUCHING

    def _fill(self, room: Box, caption: list[Phrase]) -> None:
        inside = [phrase for phrase in self.phrases if phrase.role != "caption" and holds(room, phrase.box)]
        marks = [box for box in self.art + self.plain if holds(room, box, -1)]
        self.drafts.append(Draft(union(marks + [phrase.box for phrase in inside] or [room]), caption, inside))

    def _is_grid(self, table: Table) -> bool:
        """Whether this is the grid of a chart or the boxes of a diagram, and no table."""
        if any(holds(frame, box_around([table])) for frame, _ in self.frames):
            return True
        cells = [bool(cell.lines) for row in table.rows for cell in row]
        box = box_around([table])
        titled = [caption for caption in self.captions if len(" ".join(part.text for part in caption).split()) > 3]
        only_figures = self.figure_captions and all(caption in self.figure_captions for caption in titled)
        if only_figures and any(gap(box, shape) < TOUCHING for shape in self.shapes):
            return True
        if any(holds(box, shape, TOUCHING) and _spans(shape, box, 1 / 3) for shape in self.shapes):
            return sum(cells) < 2 * FILLED_SHARE * len(cells) or sum(cells) < FILLED_CELLS
        prose = sum(len(line.text) for line in table.lines) > area(box) / 400
        return not prose and sum(cells) < max(FILLED_CELLS, FILLED_SHARE * len(cells))

    def _patches(self) -> list[Box]:
        """A frame or a panel around running text is no part of a figure, though there may be one inside it."""
        everything = self.art + self.plain
        patches = clusters(everything, TOUCHING)
        self._release_references(patches)
        self._release_notes(patches)
        text = [phrase.box for phrase in self.phrases if phrase.role != "label"]
        found = []
        for patch in patches:
            inside = [box for box in text if gap(patch, box) < -TOUCHING] + [t for t in self.tables if holds(patch, t)]
            if not inside:
                found.append(patch)
                continue
            around = union(inside)
            clear = [
                box
                for box in everything
                if holds(patch, box)
                and (gap(box, around) > 0 or not any(gap(box, other) < -TOUCHING for other in inside))
            ]
            parts = clusters(clear, TOUCHING)
            if any(gap(part, box) < -TOUCHING for part in parts for box in inside):
                art = set(self.art)
                parts = clusters([box for box in clear if box in art], TOUCHING)
            found += parts
        return found

    def _release_references(self, patches: list[Box]) -> None:
        """A bare "Table 2-2" in a flow chart or on a form is no caption."""
        for caption in self.captions:
            first = caption[0]
            if len(first.text.split()) <= 2 and any(holds(patch, first.box, -SMALLEST) for patch in patches):
                self.figure_captions = [other for other in self.figure_captions if other is not caption]
                for phrase in caption:
                    phrase.role = "label"

    def _release_notes(self, patches: list[Box]) -> None:
        """Sentences on or by a captioned drawing are labels, unless they are set like the running text."""
        drawings = [patch for patch in patches if min(width(patch), height(patch)) > SMALLEST and self._has_art(patch)]
        if not self.figure_captions or not drawings:
            return
        paragraphs: dict[Phrase, list[Phrase]] = defaultdict(list)
        sizes: Counter[float] = Counter()
        for phrase in self.phrases:
            if phrase.role == "prose" and not self._in_margin(phrase.box):
                paragraphs[phrase.opening or phrase].append(phrase)
                if not any(holds(patch, phrase.box) for patch in drawings):
                    sizes[phrase.style.size] += len(phrase.text)
        body = max(SMALLEST_BODY, max(sizes, key=sizes.__getitem__, default=0))
        diagrams = [patch for patch in drawings if self._is_diagram(patch)]
        for first, lines in paragraphs.items():
            box = union(line.box for line in lines)
            sentence = lines[-1].text.endswith((".", ":")) or len(lines) > 1
            wide = width(box) > WIDE_PROSE * first.style.size or len(lines) >= MANY_LINES
            is_note = first.style.size < body - 0.5 or not (sentence and wide)
            reach = CAPTIONED_LABEL_REACH if first.style.size < body - 0.5 or not sentence else -TOUCHING
            if (is_note and any(gap(patch, box) < reach for patch in drawings)) or any(holds(d, box) for d in diagrams):
                for line in lines:
                    line.role = "label"

    def _is_diagram(self, patch: Box) -> bool:
        """Whether it has a caption at its edge, and far more drawing than prose."""
        prose = [phrase.box for phrase in self.phrases if phrase.role == "prose" and holds(patch, phrase.box)]
        return (
            any(0 < gap(patch, caption[0].box) < SMALLEST for caption in self.figure_captions)
            and sum(map(area, prose)) < SPARSE * area(patch)
            and sum(holds(patch, shape) for shape in self.shapes) >= LEAST_SHAPES
        )

    def _has_art(self, box: Box) -> bool:
        return any(holds(box, mark) for mark in self.art)

    def _claim(self, patches: list[Box]) -> None:
        """The captions of a page are all below their figures or all above, whichever serves more of them."""
        captions = [caption for caption in self.figure_captions if all(caption is not d.caption for d in self.drafts)]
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
        text = [phrase.box for phrase in self.phrases if phrase.role != "label" and phrase not in caption] + self.tables
        claims = []
        for patch in patches:
            if min(width(patch), height(patch)) < STRIP_HEIGHT or max(width(patch), height(patch)) < SMALLEST:
                continue
            distance = gap(patch, words)
            on_side = side * (words[1] + words[3] - patch[1] - patch[3]) > 0
            if not on_side or distance > CAPTION_REACH:
                continue
            has_art = self._has_art(patch)
            if not has_art and (not self._is_part(patch) or not self._is_more_than_a_frame(patch)):
                continue
            upper, lower = sorted((patch, words), key=lambda box: box[1])
            between = (min(patch[0], words[0]), upper[3], max(min(patch[2], words[2]), patch[0]), lower[1])
            blocking = [box for box in text if area(common(between, box)) > area(box) / 4]
            if len(blocking) <= (has_art and distance < PART_REACH):  # a line may credit the source
                claims.append((distance + max(0, gap_across(patch, words)) + PART_REACH * len(blocking), patch))
        return min(claims, default=None)

    def _is_more_than_a_frame(self, patch: Box) -> bool:
        """A listing in a frame stays text, though its caption calls it a figure."""
        interior = (patch[0] + TOUCHING, patch[1] + TOUCHING, patch[2] - TOUCHING, patch[3] - TOUCHING)
        inner = [box for box in self.plain if gap(box, interior) < 0 and width(box) < width(interior)]
        return len(inner) >= LEAST_PLAIN

    def _stands_alone(self, box: Box) -> bool:
        if self._in_margin(box) and height(box) < 2 * SMALLEST:
            return False
        if any(phrase.role != "label" and gap(box, phrase.box) < -TOUCHING for phrase in self.phrases):
            return False
        inside = [phrase for phrase in self.phrases if holds(box, phrase.box)]
        pictured = sum(area(picture.box) for picture in self.pictures if holds(box, picture.box)) > area(box) / 3
        if min(width(box), height(box)) < SMALLEST:
            beside = any(gap_down(box, p.box) < 0 and gap_across(box, p.box) < LABEL_REACH for p in self.phrases)
            return pictured and width(box) > STRIP_WIDTH and height(box) > STRIP_HEIGHT and not beside
        if sum(area(phrase.box) for phrase in inside) > area(box) / 4:
            return False  # a decorated box of text
        if pictured:
            return not any(phrase.style.size > 2 * SMALLEST_BODY for phrase in inside)  # a title on a banner
        shapes = [shape for shape in self.shapes if holds(box, shape)]
        large = [shape for shape in shapes if max(width(shape), height(shape)) > LABEL_REACH]
        lines = sum(holds(box, mark) for mark in self.plain)
        if large and len(shapes) + lines >= LEAST_SHAPES:
            return height(box) > 1.5 * SMALLEST or not any("=" in phrase.text for phrase in inside)
        return len(shapes) >= LEAST_SHAPES and height(box) > 2 * SMALLEST

    def _grow(self, draft: Draft, patches: list[Box]) -> None:
        """Take in the nearest patches and labels for as long as the box stays clear of everything else."""
        taken = {phrase for other in self.drafts for phrase in other.labels}
        labels = [phrase for phrase in self.phrases if phrase.role == "label" and phrase not in taken]
        walls = [phrase.box for phrase in self.phrases if phrase.role != "label"] + self.tables
        walls += [other.box for other in self.drafts if other is not draft]
        walls = [wall for wall in walls if gap(wall, draft.box) >= -1]
        parts = [(patch, PART_REACH) for patch in patches if draft.caption and self._is_part(patch)]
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
        draft.labels = [phrase for phrase in labels if holds(draft.box, phrase.box)]

    def _is_part(self, patch: Box) -> bool:
        """Not a logo or a rule of the running head, nor the line over a column or a footnote."""
        return height(patch) > TOUCHING / 2 and not (self._in_margin(patch) and height(patch) < 2 * SMALLEST)

    def _reach(self, label: Phrase, draft: Draft) -> float:
        """How far from the figure this may be and still belong to it."""
        if draft.caption and label.angle == draft.caption[0].angle:
            caption = draft.caption[0].box
            if min(caption[3], draft.box[3]) < label.box[3] and label.box[1] < max(caption[1], draft.box[1]):
                return CAPTION_REACH if gap_across(label.box, draft.box) < 0 else CAPTIONED_LABEL_REACH
        if label.angle != self.page.angle:
            return CAPTIONED_LABEL_REACH
        if self._is_running_text(label, draft):
            return -TOUCHING
        if not any(holds(draft.box, shape) for shape in self.shapes or self.plain):
            return LABEL_REACH if draft.caption and gap_down(label.box, draft.box) < 0 else -TOUCHING
        return CAPTIONED_LABEL_REACH if draft.caption else LABEL_REACH

    def _is_running_text(self, phrase: Phrase, draft: Draft) -> bool:
        """A heading, a short paragraph or a running head, as far as its place and type tell."""
        if gap_down(phrase.box, draft.box) < 0 or not re.search("[A-Za-z]{3}", phrase.text):
            return self._in_margin(phrase.box) and gap(phrase.box, draft.box) > LABEL_REACH
        prose = [other for other in self.phrases if other.role == "prose"]
        if self._in_margin(phrase.box) or phrase.text.endswith((":", ".")):
            return True
        if phrase.style.size < min((other.style.size for other in prose), default=SMALLEST_BODY):
            return False
        at_margin = any(abs(other.box[0] - phrase.box[0]) < 2 for other in prose) or phrase.box[0] < draft.box[0] + 2
        return at_margin or (phrase.style.bold and (not draft.caption or phrase.text[0].isdigit()))

    def _figure(self, draft: Draft) -> Figure:
        figure = Figure(*draft.box, self.page.angle, lines_of(draft.labels), lines_of(draft.caption, " "))
        figure.upright = draft.caption[0].angle if draft.caption else self.page.angle
        figure.caption_above = bool(draft.caption) and draft.caption[0].box[1] < draft.box[1]
        lengths = [picture.length for picture in self.pictures if holds(draft.box, picture.box)]
        shapes = sum(holds(draft.box, shape) for shape in self.shapes)
        figure.likeness = (round(width(draft.box)), round(height(draft.box)), shapes, sum(lengths))
        return figure


def _spans(inner: Box, outer: Box, share: float) -> bool:
    return width(inner) > share * width(outer) and height(inner) > share * height(outer) / 2
