"""What could be a heading's number and title: stacked lines are joined, and run-in headings parted from their text."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from manuals.reading.numbering import parse_number, split_number
from manuals.reading.pdf.lines import main_style
from manuals.reading.pdf.markup import Spelling, as_text
from manuals.reading.pdf.model import Flow, Line, Passage, Run, Style
from manuals.reading.pdf.paragraphs import SENTENCE_END
from manuals.reading.pdf.source import Bookmark

MOST_LINES = 3
LARGER = 0.75  # points by which type must exceed the body's to look larger
SMALLER = 1.0  # points by which a bold heading may be smaller than the body
DISPLAY = 1.4  # times the body's size
WRAPPED = 1.45  # times the type size: lines further apart are two headings
RUN_IN = re.compile(r"\S+\s+(?:[A-Z][\w/’-]*,? (?:[a-z]{1,4} ){0,2}){0,4}[A-Z][\w/’-]{2,}\. (?=[A-Z(])")
BARE_LABEL = re.compile("chapter|appendix|part|section", re.I)


@lru_cache(maxsize=8192)  # several stages ask for the same ones
def title_key(text: str) -> str:
    """A title without its number, case and punctuation, for comparing."""
    return re.sub(r"[\W_]+", "", (split_number(" ".join(text.split()))[1] or text).casefold())


def prominence(style: Style, body: Style) -> int:
    """2 for type that stands out from the body, 1 for type that only differs, 0 for the body's and small print."""
    if style.size < body.size - SMALLER or (style.mono and not body.mono and not style.bold):
        return 0
    if style.size >= body.size + LARGER or (style.bold and not body.bold):
        return 2
    return int(style.size >= body.size and style._replace(size=body.size) != body)


def is_centred(passage: Passage) -> bool:
    line, (left, right) = passage.lines[0], passage.margins
    return line.left - left > line.style.size and abs(line.left + line.right - left - right) < 2 * line.style.size


def find_titles(flow: Flow, body: Style, spelling: Spelling, bookmarks: list[Bookmark]) -> Flow:
    """Give a number and a title to each passage that is short enough for a heading.

    The titles of `bookmarks` show where headings begin and end on their pages.
    """
    on_page: dict[int, set[str]] = defaultdict(set)
    for bookmark in bookmarks:
        on_page[bookmark.page] |= {title_key(bookmark.title)} - {""}
    kept: Flow = []
    for whole in flow:
        if not isinstance(whole, Passage) or whole.role in ("footnote", "code"):
            kept.append(whole)
            continue
        named = on_page[whole.page.number]
        for part in _part_heading(whole, body, named):
            above = kept[-1] if kept else None
            if len(part.lines) <= MOST_LINES:
                if isinstance(above, Passage) and (_is_stacked(above, part, body) or _is_named(above, part, named)):
                    above.lines += part.lines
                    kept.pop()
                    part = above
                part.number, part.title = split_number(as_text(spelling.unwrap(part.lines)))
            kept.append(part)
    return kept


def _is_stacked(above: Passage, below: Passage, body: Style) -> bool:
    """Whether a heading goes on below: the title under "Chapter 3", or the rest of a title in large type."""
    if above.page is not below.page or not (above.number or above.title) or below.role == "caption":
        return False
    if prominence(below.style, body) < 2 or len(above.lines) > MOST_LINES:
        return False
    number, title = split_number(below.text)
    if BARE_LABEL.fullmatch(above.text):
        return bool(split_number(f"{above.text} {below.text}")[0])
    if number and title:
        return False
    if prominence(above.style, body) < 2:  # a plain "Chapter 3" over a title in display type
        return " " in above.number and not above.title and below.style.size >= DISPLAY * body.size
    if not above.title:
        return " " in above.number or below.style.size > body.size + LARGER
    stands_out = above.style.size >= body.size + LARGER or bool(above.number)
    wraps = above.style == below.style and below.space_above < WRAPPED and not SENTENCE_END.search(above.text)
    return wraps and stands_out and "\t" not in below.text


def _is_named(above: Passage, below: Passage, named: set[str]) -> bool:
    """Whether the two are one title of the author's, and the first alone is none."""
    if not (named and above.title) or above.page is not below.page or above.style != below.style:
        return False
    whole = title_key(f"{above.text} {below.text}")
    return whole in named and title_key(above.text) not in named and whole != title_key(below.text)


def _part_heading(passage: Passage, body: Style, named: set[str]) -> list[Passage]:
    """Part a heading from the text that runs on after it, on its own line or without a space below."""
    first, *others = passage.lines
    if passage.role not in ("paragraph", "item"):
        return [passage]
    if end := _run_in_end(first, body, named):
        lead, rest = _cut(first, end)
        lines = [rest, *others]
    elif (
        named
        and others
        and others[0].text[0].isupper()
        and first.right < others[0].right
        and title_key(first.text) in named
    ):
        if title_key(passage.text) in named:
            return [passage]
        lead, lines = first, others
    else:
        return [passage]
    return [replace(passage, lines=[lead]), replace(passage, lines=lines, space_above=0, role="paragraph")]


def _run_in_end(line: Line, body: Style, named: set[str]) -> int:
    """Where the text starts in "**4.2 Materials.** Pipe shall be...". Most bold openings without a number are terms."""
    style = line.runs[0].style
    if len(line.runs) > 1 and prominence(style, body):
        end = next((i for i, run in enumerate(line.runs) if _is_plainer(run, style)), 0)
        lead = "".join(run.text for run in line.runs[:end])
        number, title = split_number(lead)
        closed = bool(re.search(r"[.:–—]\s*$", lead))
        if closed and title_key(lead) in named:
            return len(lead)
        if title and " " in number:
            # A coding guide sets fields beside "Item 12 — Route". In a sentence, such a lead is a cross-reference.
            return len(lead) if style.bold and "\t" in line.text[len(lead) - 1 :] else 0
        if title and _is_compound(number) and (closed or lead.endswith("\t")):
            return len(lead)
    # Specifications set "627.03 Materials. Cable shall..." all in one type.
    plain = RUN_IN.match(line.text) if line.text[0].isdigit() else None
    return plain.end() if plain and _is_compound(split_number(plain[0])[0]) else 0


def _is_plainer(run: Run, lead: Style) -> bool:
    plainer = not run.style.bold if lead.bold else run.style != lead
    return plainer and not run.script and bool(re.search(r"\w", run.text))


def _is_compound(number: str) -> bool:
    return bool(number) and len(parse_number(number).parts) > 1


def _cut(line: Line, end: int) -> tuple[Line, Line]:
    """The line before and from a character. The mark that closed the heading goes."""
    lead, rest, start = [], [], 0
    stop = len("".join(run.text for run in line.runs)[:end].rstrip(".:–— \t"))
    for run in line.runs:
        lead.append(run._replace(text=run.text[: max(0, stop - start)]))
        rest.append(run._replace(text=run.text[max(0, end - start) :]))
        start += len(run.text)
    return _with_runs(line, [run for run in lead if run.text]), _with_runs(line, [run for run in rest if run.text])


def _with_runs(line: Line, runs: list[Run]) -> Line:
    return replace(line, runs=runs, text="".join(run.text for run in runs).strip(), style=main_style(runs))
