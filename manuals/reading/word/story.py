"""One walk through a text of a Word file (the body, a note or a text box), which yields its paragraphs and tables."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from manuals.reading.blocks import Block, Removal
from manuals.reading.counting import written
from manuals.reading.lists import BULLET
from manuals.reading.paragraphs import Flow, Paragraph, Role, aside_block, body_blocks, contents_of
from manuals.reading.spans import Look, Span, plain_text, struck_out
from manuals.reading.symbols import UNKNOWN, shown_text
from manuals.reading.word import drawings
from manuals.reading.word.counters import Counters, Marker
from manuals.reading.word.equations import read_math, symbol
from manuals.reading.word.fields import GENERATED_LISTS, UNSAVED_NUMBERS, Field, unclosed_fields
from manuals.reading.word.markup import Element, M, R, W, child, name_of, points, value, words
from manuals.reading.word.package import Part
from manuals.reading.word.pages import Pages
from manuals.reading.word.styles import Properties, Styles, heading_level, is_set, read_properties, role_of
from manuals.reading.word.tables import WRAPPERS, read_table

PARAGRAPH, TABLE, RUN, TEXT, RUN_PROPERTIES = W + "p", W + "tbl", W + "r", W + "t", W + "rPr"
CHARACTERS = {W + "tab": "\t", W + "ptab": "\t", W + "cr": "\n", W + "br": "\n", W + "noBreakHyphen": "-"}
NOTE_FORMATS = {"footnote": "decimal", "endnote": "lowerRoman"}
NOTE_REFERENCES = (W + "footnoteReference", W + "endnoteReference")
DRAWINGS = (W + "drawing", W + "pict", W + "object")
EQUATIONS = (M + "oMath", M + "oMathPara")
TYPED_REST = re.compile(r"[.-]?\d")  # of a number whose start is automatic: "1." and "0"
PROMPT = re.compile(r"click (?:or tap )?(?:here )?to enter|choose an? (?:item|building block)", re.I)
TWIPS = 20  # to the point
DEPTH_POINTS = 0.01  # keeps the levels of a list apart where they all have one indent


@dataclass(slots=True)
class Shared:
    """What all the texts of one file have in common."""

    styles: Styles
    counters: Counters
    drawings: drawings.Drawings
    problems: Counter[str]  # how often each warning applies
    notes: dict[tuple[str, str], tuple[Element, Part]]  # by kind and id
    removed: list[Removal] = field(default_factory=list)
    cited: list[Block] = field(default_factory=list)  # notes that have no place in the body yet
    note_counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(NOTE_FORMATS, 0))
    boxed: Flow = field(default_factory=list)  # the paragraphs of text boxes and tables, where covers are often set


@dataclass(slots=True)
class Draft:
    """A paragraph while it is being read."""

    style: str
    level: int = 0
    marker: Marker = field(default_factory=Marker)
    spans: list[Span] = field(default_factory=list)
    page: int | None = None
    hidden: str = ""
    is_generated: bool = False  # by a table of contents or an index
    has_equation: bool = False
    attached: list[Block] = field(default_factory=list)  # charts
    boxed: Flow = field(default_factory=list)


class Story:
    def __init__(self, shared: Shared, part: Part, pages: Pages, root: Element) -> None:
        self._shared, self._part, self._pages = shared, part, pages
        self._fields: list[Field] = []
        self._unclosed = unclosed_fields(root)
        sections = list(root.iter(W + "sectPr"))
        self._next_section = dict(pairwise(sections))

    def read(self, container: Element, with_notes: bool = False) -> Flow:
        """`with_notes` puts each note after the paragraph or table that cites it."""
        flow: Flow = []
        for element in container:
            tag = element.tag
            if tag == PARAGRAPH:
                flow += self._paragraph(element)
            elif tag == TABLE:
                flow += self._table(element)
            elif tag in WRAPPERS and not self._is_prompt(element):
                flow += self.read(element, with_notes)
            elif tag == W + "altChunk":
                self._shared.problems["Inserted files are left out until the document is saved from Word"] += 1
            if with_notes:
                flow += self._shared.cited
                self._shared.cited = []
        return flow

    def _table(self, table: Element) -> Flow:
        style = self._shared.styles.resolve(value(table, W + "tblPr", W + "tblStyle"))
        flow, covered = read_table(table, self._cell, self._pages, "firstRow" in style)
        for text in covered:
            self._remove("hidden under a merged cell", text)
        return flow

    def _cell(self, cell: Element) -> Flow:
        flow = self.read(cell)
        self._shared.boxed += flow
        return flow

    def _is_prompt(self, element: Element) -> bool:
        """The words count too, since programs that fill in a content control often leave it marked as empty."""
        if child(element, W + "sdtPr", W + "showingPlcHdr") is None or not PROMPT.match(words(element)):
            return False
        self._remove("prompt of an empty form field", words(element))
        return True

    def _remove(self, reason: str, text: str) -> None:
        if text.strip():
            self._shared.removed.append(Removal(reason, text.strip(), self._pages.current))

    def _paragraph(self, element: Element) -> Flow:
        settings = child(element, W + "pPr")
        own = read_properties(settings)
        draft = Draft(own.get("pStyle", self._shared.styles.default))
        inherited = self._shared.styles.resolve(draft.style)
        if is_set(inherited | own, "pageBreakBefore"):
            self._pages.start_at_top()
        section = child(settings, W + "sectPr")
        draft.level = heading_level(inherited | own)
        # The empty paragraph that carries a section break is not numbered.
        if section is None or words(element):
            draft.marker = self._shared.counters.count(draft.style, inherited, own)
        self._inline(element, draft, "")
        paragraph = self._finish(draft, inherited, own) if draft.spans or section is None else None
        if section is not None and value(self._next_section.get(section), W + "type") not in (
            "continuous",
            "nextColumn",
        ):
            self._pages.start_at_top()
        if paragraph and (lead_style := value(element, RUN, RUN_PROPERTIES, W + "rStyle")):
            paragraph.lead_level = self._shared.styles.linked_level(lead_style)
        flow: Flow = [paragraph] if paragraph else []
        return flow + _text_boxes(draft.boxed) + draft.attached

    def _finish(self, draft: Draft, inherited: Properties, own: Properties) -> Paragraph | None:
        properties = inherited | own
        marker = draft.marker
        if marker.glued and marker.text != BULLET and TYPED_REST.match(plain_text(draft.spans)):
            draft.spans.insert(0, Span(marker.text, draft.spans[0].look))
            marker = Marker()
        role = role_of(inherited.get("name", ""))
        indent = points(own.get("indent") or marker.indent or inherited.get("indent"), TWIPS)
        paragraph = Paragraph(
            draft.spans,
            draft.page,
            _role(draft, role),
            level=0 if role == "title" else draft.level,
            marker=marker.text,
            indent=round(indent) + marker.depth * DEPTH_POINTS,
            centred=properties.get("jc") == "center",
        )
        self._remove("hidden text", draft.hidden)
        self._shared.removed += struck_out(draft.spans, self._pages.current)
        if UNKNOWN in paragraph.text:
            self._shared.problems[f"Unknown characters of symbol fonts are shown as {UNKNOWN}"] += 1
        is_chapter_label = paragraph.level and " " in marker.text  # its title may be the next paragraph
        return paragraph if is_chapter_label or any(span.html or span.text.strip() for span in draft.spans) else None

    def _inline(self, parent: Element, draft: Draft, link: str) -> None:
        for element in parent:
            tag = element.tag
            if tag == RUN:
                self._run(element, draft, link)
            elif tag in EQUATIONS:
                math = read_math(element)
                draft.has_equation = True
                self._add(draft, Span(math.text, html=math.html))
            elif tag == W + "hyperlink":
                address, anchor = self._part.address(element.get(R + "id")), element.get(W + "anchor")
                self._inline(element, draft, f"{address}#{anchor}" if anchor else address)
            elif tag == W + "fldSimple":
                self._fields.append(Field(element, element.get(W + "instr", ""), in_result=True))
                self._inline(element, draft, link)
                self._end_field(draft, Look())
            elif len(element) and not str(tag).endswith("Pr") and not self._is_prompt(element):
                self._inline(element, draft, link)

    def _run(self, run: Element, draft: Draft, link: str) -> None:
        look, font, hidden = self._shared.styles.run(draft.style, child(run, RUN_PROPERTIES))
        for element in run:
            tag = element.tag
            text = ""
            if tag == TEXT:
                text = shown_text(element.text or "", font)
            elif tag == W + "lastRenderedPageBreak":
                self._pages.noted_break()
            elif tag in CHARACTERS:
                text = CHARACTERS[tag]
                if element.get(W + "type") == "page" and not hidden:
                    self._pages.typed_break()
            elif tag == W + "sym":
                text = symbol(element)
            elif tag == W + "fldChar":
                self._field_mark(element, draft, look)
            elif tag == W + "instrText" and self._fields:
                self._fields[-1].instruction += element.text or ""
            elif tag == W + "ruby":
                text = "".join(map(words, element.iterchildren(W + "rubyBase")))
            elif tag in NOTE_REFERENCES and not hidden:
                self._note(element, draft)
            elif tag in DRAWINGS and not hidden:
                self._drawing(element, draft)
            if hidden:
                draft.hidden += text
            elif text:
                self._add(draft, Span(text, look, link))

    def _add(self, draft: Draft, span: Span) -> None:
        for open_field in self._fields:
            if not open_field.in_result:
                return
            open_field.has_result = True
            span.link = span.link or open_field.link
            draft.is_generated |= open_field.name in GENERATED_LISTS and not span.text.isspace()
        if span.html or not span.text.isspace():
            page = self._pages.write()
            draft.page = draft.page or page
        last = draft.spans[-1] if draft.spans else None
        if last and (last.html or span.html) and last.text[-1:].isalnum() and span.text[:1].isalnum():
            draft.spans.append(Span(" "))  # 1 and the equation 1/2 are not 11/2
        draft.spans.append(span)

    def _field_mark(self, mark: Element, draft: Draft, look: Look) -> None:
        kind = mark.get(W + "fldCharType")
        if kind == "begin" and mark not in self._unclosed:
            self._fields.append(Field(mark))
        elif kind == "separate" and self._fields:
            self._fields[-1].in_result = True
        elif kind == "end":
            self._end_field(draft, look)

    def _end_field(self, draft: Draft, look: Look) -> None:
        if not self._fields:
            return
        ended = self._fields.pop()
        if ended.name in UNSAVED_NUMBERS and not ended.has_result:
            depth = draft.marker.depth if draft.marker.text else None
            number = self._shared.counters.count_field(ended.instruction, draft.level, depth)
            if draft.marker.text or plain_text(draft.spans).strip():
                self._add(draft, Span(number, look))
            else:
                draft.marker = Marker(number)
        elif not ended.has_result and (text := ended.drawn_text()):
            self._add(draft, Span(text, look))

    def _aside_story(self, container: Element, part: Part) -> Flow:
        return Story(self._shared, part, Pages(self._pages.current), container).read(container)

    def _note(self, reference: Element, draft: Draft) -> None:
        kind = name_of(reference).removesuffix("Reference")
        note = self._shared.notes.pop((kind, reference.get(W + "id", "")), None)
        if note is None:
            return
        mark = ""
        if reference.get(W + "customMarkFollows", "0") in ("0", "false"):
            self._shared.note_counts[kind] += 1
            # In brackets, because a bare raised number after a value reads as its exponent.
            mark = f"[{written(self._shared.note_counts[kind], NOTE_FORMATS[kind])}]"
            self._add(draft, Span(mark, Look(script="sup"), html=f"<sup>{mark}</sup>"))
        text, html = contents_of(self._aside_story(*note))
        html = html.replace("<p>", '<p class="footnote">')
        self._shared.cited.append(
            Block("footnote", f"{mark} {text}".strip(), html.replace(">", f">{mark} ", 1), self._pages.current)
        )

    def _drawing(self, drawing: Element, draft: Draft) -> None:
        page = self._pages.current
        for thing in drawings.drawn_things(drawing):
            labels = []
            if thing.tag == drawings.TEXT_BOX:
                flow = self._aside_story(thing, self._part)
                draft.boxed += flow
                self._shared.boxed += flow
            elif thing.tag == drawings.CHART:
                draft.attached += self._shared.drawings.chart(thing, self._part)
            elif thing.tag == drawings.DIAGRAM:
                labels = self._shared.drawings.diagram_labels(thing, self._part)
            elif thing.tag == drawings.WORD_ART:
                labels = [thing.get("string", "")]
            elif (picture := self._shared.drawings.picture(thing, self._part)).html:
                self._add(draft, Span("", html=picture.html))
            draft.boxed += [Paragraph([Span(label)], page) for label in labels if label]


def _role(draft: Draft, of_style: Role) -> Role:
    if draft.is_generated:
        return "contents"
    if draft.has_equation and not any(map(str.isalpha, plain_text(span for span in draft.spans if not span.html))):
        return "equation"
    return of_style


def _text_boxes(flow: Flow) -> list[Block]:
    """Word puts the caption of a floating picture in a text box too, and that is no aside."""
    blocks = body_blocks(flow)
    if all(block.kind in ("caption", "figure", "table") for block in blocks):
        return blocks
    return [aside_block(blocks)]
