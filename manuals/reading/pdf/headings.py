"""Which passages are headings: by bookmarks, printed contents, numbering and type style."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from manuals.reading.numbering import in_digits
from manuals.reading.pdf.authored import Authored
from manuals.reading.pdf.levels import OUTER_MATTER
from manuals.reading.pdf.model import Flow, Inset, Passage, Style
from manuals.reading.pdf.numbered_headings import numbered_headings, without_clauses
from manuals.reading.pdf.title_shapes import (
    MOST_PLAIN_WORDS,
    MUCH_LARGER,
    SPACED,
    has_outline_number,
    has_title_shape,
    is_contents_title,
    is_sentence,
    is_uniform,
)
from manuals.reading.pdf.titles import DISPLAY, LARGER, is_centred, prominence, title_key

PARAGRAPH = 150  # characters
COVER_PAGES = 4
LOOK_AHEAD = 4  # passages within which text follows a heading
REACH = 15  # pages after its last heading, for which an outline speaks: a form or a report may be bound in after it
FORGOTTEN = 0.8  # of the lines in a style: where the author names this many, the rest were overlooked
HABIT = 3  # uses that make a quiet style, such as italics, one for headings
CONFIRMED_SHARE = 0.5  # of the passages in a style: where this many are known headings, the style is for headings


@dataclass(slots=True)
class Evidence:
    """What the rest of the file says about its headings."""

    authored: Authored
    listed: set[str]  # the keys of the titles in the printed contents, sound or not
    contents_page: int  # where those begin; 0 if there are none
    manual_title: str


def mark_headings(flow: Flow, body: Style, evidence: Evidence) -> list[Passage]:
    passages = [part for part in flow if isinstance(part, Passage)]
    known, guessed = _find_headings(flow, passages, body, evidence)
    found = [part for part in passages if id(part) in known or id(part) in guessed]
    headings = _without_omitted(found, guessed, evidence.authored)
    for heading in headings:
        heading.role = "heading"
        heading.number, heading.title = in_digits(heading.number), " ".join(heading.title.split()).rstrip(":")
        if not heading.title:
            heading.number, heading.title = "", heading.number
    return headings


def _find_headings(flow: Flow, passages: list[Passage], body: Style, evidence: Evidence) -> tuple[set[int], set[int]]:
    """The ids of the headings that a number or the author vouches for, and of those known only by their type."""
    authored = evidence.authored
    cover = _cover_matter(passages, evidence)
    excluded = cover | authored.steps
    shaped = [(i, part) for i, part in enumerate(flow) if isinstance(part, Passage) and has_title_shape(part)]
    shaped = [(i, part) for i, part in shaped if id(part) not in (excluded if has_outline_number(part) else cover)]
    for_text = _text_styles(passages)

    numbered = without_clauses([part for _, part in shaped if part.number], passages, body)
    known = set(map(id, numbered_headings(numbered, body, evidence.listed, for_text)))
    known |= {id(part) for part in passages if id(part) in authored.named and not is_contents_title(part)} - cover

    styled = [(i, part) for i, part in shaped if id(part) not in known and _may_be_styled_heading(part, body)]
    styled = [(i, part) for i, part in styled if part.style not in for_text and not is_sentence(part)]
    unfound = evidence.listed - {title_key(part.title) for part in passages if id(part) in known}
    known |= {id(part) for _, part in styled if title_key(part.title) in unfound}
    leading = [part for i, part in styled if id(part) not in known and _leads_text(flow, i, body, known)]
    return known, _in_heading_styles(leading, [part for _, part in shaped], passages, known, body)


def _in_heading_styles(
    leading: list[Passage], shaped: list[Passage], passages: list[Passage], known: set[int], body: Style
) -> set[int]:
    """Of the short lines that lead into text, those in a type that this manual uses for headings."""
    uses = Counter(part.style for part in shaped)
    openings = Counter(part.lines[0].runs[0].style for part in passages if part.role != "caption")
    confirmed = Counter(part.style for part in shaped if id(part) in known)
    leads = Counter(part.style for part in leading)
    found = set()
    for part in leading:
        style = part.style
        if prominence(style, body) == 2:
            usual = leads[style] >= 2 or style.size >= body.size + LARGER or confirmed[style] > 0
        else:
            is_label = bool(part.number) or ":" in part.title
            usual = leads[style] >= max(HABIT, CONFIRMED_SHARE * openings[style]) and not is_label
        if confirmed[style] >= max(2, CONFIRMED_SHARE * uses[style]) or (usual and _is_aligned(part, body)):
            found.add(id(part))
    return found


def _without_omitted(headings: list[Passage], guessed: set[int], authored: Authored) -> list[Passage]:
    """A guess from the type gives way where the author's outline would have named it."""
    named = Counter(part.style for part in headings if id(part) not in guessed)
    uses = Counter(part.style for part in headings)
    largest = max((style.size for style in named), default=0)
    omitted, below = [], set()
    above: Passage | None = None
    for part in headings:
        if id(part) in authored.levels:
            above = part
        elif above and id(part) in guessed and part.page.number - above.page.number <= REACH:
            overlooked = named[part.style] >= (1 if authored.by_hand else FORGOTTEN * uses[part.style])
            if authored.levels[id(above)] >= authored.depth and part.style not in named:
                below.add(part.style)  # the type of a level that the outline does not go down to
            elif not (overlooked or part.style.size > largest or OUTER_MATTER.fullmatch(part.title)):
                omitted.append(part)
    dropped = {id(part) for part in omitted if part.style not in below}
    return [part for part in headings if id(part) not in dropped]


