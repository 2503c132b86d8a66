"""Which passages are headings: by bookmarks, printed contents, numbering and type style."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from manuals.reading.numbering import Number, in_digits, ordinals, parse_number
from manuals.reading.pdf.authored import Authored
from manuals.reading.pdf.contents import TITLE as CONTENTS_TITLE
from manuals.reading.pdf.levels import OUTER_MATTER, TOP_LABELS
from manuals.reading.pdf.model import Flow, Inset, Passage, Style
from manuals.reading.pdf.titles import LARGER, SMALLER, is_centred, prominence, title_key

MOST_WORDS = 22
MOST_UNNUMBERED_WORDS = 14
MOST_PLAIN_WORDS = 11  # in the body's type, more is a numbered clause or step
PARAGRAPH = 150  # characters
COVER_PAGES = 4
MUCH_LARGER = 1.25  # times the body's size
LOOK_AHEAD = 4  # passages within which text follows a heading
REACH = 15  # pages after its last heading, for which an outline speaks: a form or a report may be bound in after it
FORGOTTEN = 0.8  # of the lines in a style: where the author names this many, the rest were overlooked
CLAUSE_SHARE = 0.6
SPACED = 1.3  # times the type size, from the line above
NEIGHBOURS = 3  # numbers on either side, among which a number must fit
HABIT = 3  # uses that make a quiet style, such as italics, one for headings
CONFIRMED_SHARE = 0.5  # of the passages in a style: where this many are known headings, the style is for headings

WORDS = re.compile(r"[^\W\d_]{3}")
NOT_A_TITLE = re.compile(
    r"^.{0,30}[=≤≥∑√]|^(?:notes?|sources?|where|warning|caution)\s*[:,]|^where$"
    r"|^(?:table|figure) \d|___|https?:|www\.|@|[,;]$|^by [A-Z]\w* [A-Z]\.|\(cont(?:inued|\.|.d)\)",
    re.I,
)


@dataclass(slots=True)
class Evidence:
    """What the rest of the file says about its headings."""

    authored: Authored
    listed: set[str]  # the keys of the titles in the printed contents, sound or not
    contents_page: int  # where those begin; 0 if there are none
    manual_title: str


def mark_headings(flow: Flow, body: Style, evidence: Evidence) -> list[Passage]:
    passages = [part for part in flow if isinstance(part, Passage)]
    authored = evidence.authored
    cover = _cover_matter(passages, evidence)
    excluded = cover | authored.steps
    shaped = [(i, part) for i, part in enumerate(flow) if isinstance(part, Passage) and _has_title_shape(part)]
    shaped = [(i, part) for i, part in shaped if id(part) not in (excluded if _has_outline_number(part) else cover)]
    for_text = _text_styles(passages)
    clauses = _clause_kinds(passages, body)
    outlined = [part for _, part in shaped if part.number and _kind(part) not in clauses]
    known = {id(part) for part in _numbered(outlined, body, evidence.listed, for_text)}
    known |= {id(part) for part in passages if id(part) in authored.named and not _is_contents_title(part)} - cover
    styled = [(i, part) for i, part in shaped if id(part) not in known and _may_be_styled_heading(part, body)]
    styled = [(i, part) for i, part in styled if part.style not in for_text and not _is_sentence(part)]
    unfound = evidence.listed - {title_key(part.title) for part in passages if id(part) in known}
    known |= {id(part) for _, part in styled if title_key(part.title) in unfound}
    leading = [part for i, part in styled if id(part) not in known and _leads_text(flow, i, body, known)]
    guessed = _in_heading_styles(leading, [part for _, part in shaped], passages, known, body)
    headings = _without_omitted(
        [part for part in passages if id(part) in known or id(part) in guessed], guessed, authored
    )
    for heading in headings:
        heading.role = "heading"
        heading.number, heading.title = in_digits(heading.number), " ".join(heading.title.split()).rstrip(":")
        if not heading.title:
            heading.number, heading.title = "", heading.number
    return headings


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
            usual = leads[style] >= max(HABIT, CONFIRMED_SHARE * openings[style]) and not (
                part.number or ":" in part.title
            )
        if confirmed[style] >= max(2, CONFIRMED_SHARE * uses[style]) or (usual and _is_aligned(part, body)):
            found.add(id(part))
    return found


def _without_omitted(headings: list[Passage], guessed: set[int], authored: Authored) -> list[Passage]:
    """A guess from the type gives way where the author's outline would have named it."""
    named = Counter(part.style for part in headings if id(part) not in guessed)
    uses = Counter(part.style for part in headings)
    omitted, below = [], set()
    above: Passage | None = None
    for part in headings:
        if id(part) in authored.levels:
            above = part
        elif above and id(part) in guessed and part.page.number - above.page.number <= REACH:
            if authored.levels[id(above)] >= authored.depth and part.style not in named:
                below.add(part.style)  # the type of a level that the outline does not go down to
            elif named[part.style] < FORGOTTEN * uses[part.style] and not OUTER_MATTER.fullmatch(part.title):
                omitted.append(part)
    dropped = {id(part) for part in omitted if part.style not in below}
    return [part for part in headings if id(part) not in dropped]


