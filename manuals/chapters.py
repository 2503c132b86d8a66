"""How the files of one manual relate: their order, and which one a new file replaces."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from core.text.ordering import natural


@dataclass(frozen=True)
class ChapterFile:
    name: str
    chapters: tuple[tuple[str, str], ...]  # the number and title of each numbered top section

    @property
    def first_number(self) -> str:
        return self.chapters[0][0].casefold() if self.chapters else ""

    @property
    def is_appendix(self) -> bool:
        return any(text.startswith(("appendix", "annex")) for text in (self.first_number, self.name.casefold()))

    def replaces(self, other: "ChapterFile") -> bool:
        """A file of the same name, or with the same chapters. Numbers alone won't do: each Word file starts at 1."""
        same_name = PurePath(self.name).stem.casefold() == PurePath(other.name).stem.casefold()
        return same_name or (bool(self.chapters) and self._folded == other._folded)

    @property
    def _folded(self) -> list[str]:
        return [" ".join(chapter).casefold() for chapter in self.chapters]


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
    appendices.sort(key=lambda index: natural(files[index].first_number or files[index].name))
    return [next(numbered) if index in order else index for index in body] + appendices


def _digits(text: str) -> tuple[tuple[int, str], ...]:
    return tuple(piece for piece in natural(text) if not piece[1])
