"""Lines in reading order -> passages, each with a first guess at its role."""

import math
import re
from collections import Counter
from itertools import pairwise

from manuals.reading.pdf.columns import Column, is_prose, reading_order
from manuals.reading.pdf.model import Flow, Inset, Line, Page, Passage, Role, Sidebar, Style

# In units of the type size.
USUAL_LEADING = 1.2
EXTRA_SPACE = 0.22  # this much more than the usual leading parts paragraphs
INDENT = 0.8
CHARACTER_WIDTH = 0.6  # a generous average
INLINE_PICTURE = 3.2  # an icon or a fraction in a sentence pushes its line down this far

STRAY = 3  # characters: the piece of a formula that stands above its line
FOOTNOTE_ZONE = 0.6  # of the page's height
SEPARATOR_LENGTHS = (36, 260)  # points: the short rule above footnotes
BULLETS = "❍❑❒⬧⧫⬥★⇨•●○◦▪■□◆♦◊❖➢►▶‣⁃·∙⋅✓→"
MARKER = re.compile(
    rf"([{BULLETS}])\s*|([-–—*o]|[−§](?!\s+\d))\s+(?=[\w“\"(])"
    r"|(\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})\)|(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4})\.)\s+(?=\S)"
)
CAPTION = re.compile(
    r"(?i:table|figure|fig\.|exhibit|chart|photo|plate|listing|worksheet)\s+[A-Z]{0,2}[-–.]?\d+(?:[-–.‑][A-Z\d]+)*[a-z]?"
    r"(?:[.:]?\s*$|[.:]\s|\s*[-–—]\s*[A-Z]|\t|\s+[A-Z]|\s+\((?![^)]*\),? [a-z]))"
)
SECTION_NUMBER = re.compile(r"[A-Z]?\d*(?:[.-]\d+)+\.?\s+[A-Z]")
DEFINITION = re.compile(r"[^\s=]{1,12}(?:,? [^\s=]{1,4})?\s=\s")  # of a symbol, below an equation
SENTENCE_END = re.compile(r"[.:?!][\"”’)\]]*$")
LEADS_ON = re.compile(r"\b(?:in|see|of|on|by|from|and|or|to|with|using|per|the)$")  # no paragraph ends so
NOTE_NUMBER = re.compile(r"(\d{1,3}|[*†‡]+)\.?\s")
BARE_NUMBER = re.compile(r"(\d{1,2})\t(?=[A-Z][^\t]*$)")
LONG_WORD = re.compile(r"[A-Za-z]{4}")


def body_style(pages: list[Page]) -> Style:
    """The style of most of the prose."""
    weights: Counter[Style] = Counter()
    for page in pages:
        for line in page.lines:
            weights[line.style] += len(line.text) * (20 if is_prose(line) and not line.style.mono else 1)
    return max(weights, key=weights.__getitem__, default=Style("", 10, False, False, False, ()))


def find_passages(pages: list[Page], body: Style) -> Flow:
    ordered = [(page, reading_order(page)) for page in pages]
    leading = _leading([column for _, columns in ordered for column in columns])
    flow: Flow = []
    for page, columns in ordered:
        for column in columns:
            parts = split_column(column, page, leading)
            for part in parts:
                if isinstance(part, Passage):
                    part.role = _role(part, body)
            _mark_footnotes(parts, body)
            flow += parts
    return flow


def split_column(column: Column, page: Page, leading: dict[float, float]) -> Flow:
    lines = [part for part in column if isinstance(part, Line)]
    margins = (min((line.left for line in lines), default=0), max((line.right for line in lines), default=0))
    flow: Flow = []
    current: Passage | None = None
    for part in column:
        if not isinstance(part, Line):
            flow.append(Inset(part, page))
            current = current if isinstance(part, Sidebar) else None
        elif current and _continues(current, part, leading):
            current.lines.append(part)
        else:
            space = (part.baseline - current.lines[-1].baseline) / part.style.size if current else math.inf
            current = Passage([part], page, margins, space)
            flow.append(current)
    return flow


def _leading(columns: list[Column]) -> dict[float, float]:
    """For each type size, the usual distance between the lines of one sentence."""
    seen: Counter[tuple[float, float]] = Counter()
    for column in columns:
        for above, below in pairwise(part for part in column if isinstance(part, Line)):
            size, step = below.style.size, below.baseline - above.baseline
            if above.style.size == size and below.text[0].islower() and size <= step < 2.6 * size and is_prose(above):
                seen[size, round(step / size, 1)] += 1
    return {size: step for (size, step), count in reversed(seen.most_common()) if count > 2}


