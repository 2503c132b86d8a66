"""What a page has from which figures can be made: captions, frames, and patches of marks that lie close together."""

from collections import Counter, defaultdict

from manuals.reading.blocks import Box
from manuals.reading.pdf.figures.boxes import (
    area,
    clusters,
    gap,
    gap_across,
    height,
    holds,
    union,
    width,
)
from manuals.reading.pdf.figures.marks import Marks
from manuals.reading.pdf.figures.phrases import FIGURE_WORD, Phrase, whole_caption
from manuals.reading.pdf.model import Page, box_around
from manuals.reading.pdf.tables.model import Table

# In points.
TOUCHING = 5
SMALLEST = 36  # anything narrower or lower is an icon
CAPTIONED_LABEL_REACH = 26
SMALLEST_BODY = 9  # type size

MARGIN = 0.11  # of the page's height: where running heads and their logos are
RUNNING_HEADS = 0.08  # of its height: a full-page figure may reach into the margin, but not this far
WHOLE_PAGE = 0.8  # of its area
WIDE_PROSE = 18  # times the type size: a legend or the text in a flow chart's box is narrower
MANY_LINES = 5  # make running text of a narrow paragraph too
TABLE_WORDS = 60  # under a header make a table, whatever is drawn across it
SPARSE = 1 / 12  # of a figure's area may be sentences
LEAST_SHAPES = 3  # in a drawing without a caption, unless it has a long one
FILLED_SHARE, FILLED_CELLS = 0.4, 4  # a table has text in this many of its cells, and a chart's grid in fewer


class Survey:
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
        rooms = [(self._frame(c, marks) or self._form(c, marks, tables), c) for c in self.figure_captions]
        self.frames = [(room, caption) for room, caption in rooms if room]
        self.tables = [box_around([table]) for table in tables if not self._is_grid(table)]
        self.plain = [box for box in marks.plain if not self._is_backdrop(box)]
        for table in self.tables:
            self.plain = [box for box in self.plain if not holds(table, box, TOUCHING)]
            self.shapes = [box for box in self.shapes if not holds(table, box)]
        self.art = [picture.box for picture in self.pictures] + self.shapes

    def _is_backdrop(self, box: Box) -> bool:
        """A page background, a watermark, a scan under its text layer, or an ornament in the margin."""
        if box[2] - box[0] < self.paper[2] / 2:
            return False
        if box[3] < MARGIN * self.paper[3] or box[1] > (1 - MARGIN) * self.paper[3]:
            return height(box) < SMALLEST
        return area(box) > WHOLE_PAGE * area(self.paper) and any(
            holds(box, phrase.box) and not self.in_margin(phrase.box) for phrase in self.phrases
        )

    def in_margin(self, box: Box, share: float = MARGIN) -> bool:
        middle = (box[1] + box[3]) / 2
        return not share * self.paper[3] < middle < (1 - share) * self.paper[3]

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

    def _form(self, caption: list[Phrase], marks: Marks, tables: list[Table]) -> Box | None:
        """A filled-in worksheet beside a figure's caption is shown whole, with the tables and the title that it has."""
        words = union(phrase.box for phrase in caption)
        for patch in clusters(marks.plain + self.shapes, TOUCHING) if len(tables) > 1 else ():
            if 0 < gap(patch, words) < SMALLEST and sum(holds(patch, box_around([table])) for table in tables) > 1:
                prose = [phrase for phrase in self.phrases if phrase.role == "prose" and holds(patch, phrase.box)]
                if sum(area(phrase.box) for phrase in prose) < SPARSE * area(patch):
                    return patch[0] - 2, patch[1] - 2, patch[2] + 2, patch[3] + 2
        return None

    def room_above(self, caption: list[Phrase]) -> Box | None:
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

    def _is_grid(self, table: Table) -> bool:
        """Whether this is the grid of a chart or the boxes of a diagram, and no table."""
        if any(holds(frame, box_around([table])) for frame, _ in self.frames):
            return True
        if not self.figure_captions and table.header and len(table.text.split()) > TABLE_WORDS:
            return False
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

    def patches(self) -> list[Box]:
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
            depth = SMALLEST if caption in self.figure_captions else 0
            if len(first.text.split()) <= 2 and any(holds(patch, first.box, -depth) for patch in patches):
                self.figure_captions = [other for other in self.figure_captions if other is not caption]
                for phrase in caption:
                    phrase.role = "label"

    def _release_notes(self, patches: list[Box]) -> None:
        """Sentences on or by a captioned drawing are labels, unless they are set like the running text."""
        drawings = [patch for patch in patches if min(width(patch), height(patch)) > SMALLEST and self.has_art(patch)]
        if not self.figure_captions or not drawings:
            return
        paragraphs: dict[Phrase, list[Phrase]] = defaultdict(list)
        sizes: Counter[float] = Counter()
        for phrase in self.phrases:
            if phrase.role == "prose" and not self.in_margin(phrase.box, RUNNING_HEADS):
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

    def has_art(self, box: Box) -> bool:
        return any(holds(box, mark) for mark in self.art)


def _spans(inner: Box, outer: Box, share: float) -> bool:
    return width(inner) > share * width(outer) and height(inner) > share * height(outer) / 2
