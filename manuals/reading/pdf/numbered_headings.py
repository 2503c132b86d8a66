"""Which numbered passages are headings, and which are steps, clauses, values or summaries."""

from collections import defaultdict
from itertools import pairwise

from manuals.reading.numbering import Number, follows, parse_number
from manuals.reading.pdf.levels import TOP_LABELS
from manuals.reading.pdf.model import Passage, Style
from manuals.reading.pdf.title_shapes import (
    MOST_PLAIN_WORDS,
    MUCH_LARGER,
    SPACED,
    has_outline_number,
    is_sentence,
    is_uniform,
)
from manuals.reading.pdf.titles import SMALLER, prominence, title_key

NEIGHBOURS = 3  # numbers on either side, among which a number must fit
CLAUSE_SHARE = 0.6  # of the passages with one kind of number: where this many are sentences, none is a heading


def numbered_headings(shaped: list[Passage], body: Style, keys: set[str], for_text: set[Style]) -> list[Passage]:
    """Headings with a number like 4.3 or Chapter 4. In plain type, the number must fit those around it."""
    numbered = [(part, parse_number(part.number)) for part in shaped]
    # A bare "4" counts where 4.1 is the next number of all. Elsewhere it may as well open a list item.
    taken = {number.parts for _, number in numbered if number.label in TOP_LABELS}
    chapters = {
        id(part)
        for (part, number), (_, after) in pairwise(numbered)
        if _opens(number, after) and number.parts not in taken and not is_sentence(part)
    }
    numbered = [
        (part, number)
        for part, number in numbered
        if has_outline_number(part) or part.number.endswith(".0") or id(part) in chapters
    ]
    found = []
    for index, (part, number) in enumerate(numbered):
        coming = [after for _, after in numbered[index + 1 : index + 1 + NEIGHBOURS]]
        fits = any(follows(number, after) for after in coming) or any(
            follows(before, number) for _, before in numbered[max(0, index - NEIGHBOURS) : index]
        )
        listed = title_key(part.title) in keys
        rank = prominence(part.style, body) if is_uniform(part, body) and part.style not in for_text else 0
        if rank == 2:
            accepted = bool(number.label) or fits or listed or (number.parts[0] != "0" and not is_sentence(part))
        elif number.label:
            leads = bool(coming) and _opens(number, coming[0]) and _is_set_apart(part, body)
            accepted = not is_sentence(part) and (leads or (rank == 1 and (fits or listed)))
        else:
            brief = len(part.title.split()) <= (MOST_PLAIN_WORDS // 2 if is_sentence(part) else MOST_PLAIN_WORDS)
            is_title = brief or (rank == 1 and not is_sentence(part))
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


def without_clauses(numbered: list[Passage], passages: list[Passage], body: Style) -> list[Passage]:
    """A kind of number that mostly opens sentences in plain type counts steps or clauses."""
    sentences: dict[tuple[str, Style], list[bool]] = defaultdict(list)
    for part in passages:
        if has_outline_number(part) and prominence(part.style, body) < 2:
            sentences[_kind(part)].append(is_sentence(part) and len(part.title.split()) > MOST_PLAIN_WORDS / 2)
    clauses = {kind for kind, seen in sentences.items() if sum(seen) >= max(3, CLAUSE_SHARE * len(seen))}
    return [part for part in numbered if _kind(part) not in clauses]


def _kind(passage: Passage) -> tuple[str, Style]:
    return parse_number(passage.number).shape, passage.style