def _continues(passage: Passage, line: Line, leading: dict[float, float]) -> bool:
    last, size = passage.lines[-1], line.style.size
    step = (line.baseline - last.baseline) / size
    usual = max(leading.get(size, USUAL_LEADING), USUAL_LEADING)
    mid_sentence = line.text[0].islower() and not SENTENCE_END.search(last.text)
    if mid_sentence and step < INLINE_PICTURE and _wraps(last, line, passage.margins[1]):
        return True
    if step > usual + (3 if mid_sentence else 1) * EXTRA_SPACE or abs(last.style.size - size) > 0.5 + mid_sentence:
        return False
    if line.left > last.right or line.right < last.left:
        return False
    if last.style.mono and line.style.mono and not is_prose(last):
        return True
    if _is_row(last) or _is_row(line):
        return mid_sentence and not _is_row(line) and line.left > last.left + size
    # Beside a picture or in a quotation, a paragraph has a margin of its own.
    own_margin = len(passage.lines) > 1 and is_prose(passage.lines[0])
    full = is_full(last, line, max(x.right for x in (*passage.lines[-4:], line)) if own_margin else passage.margins[1])
    if DEFINITION.match(line.text) and (not full or DEFINITION.match(last.text)):
        return False
    if marker := MARKER.match(line.text):
        # A sentence may wrap just before "(2) the slope" or "12. The".
        wrapped = full and not marker[1] and "\t" not in marker[0] and not re.search(r"[.:;]$|\b(?:and|or)$", last.text)
        if full and last.text.count("(") > last.text.count(")"):
            return True
        return wrapped and is_prose(last) and not MARKER.match(passage.lines[0].text) and not last.style.bold
    if _set_apart(last, line) and not (full and mid_sentence and is_prose(last)):
        return False
    if mid_sentence:
        return True
    if SECTION_NUMBER.match(line.text) or CAPTION.match(line.text):
        unfinished = LEADS_ON.search(last.text) or (full and not SENTENCE_END.search(last.text))
        return bool(unfinished) and is_prose(last) and not last.style.bold
    centred = abs(line.left + line.right - last.left - last.right) < size and abs(line.left - last.left) > 1
    if centred and not SENTENCE_END.search(last.text):
        return True
    shift = (line.left - last.left) / size
    if SENTENCE_END.search(last.text) and abs(shift) > INDENT and len(passage.lines) > 1:
        return False
    return full or last.text.endswith((",", "-", " and", " of", " the", " for"))


def _wraps(last: Line, line: Line, margin: float) -> bool:
    """Whether a line in small letters is plainly the rest of the sentence above it."""
    alike = last.style is line.style or last.style == line.style
    if not alike or line.style.mono or not 0 <= last.left - line.left + 1 < 4 * line.style.size:
        return False
    if last.text[-1] == ";" or MARKER.match(line.text) or DEFINITION.match(line.text):
        return False
    return (
        is_prose(last)
        and is_full(last, line, margin)
        and last.text.count("\t") + line.text.count("\t") < 2
        and (is_prose(line) or "\t" not in last.text + line.text)
    )


def is_full(line: Line, following: Line, margin: float) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    word = following.text.split(maxsplit=1)[0]
    return line.right + (len(word) + 3) * CHARACTER_WIDTH * line.style.size > margin


def _is_row(line: Line) -> bool:
    """Whether it has cells. The gap after a marker or a number makes none, nor do those of a loosely justified line."""
    if "....." in line.text:
        return True
    if "\t" not in line.text:
        return False
    first, _, rest = line.text.partition("\t")
    if "\t" not in rest and (MARKER.fullmatch(first + " x", endpos=len(first) + 1) or _is_label(first)):
        return False
    return not re.fullmatch(r"(?:[a-z]+[,.]?[ \t]){3,}[a-z]+[,.]?", line.text)


def _is_label(text: str) -> bool:
    return bool(re.fullmatch(rf"[{BULLETS}o*–-]|(?:[A-Z][a-z]+ )?\(?(?:[A-Z]?[\d.–-]*\d\w?|\w|[ivx]+)[.):]?", text))


def _set_apart(above: Line, below: Line) -> bool:
    """Whether one line is wholly in a style that the other does not start or end in, as a heading is."""
    end, start = above.runs[-1].style, below.runs[0].style
    if above.style[2:] == below.style[2:] and above.style.family == below.style.family:
        return False
    if end == start:
        return False
    return len({run.style[2:] for run in above.runs}) == 1 or len({run.style[2:] for run in below.runs}) == 1


def _role(passage: Passage, body: Style) -> Role:
    first = passage.lines[0]
    if CAPTION.match(first.text):
        return "caption"
    title = len(passage.lines) == 1 and first.style.bold and first.style.size >= body.size
    if not body.mono and not title and all(run.style.mono for line in passage.lines for run in line.runs):
        return "code"
    if MARKER.match(first.text) and (LONG_WORD.search(passage.text) or "=" not in passage.text):
        return "item"
    return "paragraph"


