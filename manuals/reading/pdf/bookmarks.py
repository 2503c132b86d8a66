"""Bookmarks, and the entries of the printed contents, found on their pages. Many bookmarks are junk."""

from collections import defaultdict

from rapidfuzz import fuzz

from manuals.reading.numbering import split_number
from manuals.reading.pdf.authored import Outline, could_be_named
from manuals.reading.pdf.model import Flow, Passage, Style
from manuals.reading.pdf.source import Bookmark
from manuals.reading.pdf.titles import prominence, title_key

SAME_TITLE = 90  # allows for a lost hyphen or symbol
REWORDED = 60  # enough where the number is the same
SOUND_SHARE = 0.7
LEAST_BOOKMARKS = 3


def match_bookmarks(bookmarks: list[Bookmark], flow: Flow, body: Style) -> Outline:
    """Empty unless most of them name a title."""
    on_page: dict[int, list[tuple[str, Passage]]] = defaultdict(list)
    prominent: dict[str, list[Passage]] = defaultdict(list)
    for part in flow if bookmarks else ():
        if isinstance(part, Passage) and could_be_named(part):
            key = title_key(part.title or part.number)
            on_page[part.page.number].append((key, part))
            if prominence(part.style, body) == 2:
                prominent[key].append(part)
    outline: Outline = {}
    for bookmark in bookmarks:
        key, number = title_key(bookmark.title), split_number(bookmark.title)[0]
        # The entry for a chapter may point past its title page.
        near = [each for each in on_page[bookmark.page - 1] if number and each[1].number == number]
        near = [
            each for each in near + on_page[bookmark.page] + on_page[bookmark.page + 1] if id(each[1]) not in outline
        ]
        if key and (best := _best_match(key, number, near, body)):
            outline[id(best)] = bookmark.level
        elif len(prominent[key]) == 1:  # contents are often left as they were before the last edits
            outline.setdefault(id(prominent[key][0]), bookmark.level)
    return outline if len(outline) >= max(LEAST_BOOKMARKS, SOUND_SHARE * len(bookmarks)) else {}


def _best_match(key: str, number: str, near: list[tuple[str, Passage]], body: Style) -> Passage | None:
    ranked = []
    for other, part in near:
        likeness, same_number = round(fuzz.ratio(key, other)), bool(number) and part.number == number
        if likeness >= (REWORDED if same_number else SAME_TITLE):
            ranked.append(
                ((same_number, prominence(part.style, body), likeness, -part.page.number, part.style.size), part)
            )
    return max(ranked, key=lambda each: each[0])[1] if ranked else None
