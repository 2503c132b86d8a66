"""Which passages are headings: by bookmarks, printed contents, numbering and type style."""

import re
from collections import Counter, defaultdict

from manuals.reading.numbering import Number, ordinals, parse_number, split_number
from manuals.reading.pdf.markup import Spelling, as_text
from manuals.reading.pdf.model import Flow, Inset, Passage, Style
from manuals.reading.pdf.paragraphs import SENTENCE_END

MOST_LINES = 3
MOST_WORDS = 22
MOST_UNNUMBERED_WORDS = 14
LARGER = 0.75  # points by which type must exceed the body's to look larger
MUCH_LARGER = 1.25  # times the body's size
LOOK_AHEAD = 4  # passages within which text follows a heading
CONFIRMED_SHARE = 0.5  # of the passages in a style: where this many are known headings, the style is for headings

WORDS = re.compile(r"[^\W\d_]{3}")
NOT_A_TITLE = re.compile(
    r"[=≤≥∑√]|^(?:notes?|sources?|where|warning|caution)\s*[:,]|^where$|https?:|www\.|@|[,;]$", re.I
)


def title_key(text: str) -> str:
    """A title without its number, case and punctuation, for comparing."""
    return re.sub(r"[\W_]+", "", (split_number(" ".join(text.split()))[1] or text).casefold())


def prominence(style: Style, body: Style) -> int:
    """2 for type that stands out from the body, 1 for type that only differs, 0 for the body's and small print."""
    if style.size < body.size - 1 or (style.mono and not body.mono):
        return 0
    if style.size >= body.size + LARGER or (style.bold and not body.bold):
        return 2
    return int(
        style.size >= body.size
        and (style.italic, style.colour, style.family) != (body.italic, body.colour, body.family)
    )


def prepare_titles(flow: Flow, body: Style, spelling: Spelling) -> Flow:
    """Give a number and a title to each passage that is short enough for a heading, joining stacked lines first."""
    kept: Flow = []
    for part in flow:
        above = kept[-1] if kept else None
        if isinstance(part, Passage) and part.role != "footnote" and len(part.lines) <= MOST_LINES:
            if isinstance(above, Passage) and _is_stacked(above, part, body):
                above.lines += part.lines
                part = above
                kept.pop()
            part.number, part.title = split_number(as_text(spelling.unwrap(part.lines)))
        kept.append(part)
    return kept


def _is_stacked(above: Passage, below: Passage, body: Style) -> bool:
    """Whether a heading goes on below: the title under "Chapter 3", or the rest of a title in large type."""
    if above.page is not below.page or not (above.number or above.title) or below.role == "caption":
        return False
    if prominence(above.style, body) < 2 or prominence(below.style, body) < 2 or len(above.lines) >= MOST_LINES:
        return False
    if not above.title or re.fullmatch(r"(?i)chapter|appendix|part", above.title):
        return not split_number(below.text)[0] or bool(above.title)
    same = above.style == below.style and below.space_above < 1.45 and not split_number(below.text)[0]
    return (
        same and (above.style.size >= body.size + LARGER or bool(above.number)) and not SENTENCE_END.search(above.text)
    )


def mark_headings(flow: Flow, body: Style, listed: list[str], bookmarked: dict[int, int]) -> list[Passage]:
    """`listed` has the titles in the printed contents, and `bookmarked` the id of each passage with a bookmark."""
    keys = set(map(title_key, listed))
    shaped = [(i, part) for i, part in enumerate(flow) if isinstance(part, Passage) and _has_title_shape(part)]
    known = {id(part) for part in _numbered([part for _, part in shaped], body, keys)} | set(bookmarked)
    styled = [(i, part) for i, part in shaped if id(part) not in known and _may_be_styled_heading(part, body)]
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
    headings = _without_cover(headings, flow, bookmarked)
    for heading in headings:
        heading.role = "heading"
        heading.title = " ".join(heading.title.split()).rstrip(":")
        if not heading.title:
            heading.number, heading.title = "", heading.number
    return headings


def _has_title_shape(passage: Passage) -> bool:
    title = passage.title
    if passage.role in ("caption", "code") or passage.lines[0].angle != passage.page.angle:
        return False
    if not title:
        return " " in passage.number
    if "\t" in title and not (" " in passage.number and passage.style.bold):
        return False
    starts_well = (
        title[0].isupper() or title[0].isdigit() or title[0] in '[“"' or (passage.style.bold and title[0].isalpha())
    )
    return (
        starts_well and bool(WORDS.search(title)) and len(title.split()) <= MOST_WORDS and not NOT_A_TITLE.search(title)
    )


def _is_sentence(passage: Passage) -> bool:
    words = len(passage.title.split())
    return (
        words > MOST_UNNUMBERED_WORDS
        or (passage.title.endswith((".", ":")) and words > 5)
        or passage.title.endswith(".")
    )


def _is_uniform(passage: Passage, body: Style) -> bool:
    """Whether all of it stands out, unlike a sentence that opens with a bold term."""
    runs = [run for line in passage.lines for run in line.runs if WORDS.search(run.text) and not run.script]
    return all(prominence(run.style, body) >= prominence(passage.style, body) for run in runs)


def _numbered(shaped: list[Passage], body: Style, keys: set[str]) -> list[Passage]:
    """Headings with a number like 4.3 or Chapter 4. In plain type, the number must fit those around it."""
    numbered = [(part, parse_number(part.number)) for part in shaped if part.number]
    numbered = [(part, n) for part, n in numbered if n.label or len(n.parts) > 1 or part.number.endswith(".0")]
    found = []
    for index, (part, number) in enumerate(numbered):
        fits = any(follows(before, number) for _, before in numbered[max(0, index - 3) : index]) or any(
            follows(number, after) for _, after in numbered[index + 1 : index + 4]
        )
        listed = title_key(part.title) in keys
        rank = prominence(part.style, body) if _is_uniform(part, body) else 0
        if number.label:
            accepted = rank == 2 or (not _is_sentence(part) and rank == 1 and (fits or listed))
        elif rank == 2:
            accepted = fits or listed or (number.parts[0] != "0" and not _is_sentence(part))
        else:
            plain = part.style.size >= body.size - 1 and part.space_above > 1.3
            accepted = plain and (listed or (fits and not (_is_sentence(part) and len(part.title.split()) > 8)))
        if accepted:
            found.append(part)
    return _without_summaries(found)


def _without_summaries(headings: list[Passage]) -> list[Passage]:
    """An introduction may list "Chapter 3: Inlets" in bold, well before the chapter itself in larger type."""
    largest: dict[str, float] = defaultdict(float)
    for heading in headings:
        label = parse_number(heading.number).label
        largest[label] = max(largest[label], heading.style.size)
    return [
        heading
        for heading in headings
        if (label := parse_number(heading.number).label) not in ("chapter", "appendix", "volume", "part")
        or heading.style.size * MUCH_LARGER > largest[label]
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


def _without_cover(headings: list[Passage], flow: Flow, bookmarked: dict[int, int]) -> list[Passage]:
    """The large type on covers and title pages, before the first real paragraph, heads nothing."""
    start = next((part.page.number for part in flow if isinstance(part, Passage) and len(part.text) > 200), 0)
    return [h for h in headings if h.page.number >= min(start, 4) or h.number or id(h) in bookmarked]
