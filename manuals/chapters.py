"""How the files of one manual relate: their order, and which chapters a new file replaces."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from rapidfuzz import fuzz

from core.text.ordering import natural

SAME_TITLE = 85  # of 100: allows for a few words added to a title


@dataclass(frozen=True, eq=False)
class Chapter:
    """A top section."""

    number: str
    title: str
    file: int  # the id of its file
    sections: list[int] = field(default_factory=list)  # its own id and those below it, in reading order

    def __str__(self) -> str:
        return f"{self.number} {self.title}".strip()

    @property
    def ordinal(self) -> str:
        """The same for "Chapter 3", "3" and "3.0"."""
        return re.sub(r"^(chapter|section|part) |\.0+$", "", self.number.casefold())

    def has_title_of(self, other: "Chapter") -> bool:
        return fuzz.token_set_ratio(self.title.casefold(), other.title.casefold()) >= SAME_TITLE


@dataclass(frozen=True, eq=False)
class ChapterFile:
    name: str
    sha256: str
    chapters: list[Chapter]

    @property
    def numbered(self) -> list[Chapter]:
        return [chapter for chapter in self.chapters if chapter.number]

    @property
    def first_number(self) -> str:
        return self.numbered[0].number.casefold() if self.numbered else ""

    @property
    def is_appendix(self) -> bool:
        return any(text.startswith(("appendix", "annex")) for text in (self.first_number, self.name.casefold()))

    def is_revision_of(self, other: "ChapterFile") -> bool:
        same_name = PurePath(self.name).stem.casefold() == PurePath(other.name).stem.casefold()
        ours, theirs = self.numbered, other.numbered
        if self.sha256 == other.sha256 or not (ours and theirs):
            return same_name or self.sha256 == other.sha256
        if same_name:  # unless the name is a stock one, as in a folder for each chapter
            return any(a.ordinal == b.ordinal or a.has_title_of(b) for a in ours for b in theirs)
        if len(ours) == len(theirs) == 1:
            return ours[0].ordinal == theirs[0].ordinal and ours[0].has_title_of(theirs[0])
        return 3 * sum(any(map(chapter.has_title_of, theirs)) for chapter in ours) >= 2 * max(len(ours), len(theirs))


def replaced_by(new: ChapterFile, old: Sequence[ChapterFile]) -> list[Chapter]:
    """All the chapters of a file that `new` revises, or else those single chapters that it has anew."""
    for file in sorted(old, key=lambda file: (file.sha256 != new.sha256, file.name != new.name)):
        if new.is_revision_of(file):
            return file.chapters
    ours = new.numbered or new.chapters
    if len(ours) > 1 and ours[0].ordinal in ("1", ""):
        return []  # they are numbered within the file, so their numbers say nothing about the manual
    others = [chapter for file in old for chapter in file.chapters]
    replaced = []
    for chapter in ours:
        same_number = [other for other in others if chapter.number and other.ordinal == chapter.ordinal]
        same_title = [other for other in others if other.title.casefold() == chapter.title.casefold()]
        if chapter.ordinal == "1":  # as is every Word file that numbers itself
            same_number, same_title = [other for other in same_number if chapter.has_title_of(other)], []
        if len(found := same_title if len(same_title) == 1 else same_number) == 1:
            replaced += found
    return replaced


def arranged(old: Sequence[ChapterFile], new: Sequence[ChapterFile]) -> tuple[list[Chapter], list[Chapter]]:
    """The chapters in reading order once the new files are in, and those that have gone.

    `old` has an entry for each unbroken stretch of chapters from one file.
    """
    whole: dict[int, ChapterFile] = {}
    for stretch in old:
        whole.setdefault(stretch.chapters[0].file, ChapterFile(stretch.name, stretch.sha256, [])).chapters.extend(
            stretch.chapters
        )
    successors: dict[Chapter, ChapterFile] = {}
    for file in new:
        for chapter in replaced_by(file, list(whole.values())):
            successors.setdefault(chapter, file)

    stretches: list[ChapterFile] = []
    for stretch in old:
        for chapter in stretch.chapters:
            if chapter not in successors:
                stretches.append(ChapterFile(stretch.name, stretch.sha256, [chapter]))
            elif successors[chapter] not in stretches:
                stretches.append(successors[chapter])
    for file in (new[at] for at in reading_order(new)):
        if file not in stretches:
            stretches.insert(_place_for(file, stretches), file)
    return [chapter for stretch in stretches for chapter in stretch.chapters], list(successors)


def _place_for(file: ChapterFile, stretches: list[ChapterFile]) -> int:
    """Before the first that should follow it. The chapters that are there keep their order."""
    numbers = [stretch.first_number for stretch in [*stretches, file] if stretch.first_number]
    by_number = len(set(numbers)) == len(numbers)
    for at, other in enumerate(stretches):
        if other.sha256 != file.sha256 and _precedes(file, other, by_number):
            while at and not stretches[at - 1].first_number and _opens_file(at - 1, stretches):
                at -= 1  # a file's front matter stays with its first chapter
            return at
    return len(stretches)


def _opens_file(at: int, stretches: list[ChapterFile]) -> bool:
    return stretches[at].sha256 == stretches[at + 1].sha256 and len({it.sha256 for it in stretches}) > 1


def _precedes(file: ChapterFile, other: ChapterFile, by_number: bool) -> bool:
    if file.is_appendix or other.is_appendix:
        return other.is_appendix and (not file.is_appendix or _appendix_order(file) < _appendix_order(other))
    if by_number and _digits(file.first_number) and _digits(other.first_number):
        return _digits(file.first_number) < _digits(other.first_number)
    return bool(_digits(file.name) and _digits(other.name)) and natural(file.name) < natural(other.name)


def reading_order(files: Sequence[ChapterFile]) -> list[int]:
    """Indexes of the files by chapter number where they all differ, or else by the numbers in their names.

    A file with no number keeps its place, and appendices come last.
    """
    body = [index for index, file in enumerate(files) if not file.is_appendix]
    numbers = {index: _digits(files[index].first_number) for index in body}
    found = [number for number in numbers.values() if number]
    if len(found) < 2 or len(set(found)) < len(found):
        order = {index: natural(files[index].name) for index in body if _digits(files[index].name)}
    else:
        order = {index: list(number) for index, number in numbers.items() if number}
    numbered = iter(sorted(order, key=order.__getitem__))
    appendices = [index for index, file in enumerate(files) if file.is_appendix]
    appendices.sort(key=lambda index: _appendix_order(files[index]))
    return [next(numbered) if index in order else index for index in body] + appendices


def _appendix_order(file: ChapterFile) -> list[tuple[int, str]]:
    return natural(file.first_number or file.name)


def _digits(text: str) -> tuple[tuple[int, str], ...]:
    return tuple(piece for piece in natural(text) if not piece[1])