def _has_outline_number(passage: Passage) -> bool:
    return " " in passage.number or (bool(passage.number) and len(parse_number(passage.number).parts) > 1)


def _is_contents_title(passage: Passage) -> bool:
    return not passage.number and bool(CONTENTS_TITLE.fullmatch(passage.title))


def _text_styles(passages: list[Passage]) -> set[Style]:
    """Styles that mostly hold sentences. A manual by many hands has several, some larger than its usual one."""
    sentences: dict[Style, list[bool]] = defaultdict(list)
    for part in passages:
        if part.role != "caption" and not part.style.bold:
            sentences[part.style].append(
                part.text.endswith((".", ":")) and len(part.text.split()) > MOST_PLAIN_WORDS / 2
            )
    return {style for style, seen in sentences.items() if sum(seen) >= max(3, len(seen) / 2)}


def _clause_kinds(passages: list[Passage], body: Style) -> set[tuple[str, Style]]:
    """The kinds of number, in plain type, that mostly open sentences: the steps of a procedure, or its clauses."""
    sentences: dict[tuple[str, Style], list[bool]] = defaultdict(list)
    for part in passages:
        if _has_outline_number(part) and prominence(part.style, body) < 2:
            sentences[_kind(part)].append(_is_sentence(part) and len(part.title.split()) > MOST_PLAIN_WORDS / 2)
    return {kind for kind, seen in sentences.items() if sum(seen) >= max(3, CLAUSE_SHARE * len(seen))}


def _kind(passage: Passage) -> tuple[str, Style]:
    return parse_number(passage.number).shape, passage.style


def _has_title_shape(passage: Passage) -> bool:
    title = passage.title
    if passage.role in ("caption", "code") or passage.lines[0].angle != passage.page.angle:
        return False
    if not title:
        return " " in passage.number
    if ("\t" in title and not (" " in passage.number and passage.style.bold)) or _is_contents_title(passage):
        return False
    starts_well = (
        title[0].isupper() or title[0].isdigit() or title[0] in '[“"' or (passage.style.bold and bool(passage.number))
    )
    return (
        starts_well and bool(WORDS.search(title)) and len(title.split()) <= MOST_WORDS and not NOT_A_TITLE.search(title)
    )


def _is_sentence(passage: Passage) -> bool:
    words = len(passage.title.split())
    if passage.title.endswith(":"):
        return words > MOST_PLAIN_WORDS / 2
    return passage.title.endswith(".") or (words > MOST_UNNUMBERED_WORDS and not passage.style.bold)


def _is_uniform(passage: Passage, body: Style) -> bool:
    """Whether all of it stands out, unlike a sentence that opens with a bold term."""
    runs = [run for line in passage.lines for run in line.runs if WORDS.search(run.text) and not run.script]
    return all(prominence(run.style, body) >= prominence(passage.style, body) for run in runs)