def _text_styles(passages: list[Passage]) -> set[Style]:
    """Styles that mostly hold sentences. A manual by many hands has several, some larger than its usual one."""
    sentences: dict[Style, list[bool]] = defaultdict(list)
    for part in passages:
        if part.role != "caption" and not part.style.bold:
            sentences[part.style].append(
                part.text.endswith((".", ":")) and len(part.text.split()) > MOST_PLAIN_WORDS / 2
            )
    return {style for style, seen in sentences.items() if sum(seen) >= max(3, len(seen) / 2)}


def _may_be_styled_heading(passage: Passage, body: Style) -> bool:
    if not prominence(passage.style, body) or not is_uniform(passage, body) or "\t" in passage.title:
        return False
    if has_outline_number(passage):
        return False  # its number has been judged already
    # Space is measured in the passage's own type, so display type seems to have little. A subtitle has no number.
    is_apart = passage.space_above > SPACED or (bool(passage.number) and passage.style.size >= DISPLAY * body.size)
    return (passage.role != "item" or bool(passage.number)) and is_apart


def _leads_text(flow: Flow, index: int, body: Style, known: set[int]) -> bool:
    """Whether running text or a known heading comes next, as it does not after a figure's label or a table's title."""
    heading = flow[index]
    assert isinstance(heading, Passage)
    above = flow[index - 1] if index else None
    if (
        isinstance(above, Passage)
        and above.role == "caption"
        and heading.space_above < 2
        and above.style == heading.style
    ):
        return False
    large = heading.style.size >= body.size + LARGER
    for part in flow[index + 1 : index + 1 + LOOK_AHEAD]:
        if isinstance(part, Inset) or part.role == "caption":
            return large and _starts_at_margin(heading)
        if id(part) in known or part.role in ("item", "code"):
            return True
        if abs(part.style.size - body.size) <= 1 and prominence(part.style, body) < 2:
            if len(part.text.split()) >= 5 and part.text.count("\t") < 2:
                return True
        elif not large and (part.style == heading.style or prominence(part.style, body) < 2):
            return False
    return large and _starts_at_margin(heading)


def _starts_at_margin(passage: Passage) -> bool:
    return passage.lines[0].left - passage.margins[0] < passage.style.size


def _is_aligned(passage: Passage, body: Style) -> bool:
    line = passage.lines[0]
    if line.left - passage.margins[0] < 4 * body.size or passage.style.size >= MUCH_LARGER * body.size:
        return True
    return is_centred(passage) and (line.text.isupper() or line.style.size > body.size)


def _cover_matter(passages: list[Passage], evidence: Evidence) -> set[int]:
    """The ids of the passages on covers and title pages, and of the manual's title where the text repeats it."""
    text_page = next((part.page.number for part in passages if len(part.text) > PARAGRAPH), 0)
    cover = set()
    title = title_key(evidence.manual_title)
    last_page = {(part.number, title_key(part.title)): part.page.number for part in passages if " " in part.number}
    for part, after in pairwise([*passages, *passages[-1:]]):
        page = part.page.number
        if evidence.contents_page and page <= evidence.contents_page <= 2 * COVER_PAGES:
            leads = after.page is part.page and (page == evidence.contents_page or len(after.text) > PARAGRAPH / 2)
            named = id(part) in evidence.authored.named and title_key(part.title) != title
            on_cover = page == 1 != evidence.contents_page or not (leads or named)
            on_cover |= last_page.get((part.number, title_key(part.title)), 0) > page  # a chapter bound on its own
        else:
            on_cover = page < min(text_page, COVER_PAGES) and not part.number
        repeats = not part.number and len(part.title.split()) > 2 and title_key(part.title) == title
        if on_cover or (repeats and id(part) not in evidence.authored.named):
            cover.add(id(part))
    return cover