def _mark_footnotes(column: Flow, body: Style) -> None:
    """Small type that closes a column, from a note's mark or a short rule on."""
    notes: list[Passage] = []
    for part in reversed(column):
        if not isinstance(part, Passage) or part.style.size >= body.size:
            return
        notes.append(part)
        first = part.lines[0]
        if _is_separated(part) or (
            first.top > FOOTNOTE_ZONE * part.page.sheet.size(first.angle)[1] and _is_marked(part)
        ):
            for note in notes:
                note.role = "footnote"


def _is_marked(note: Passage) -> bool:
    """Its mark is raised, or it stands on the line and is raised where the page cites it."""
    first = note.lines[0]
    if first.runs[0].script == "sup":
        return True
    number = NOTE_NUMBER.match(first.text)
    above = (run for line in note.page.lines if line.baseline < first.baseline for run in line.runs)
    return bool(number and any(run.script == "sup" and run.text.strip() == number[1] for run in above))


def _is_separated(note: Passage) -> bool:
    """Whether it is below the footnotes' rule. One that runs on from the page before has no mark."""
    first = note.lines[0]
    if (
        first.top < FOOTNOTE_ZONE * note.page.sheet.size(first.angle)[1]
        or note.role != "paragraph"
        or not is_prose(first)
    ):
        return False
    near = [rule for rule in note.page.low_rules if -1 < first.top - rule[1] < 2 * first.style.size]
    return len(near) == 1 and all(
        abs(left - note.margins[0]) < first.style.size
        and SEPARATOR_LENGTHS[0] < right - left < min(SEPARATOR_LENGTHS[1], (note.margins[1] - left) * 0.6)
        for left, _, right, _ in near
    )


def join_continuations(flow: Flow) -> Flow:
    """Join paragraphs that run on in the next column or page, past any footnotes, tables and captions between."""
    _mark_counted(flow)
    joined: Flow = []
    unfinished: Passage | None = None
    note: Passage | None = None  # the latest footnote
    interrupted, reached = False, 0  # the page on which the unfinished paragraph stops
    for part in flow:
        if isinstance(part, Inset):
            interrupted = True
        elif part.role == "footnote":
            if (
                note
                and note.page.number >= part.page.number - 1
                and not _is_marked(part)
                and not MARKER.match(part.text)
            ):
                note.continuation += part.lines
                continue
            note = part
        elif unfinished and _runs_on(unfinished, part, interrupted):
            unfinished.continuation += part.lines
            interrupted, reached = False, part.page.number
            continue
        elif part.role == "caption" or (unfinished and part.page.number <= reached + 1 and _floats(part, unfinished)):
            interrupted = True
        elif part.lines[0].angle == part.page.angle:
            unfinished = part if part.role in ("paragraph", "item") else None
            interrupted, reached = False, part.page.number
        joined.append(part)
    return joined


def _mark_counted(flow: Flow) -> None:
    """Once the headings are known, paragraphs that count on without a dot or bracket are the items of a list."""
    previous: tuple[int, Passage] | None = None
    for part in flow:
        if not isinstance(part, Passage) or part.role in ("item", "footnote"):
            continue
        number = BARE_NUMBER.match(part.lines[0].text) if part.role == "paragraph" else None
        if number and previous and previous[0] + 1 == int(number[1]):
            previous[1].role = part.role = "item"
        previous = (int(number[1]), part) if number else None


def _floats(part: Passage, before: Passage) -> bool:
    """Whether it is in the small type of a table's notes or a figure's labels, or a stray, and cuts into a sentence."""
    last = (before.continuation or before.lines)[-1]
    small = part.role != "heading" and (part.style.size < last.style.size - 0.5 or len(part.text) <= STRAY)
    return small and is_prose(last) and not SENTENCE_END.search(last.text) and last.text[-1] != ";"


def _runs_on(before: Passage, after: Passage, interrupted: bool) -> bool:
    last, first = (before.continuation or before.lines)[-1], after.lines[0]
    if after.space_above < math.inf and not interrupted:
        return False
    if first.angle != last.angle or last.style.size != first.style.size or SENTENCE_END.search(last.text):
        return False
    if not is_prose(last) or _is_row(last) or _is_row(first):
        return False
    leads_on = bool(LEADS_ON.search(last.text)) and first.runs[0].style == last.style
    if after.role == "caption":  # "is given in", and over the page "Table 5.7. Should the basin"
        return leads_on and not interrupted and is_prose(first)
    if after.role != "paragraph":
        return False
    if first.text[0].islower() or (leads_on and (is_prose(first) or not interrupted)):
        return True
    return not interrupted and is_full(last, first, before.margins[1]) and is_prose(first)