def _numbered(shaped: list[Passage], body: Style, keys: set[str], for_text: set[Style]) -> list[Passage]:
    """Headings with a number like 4.3 or Chapter 4. In plain type, the number must fit those around it."""
    numbered = [(part, parse_number(part.number)) for part in shaped]
    # A bare "4" counts where 4.1 is the next number of all. Elsewhere it may as well open a list item.
    taken = {number.parts for _, number in numbered if number.label in TOP_LABELS}
    chapters = {
        id(part)
        for (part, number), (_, after) in pairwise(numbered)
        if _opens(number, after) and number.parts not in taken and not _is_sentence(part)
    }
    numbered = [
        (part, number)
        for part, number in numbered
        if _has_outline_number(part) or part.number.endswith(".0") or id(part) in chapters
    ]
    found = []
    for index, (part, number) in enumerate(numbered):
        coming = [after for _, after in numbered[index + 1 : index + 1 + NEIGHBOURS]]
        fits = any(follows(number, after) for after in coming) or any(
            follows(before, number) for _, before in numbered[max(0, index - NEIGHBOURS) : index]
        )
        listed = title_key(part.title) in keys
        rank = prominence(part.style, body) if _is_uniform(part, body) and part.style not in for_text else 0
        if rank == 2:
            accepted = bool(number.label) or fits or listed or (number.parts[0] != "0" and not _is_sentence(part))
        elif number.label:
            leads = bool(coming) and _opens(number, coming[0]) and _is_set_apart(part, body)
            accepted = not _is_sentence(part) and (leads or (rank == 1 and (fits or listed)))
        else:
            brief = len(part.title.split()) <= (MOST_PLAIN_WORDS // 2 if _is_sentence(part) else MOST_PLAIN_WORDS)
            is_title = brief or (rank == 1 and not _is_sentence(part))
            accepted = _is_set_apart(part, body) and (listed or (fits and is_title))
        if accepted:
            found.append(part)
    return _without_summaries(found, body)


def _opens(number: Number, after: Number) -> bool:
    return after.is_under(number) and follows(number, after)


def _is_set_apart(passage: Passage, body: Style) -> bool:
    return passage.style.size >= body.size - SMALLER and passage.space_above > SPACED


def _without_summaries(headings: list[Passage], body: Style) -> list[Passage]:
    """An introduction may list "Chapter 3: Inlets" in bold, well before the chapter itself in larger type."""
    largest: dict[str, float] = defaultdict(float)
    best: dict[tuple[str, str], tuple[float, bool]] = {}
    for heading in headings:
        label = parse_number(heading.number).label
        largest[label] = max(largest[label], heading.style.size)
        for itself in ((heading.number.lower(), title_key(heading.title) or label), (heading.number.lower(), "")):
            best[itself] = max(best.get(itself, (0, False)), (heading.style.size, heading.style.bold))
    kept = []
    for heading in headings:
        style, label = heading.style, parse_number(heading.number).label
        # Numbers start again in each chapter of some manuals, so a line that stands out must match in title too.
        title = title_key(heading.title) or label if prominence(style, body) == 2 else ""
        is_small = label in ("chapter", "volume", "part") and style.size * MUCH_LARGER <= largest[label]
        if (style.size, style.bold) >= best[heading.number.lower(), title] and not is_small:
            kept.append(heading)
    return kept


def follows(before: Number, after: Number) -> bool:
    """Whether `after` can be the next number: a first child, the next sibling, or the next of an ancestor."""
    shared = next((i for i, (a, b) in enumerate(zip(before.parts, after.parts, strict=False)) if a != b), None)
    if shared is None:
        return after.is_under(before) and all(ordinals(part) & {0, 1} for part in after.parts[len(before.parts) :])
    steps = any(place + 1 in ordinals(after.parts[shared]) for place in ordinals(before.parts[shared]))
    return steps and all(ordinals(part) & {0, 1} for part in after.parts[shared + 1 :])


def _may_be_styled_heading(passage: Passage, body: Style) -> bool:
    if not prominence(passage.style, body) or not _is_uniform(passage, body) or "\t" in passage.title:
        return False
    if _has_outline_number(passage):
        return False  # its number has been judged already
    return (passage.role != "item" or bool(passage.number)) and passage.space_above > SPACED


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
