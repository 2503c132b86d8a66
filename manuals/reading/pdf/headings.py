"""Which passages are headings: by bookmarks, printed contents, numbering and type style."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from manuals.reading.numbering import Number, ordinals, parse_number
from manuals.reading.pdf.contents import TITLE as CONTENTS_TITLE
from manuals.reading.pdf.model import Flow, Inset, Passage, Style
from manuals.reading.pdf.titles import LARGER, prominence, title_key

MOST_WORDS = 22
MOST_UNNUMBERED_WORDS = 14
MOST_PLAIN_WORDS = 11  # in the body's type, more is a numbered clause or step
PARAGRAPH = 150  # characters
COVER_PAGES = 4
MUCH_LARGER = 1.25  # times the body's size
LOOK_AHEAD = 4  # passages within which text follows a heading
CONFIRMED_SHARE = 0.5  # of the passages in a style: where this many are known headings, the style is for headings

WORDS = re.compile(r"[^\W\d_]{3}")
NOT_A_TITLE = re.compile(
    r"^.{0,30}[=≤≥∑√]|^(?:notes?|sources?|where|warning|caution)\s*[:,]|^where$"
    r"|https?:|www\.|@|[,;]$|^by [A-Z]\w* [A-Z]\.|\(cont(?:inued|\.|.d)\)",
    re.I,
)


@dataclass(slots=True)
class Evidence:
    """What the rest of the file says about its headings."""

    listed: list[str]  # the titles in the printed contents
    contents_page: int  # where those begin; 0 if there are none
    bookmarked: dict[int, int]  # the level of each passage that has a bookmark, by its id
    manual_title: str


def mark_headings(flow: Flow, body: Style, evidence: Evidence) -> list[Passage]:
    keys = set(map(title_key, evidence.listed))
    shaped = [(i, part) for i, part in enumerate(flow) if isinstance(part, Passage) and _has_title_shape(part)]
    cover = _cover_matter(flow, evidence)
    shaped = [(i, part) for i, part in shaped if id(part) not in cover]
    for_text = _text_styles(flow)
    known = {id(part) for part in _numbered([part for _, part in shaped], body, keys, for_text)}
    known |= set(evidence.bookmarked) - cover
    styled = [(i, part) for i, part in shaped if id(part) not in known and _may_be_styled_heading(part, body)]
    styled = [(i, part) for i, part in styled if part.style not in for_text]
    known |= {id(part) for _, part in styled if title_key(part.title) in keys and not _is_sentence(part)}
    uses: dict[Style, list[bool]] = defaultdict(list)
    for _, part in shaped:
        uses[part.style].append(id(part) in known)
    proven = {style for style, seen in uses.items() if sum(seen) >= max(2, CONFIRMED_SHARE * len(seen))}
    leading = [part for i, part in styled if not _is_sentence(part) and _leads_text(flow, i, body, known)]
    counts = Counter(part.style for part in leading)
    for part in leading:
        style = part.style
        usual = counts[style] >= 2 or style.size >= body.size + LARGER or any(uses[style])
        if style in proven or (prominence(style, body) == 2 and usual and _is_aligned(part, body)):
            known.add(id(part))
    headings = [part for part in flow if isinstance(part, Passage) and id(part) in known]
    for heading in headings:
        heading.role = "heading"
        heading.title = " ".join(heading.title.split()).rstrip(":")
        if not heading.title:
            heading.number, heading.title = "", heading.number
    return headings


def _text_styles(flow: Flow) -> set[Style]:
    """Styles that mostly hold sentences. A manual by many hands has several, some larger than its usual one."""
    sentences: dict[Style, list[bool]] = defaultdict(list)
    for part in flow:
        if isinstance(part, Passage) and part.role != "caption" and not part.style.bold:
            sentences[part.style].append(
                part.text.endswith((".", ":")) and len(part.text.split()) > MOST_PLAIN_WORDS / 2
            )
    return {style for style, seen in sentences.items() if sum(seen) >= max(3, len(seen) / 2)}


def _has_title_shape(passage: Passage) -> bool:
    title = passage.title
    if passage.role in ("caption", "code") or passage.lines[0].angle != passage.page.angle:
        return False
    if not title:
        return " " in passage.number
    if ("\t" in title and not (" " in passage.number and passage.style.bold)) or (
        not passage.number and CONTENTS_TITLE.fullmatch(title)
    ):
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
    numbered = [(part, parse_number(part.number)) for part in shaped if part.number]
    numbered = [(part, n) for part, n in numbered if n.label or len(n.parts) > 1 or part.number.endswith(".0")]
    found = []
    for index, (part, number) in enumerate(numbered):
        fits = any(follows(before, number) for _, before in numbered[max(0, index - 3) : index]) or any(
            follows(number, after) for _, after in numbered[index + 1 : index + 4]
        )
        listed = title_key(part.title) in keys
        rank = prominence(part.style, body) if _is_uniform(part, body) and part.style not in for_text else 0
        if number.label:
            accepted = rank == 2 or (not _is_sentence(part) and rank == 1 and (fits or listed))
        elif rank == 2:
            accepted = fits or listed or (number.parts[0] != "0" and not _is_sentence(part))
        else:
            plain = part.style.size >= body.size - 1 and part.space_above > 1.3
            brief = len(part.title.split()) <= (MOST_PLAIN_WORDS // 2 if _is_sentence(part) else MOST_PLAIN_WORDS)
            accepted = plain and (listed or (fits and (brief or (rank == 1 and not _is_sentence(part)))))
        if accepted:
            found.append(part)
    return _without_summaries(found)


def _without_summaries(headings: list[Passage]) -> list[Passage]:
    """An introduction may list "Chapter 3: Inlets" in bold, well before the chapter itself in larger type."""
    largest: dict[str, float] = defaultdict(float)
    best: dict[tuple[str, str], tuple[float, bool]] = {}
    for heading in headings:
        label = parse_number(heading.number).label
        largest[label] = max(largest[label], heading.style.size)
        itself = (heading.number.lower(), title_key(heading.title))
        best[itself] = max(best.get(itself, (0, False)), (heading.style.size, heading.style.bold))
    return [
        heading
        for heading in headings
        if (heading.style.size, heading.style.bold) == best[heading.number.lower(), title_key(heading.title)]
        and (
            (label := parse_number(heading.number).label) not in ("chapter", "volume", "part")
            or heading.style.size * MUCH_LARGER > largest[label]
        )
    ]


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
    if passage.number and (" " in passage.number or len(parse_number(passage.number).parts) > 1):
        return False  # its number has been judged already
    return (passage.role != "item" or bool(passage.number)) and passage.space_above > 1.3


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
    line, (left, right) = passage.lines[0], passage.margins
    centred = abs(line.left + line.right - left - right) < 2 * body.size
    large = passage.style.size >= MUCH_LARGER * body.size
    return (
        line.left - left < 4 * body.size or large or (centred and (line.text.isupper() or line.style.size > body.size))
    )


def _cover_matter(flow: Flow, evidence: Evidence) -> set[int]:
    """The ids of the passages on covers and title pages, and of the manual's title where the text repeats it."""
    passages = [part for part in flow if isinstance(part, Passage)]
    text_page = next((part.page.number for part in passages if len(part.text) > PARAGRAPH), 0)
    cover = set()
    title = title_key(evidence.manual_title)
    for part, after in pairwise([*passages, *passages[-1:]]):
        page = part.page.number
        if evidence.contents_page and page <= evidence.contents_page <= 2 * COVER_PAGES:
            leads = after.page is part.page and (page == evidence.contents_page or len(after.text) > PARAGRAPH / 2)
            on_cover = page == 1 != evidence.contents_page or not leads
        else:
            on_cover = page < min(text_page, COVER_PAGES) and not part.number
        repeats = not part.number and len(part.title.split()) > 2 and title_key(part.title) == title
        if on_cover or repeats:
            cover.add(id(part))
    return cover
