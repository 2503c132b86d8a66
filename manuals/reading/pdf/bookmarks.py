"""Bookmarks as evidence of headings. Many are junk, so each must be found on its page."""

from collections import defaultdict

from rapidfuzz import fuzz

from manuals.reading.pdf.headings import MOST_UNNUMBERED_WORDS
from manuals.reading.pdf.model import Flow, Passage
from manuals.reading.pdf.source import Bookmark
from manuals.reading.pdf.titles import title_key

SAME_TITLE = 90  # allows for a lost hyphen or symbol
SOUND_SHARE = 0.7
LEAST_BOOKMARKS = 3


def match_bookmarks(bookmarks: list[Bookmark], flow: Flow) -> dict[int, int]:
    """The level of each bookmarked passage, by its id. Empty unless most bookmarks name a title on their page."""
    titled: dict[int, list[tuple[str, Passage]]] = defaultdict(list)
    for part in flow if bookmarks else ():
        if isinstance(part, Passage) and part.role != "caption" and _is_title(part):
            titled[part.page.number].append((title_key(part.title or part.number), part))
    levels: dict[int, int] = {}
    for bookmark in bookmarks:
        key = title_key(bookmark.title)
        matches = [
            part
            for other, part in titled[bookmark.page] + titled[bookmark.page + 1]
            if key and id(part) not in levels and fuzz.ratio(key, other) >= SAME_TITLE
        ]
        if matches:
            best = max(matches, key=lambda part: (-part.page.number, part.style.size, part.style.bold))
            levels[id(best)] = bookmark.level
    return levels if len(levels) >= max(LEAST_BOOKMARKS, SOUND_SHARE * len(bookmarks)) else {}


def _is_title(passage: Passage) -> bool:
    words = len(passage.title.split())
    sentence = words > 2 * MOST_UNNUMBERED_WORDS or (words > 5 and passage.title.endswith((".", ":")))
    return bool(passage.title or passage.number) and not sentence
