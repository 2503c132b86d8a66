"""What could be a heading's number and title: stacked lines are joined, and run-in headings parted from their text."""

import re
from dataclasses import replace

from manuals.reading.numbering import parse_number, split_number
from manuals.reading.pdf.lines import main_style
from manuals.reading.pdf.markup import Spelling, as_text
from manuals.reading.pdf.model import Flow, Line, Passage, Run, Style
from manuals.reading.pdf.paragraphs import SENTENCE_END

MOST_LINES = 3
LARGER = 0.75  # points by which type must exceed the body's to look larger
SMALLER = 1.0  # points by which a bold heading may be smaller than the body
WRAPPED = 1.45  # times the type size: lines further apart are two headings
BARE_LABEL = re.compile("chapter|appendix|part|section", re.I)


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


def find_titles(flow: Flow, body: Style, spelling: Spelling) -> Flow:
    """Give a number and a title to each passage that is short enough for a heading."""
    kept: Flow = []
    for whole in flow:
        if not isinstance(whole, Passage) or whole.role in ("footnote", "code"):
            kept.append(whole)
            continue
        for part in _part_run_in(whole, body):
            above = kept[-1] if kept else None
            if len(part.lines) <= MOST_LINES:
                if isinstance(above, Passage) and _is_stacked(above, part, body):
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
    if prominence(above.style, body) < 2 or (number and title):
        return False
    if not above.title:
        return " " in above.number or below.style.size > body.size + LARGER
    stands_out = above.style.size >= body.size + LARGER or bool(above.number)
    wraps = above.style == below.style and below.space_above < WRAPPED and not SENTENCE_END.search(above.text)
    return wraps and stands_out and "\t" not in below.text


def _part_run_in(passage: Passage, body: Style) -> list[Passage]:
    """Part "**4.2 Materials.** Pipe shall be..." into two. Without a section number it is only a bold opening."""
    line = passage.lines[0]
    if len(line.runs) < 2 or passage.role != "paragraph" or not line.runs[0].style.bold or body.bold:
        return [passage]
    end = next((i for i, run in enumerate(line.runs) if not run.style.bold and re.search(r"\w", run.text)), 0)
    lead = "".join(run.text for run in line.runs[:end])
    number, title = split_number(lead)
    if not (title and number) or (" " not in number and len(parse_number(number).parts) < 2):
        return [passage]
    if not lead.endswith("\t") and (" " in number or not re.search(r"[.:–—]\s*$", lead)):
        return [passage]
    rest = replace(passage, lines=[_with_runs(line, line.runs[end:]), *passage.lines[1:]], space_above=0)
    runs = [*line.runs[: end - 1], line.runs[end - 1]._replace(text=line.runs[end - 1].text.rstrip(".:–— \t"))]
    return [replace(passage, lines=[_with_runs(line, runs)]), rest]


def _with_runs(line: Line, runs: list[Run]) -> Line:
    return replace(line, runs=runs, text="".join(run.text for run in runs).strip(), style=main_style(runs))
