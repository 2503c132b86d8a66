"""Finding the labels of concepts in text, as whole phrases."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import count, pairwise
from typing import NamedTuple

from core.text.words import base_form
from ontology.terms import ELSEWHERE, PLAIN, Case, Kind, Settings, Use
from tagging.methods.scanning import Scan
from tagging.methods.spellings import SPACE_OR_HYPHEN, Spelling, reads_like_a_word, spellings

_LINE_CONTEXT = 80  # characters on each side that show whether a line is in capitals


class Label(NamedTuple):
    concept: int
    text: str
    settings: Settings = PLAIN
    automatic: bool = True


class Objection(Enum):
    """Why a label's words are not a match."""

    CAPITALS = auto()
    SHOUTED = auto()  # the whole line is in capitals
    APART = auto()  # by punctuation or a line break
    FOR_SEARCH = auto()
    NOT_AUTOMATIC = auto()
    PLACE = auto()
    NOT_NEAR = auto()  # none of the words that must be near it is
    NEAR = auto()
    LONGER = auto()  # a longer label has these words
    OUTRANKED = auto()  # another concept's label fits these words more closely


@dataclass(slots=True)
class Match:
    label: Label
    start: int  # characters
    end: int
    words: tuple[int, int]
    objection: Objection | None
    closeness: tuple[int, bool, bool]  # by place, context and capitals: "LID" is the acronym rather than a lid

    @property
    def concept(self) -> int:
        return self.label.concept


@dataclass(slots=True)
class _Branch:
    onward: dict[str, "_Branch"] = field(default_factory=dict)
    endings: tuple[tuple[Label, Spelling], ...] = ()


class PhraseMatcher:
    def __init__(self, labels: Iterable[Label] = ()) -> None:
        self._root = _Branch()
        self._change((), labels, None)

    def changed(self, removed: Iterable[Label], added: Iterable[Label]) -> "PhraseMatcher":
        """Another matcher, which shares with this one the branches that stay the same."""
        other = PhraseMatcher()
        other._root.onward.update(self._root.onward)
        other._change(removed, added, {} if self._root.onward else None)
        return other

    def _change(self, removed: Iterable[Label], added: Iterable[Label], own: dict[int, _Branch] | None) -> None:
        """Branches are copied before they are changed, unless `own` has them or is None."""
        for labels, adding in ((removed, False), (added, True)):
            for label in labels:
                for spelling in _spellings_of(label):
                    branch = self._root
                    for word in map(base_form, spelling.words):
                        onward = branch.onward.get(word) or branch.onward.setdefault(word, _Branch())
                        if own is not None and id(onward) not in own:
                            onward = branch.onward[word] = _Branch(dict(onward.onward), onward.endings)
                            own[id(onward)] = onward
                        branch = onward
                    if adding:
                        branch.endings += ((label, spelling),)
                    else:
                        branch.endings = tuple(it for it in branch.endings if it[0] != label)

    def find(self, scan: Scan, places: Sequence[str] = ()) -> list[Match]:
        """In the order of the text, with each concept once for the same words. `places` go from manual to section."""
        found = {(it.words, it.label.concept): it for it in self.examine(scan, places) if not it.objection}
        return list(found.values())

    def examine(self, scan: Scan, places: Sequence[str] = ()) -> list[Match]:
        """Wherever a label's words stand in a row, whether or not there is an objection."""
        matches = self.occurrences(scan, places)
        _settle_overlaps([match for match in matches if not match.objection])
        return matches

    def occurrences(self, scan: Scan, places: Sequence[str] = ()) -> list[Match]:
        """Each judged by itself, so they may overlap."""
        firsts, closed = self._root.onward, scan.closed
        starts = [  # many words begin a label in a large ontology, and few are followed by its second
            at
            for at, branch, following in zip(count(), map(firsts.get, scan.forms), [*scan.forms[1:], ""])
            if branch and (branch.endings or following in branch.onward or at + 1 in closed)
        ]
        if closed:
            starts = sorted({*starts, *(at for at, form in closed.items() if form in firsts)})
        return [
            _judged(label, spelling, scan, steps, places)
            for start in starts
            for branch, steps in _walk(self._root, scan, start)
            for label, spelling in branch.endings
        ]


def _spellings_of(label: Label) -> list[Spelling]:
    found, settings = spellings(label.text), label.settings
    if settings.case == Case.USUAL and settings.kind != Kind.ACRONYM:
        return found
    return [replace(it, exact=(settings.case != Case.ANY,) * len(it.words)) for it in found]


