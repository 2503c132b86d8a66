"""The author's own outlines: bookmarks, the structure tree and the printed contents. Each may be junk or partial."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from manuals.reading.numbering import parse_number
from manuals.reading.pdf.model import Flow, Passage

Outline = dict[int, int]  # the level of each passage that it names, by the passage's id

MOST_WORDS = 28
SENTENCE_WORDS = 5  # more, before a full stop, are a sentence
NUMBERS_AGREE = 0.5  # of the times that a number extends the one before, the level must deepen
UPSIDE_DOWN = 0.2  # of the changes of level may go against the sizes of the type
MOST_LISTED = 0.8  # of the listed headings must be tagged: some programs tag any numbered heading as a list item
COVERED = 0.1  # of the headings: a deepest level with fewer is an exception, and not listed throughout


@dataclass(slots=True)
class Authored:
    named: set[int] = field(default_factory=set)  # the passages in any sound outline
    levels: Outline = field(default_factory=dict)  # from the fullest outline whose levels make sense
    depth: int = 0  # the level down to which that outline names every heading
    by_hand: bool = False  # only bookmarks speak, and those may have been added to just some of the headings
    steps: set[int] = field(default_factory=set)  # numbered passages that the author made list items


def could_be_named(passage: Passage) -> bool:
    words = len(passage.title.split())
    sentence = words > MOST_WORDS or (words > SENTENCE_WORDS and passage.title.endswith((".", ":")))
    return passage.role != "caption" and bool(passage.title or passage.number) and not sentence


def weigh(flow: Flow, bookmarked: Outline, tagged: Outline, listed: Outline, items: set[int]) -> Authored:
    named = {*bookmarked, *tagged, *listed}
    passages = [part for part in flow if isinstance(part, Passage) and id(part) in named]
    sound = [outline for outline in (tagged, bookmarked, listed) if outline and _has_sound_levels(outline, passages)]
    if not sound:
        return Authored(named)
    levels = max(sound, key=len)
    counts = Counter(levels.values())
    depth = max((level for level, count in counts.items() if count >= COVERED * len(levels)), default=0)
    # Bookmarks and contents stop at a chosen level. Tags do not, unless only the chapters have a heading style.
    if levels is tagged and len(counts) > 1:
        depth = max(counts) + 1
    steps = _steps(flow, items - named, listed) if listed and len(tagged) >= MOST_LISTED * len(listed) else set()
    return Authored(named, levels, depth, not (tagged or listed), steps)


def _steps(flow: Flow, items: set[int], listed: Outline) -> set[int]:
    """List items that the contents omit. One in bold may still head a section below the levels that are listed."""
    deepest = max(listed.values())
    numbered = (part for part in flow if isinstance(part, Passage) and id(part) in items and part.number)
    return {id(part) for part in numbered if not part.style.bold or len(parse_number(part.number).parts) <= deepest}


def _has_sound_levels(outline: Outline, passages: list[Passage]) -> bool:
    """Programs that tag a finished file guess the levels, some outlines are flat, and contents may be centred."""
    headings = [(part, outline[id(part)]) for part in passages if id(part) in outline]
    numbered = [(parse_number(part.number), level) for part, level in headings if part.number]
    deepens = [inner > outer for (first, outer), (second, inner) in pairwise(numbered) if second.is_under(first)]
    is_flat = len(set(outline.values())) == 1 and len({part.style.size for part, _ in headings}) > 1
    against = [
        (inner - outer) * (second.style.size - first.style.size) > 0
        for (first, outer), (second, inner) in pairwise(headings)
        if inner != outer
    ]
    return sum(deepens) >= NUMBERS_AGREE * len(deepens) and sum(against) <= UPSIDE_DOWN * len(against) and not is_flat