_Steps = tuple[tuple[int, int], ...]  # for each word of a spelling, the range of the text's words that it stands for


def _walk(root: _Branch, scan: Scan, start: int) -> list[tuple[_Branch, _Steps]]:
    """Every branch that the words from here on lead to."""
    forms, closed = scan.forms, scan.closed
    reached: list[tuple[_Branch, _Steps]] = [(root, ())]
    for branch, steps in reached:
        if branch.onward and (at := steps[-1][1] if steps else start) < len(forms):
            if onward := branch.onward.get(forms[at]):
                reached.append((onward, (*steps, (at, at + 1))))
            if at in closed and (onward := branch.onward.get(closed[at])):
                reached.append((onward, (*steps, (at, at + 2))))
    return reached


def _judged(label: Label, spelling: Spelling, scan: Scan, steps: _Steps, places: Sequence[str]) -> Match:
    settings, words = label.settings, (steps[0][0], steps[-1][1])
    start, end = scan.characters(*words)
    objection, depth = _misspelt(spelling, scan.pieces, steps), 0
    if not objection and spelling.exact == (True,) and _is_shouted(spelling.words[0], scan.text, start, end):
        objection = Objection.SHOUTED
    if not objection and not label.automatic:
        objection = Objection.NOT_AUTOMATIC
    if not objection and settings is not PLAIN:
        depth = _place_depth(settings, places)
        objection = _out_of_context(settings, scan, words) if depth >= 0 else Objection.PLACE
    return Match(label, start, end, words, objection, (depth, bool(settings.near), any(spelling.exact)))


def _misspelt(spelling: Spelling, pieces: list[str], steps: _Steps) -> Objection | None:
    for index, (at, after) in enumerate(steps):
        if index:
            wanted, gap = spelling.gaps[index - 1], pieces[2 * at]
            if not (gap.strip(" ") == wanted if wanted else gap == " " or SPACE_OR_HYPHEN.fullmatch(gap)):
                return Objection.APART
        if spelling.exact[index] and not _same_capitals(
            "".join(pieces[2 * at + 1 : 2 * after : 2]), spelling.words[index]
        ):
            return Objection.CAPITALS
    return None


def _same_capitals(written: str, word: str) -> bool:
    """The two have one base form. A capital S is part of an acronym, and no plural."""
    if word[-1].islower() and not word[-2:-1].isupper():
        return all(one == other or one.lower() != other.lower() for one, other in zip(written, word, strict=False))
    return written.removesuffix("s").rstrip("'’") == word.removesuffix("s").rstrip("'’")


def _is_shouted(acronym: str, text: str, start: int, end: int) -> bool:
    if not reads_like_a_word(acronym):
        return False
    before = re.split(r"[\n\t]", text[max(0, start - _LINE_CONTEXT) : start])[-1]
    after = re.split(r"[\n\t]", text[end : end + _LINE_CONTEXT])[0]
    return (before + after).isupper() and len((before + after).split()) > 1 and not before.endswith("(")


def _place_depth(settings: Settings, places: Sequence[str]) -> int:
    """The nearest place that the label names decides. 0 for a label that holds anywhere, and -1 if it does not here."""
    for depth in range(len(places), 0, -1):
        if places[depth - 1] in settings.not_in:
            return -1
        if places[depth - 1] in settings.only_in:
            return depth
    return -1 if settings.only_in and ELSEWHERE not in settings.only_in else 0


def _out_of_context(settings: Settings, scan: Scan, words: tuple[int, int]) -> Objection | None:
    if settings.use == Use.SEARCH:
        return Objection.FOR_SEARCH
    if settings.not_near and scan.near(settings.not_near, *words):
        return Objection.NEAR
    return Objection.NOT_NEAR if settings.near and not scan.near(settings.near, *words) else None


def _settle_overlaps(matches: list[Match]) -> None:
    """Two of one length may overlap: "box culvert outlet" names both a box culvert and a culvert outlet."""
    if all(one.words[1] <= following.words[0] for one, following in pairwise(matches)):
        return
    taken: dict[int, int] = {}  # a word, and the length of the longest match that has it
    closest: dict[tuple[int, int], tuple[int, bool, bool]] = {}
    for match in sorted(matches, key=lambda it: (it.words[1] - it.words[0], it.closeness), reverse=True):
        covered = range(*match.words)
        if any(taken.get(word, 0) > len(covered) for word in covered):
            match.objection = Objection.LONGER
        elif closest.setdefault(match.words, match.closeness) > match.closeness:
            match.objection = Objection.OUTRANKED
        else:
            taken.update(dict.fromkeys(covered, len(covered)))
