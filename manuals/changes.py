"""What changed between two sets of sections: two editions, or revised chapters and those that they replaced."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.safestring import SafeString

from core.models import Item
from manuals.comparing.redline import redline, weighty_tokens
from manuals.display import scrolling, with_addresses
from manuals.models import Publication, Section


class Version(NamedTuple):
    id: int
    key: str
    number: str
    title: str
    wording: str
    parent: str | None  # a key
    trail: list[tuple[int, str, str]]
    edition: int

    def __str__(self) -> str:
        return f"{self.number} {self.title}".strip()

    @property
    def place(self) -> str:
        return " › ".join(f"{number} {title}".strip() for _, number, title in self.trail) or "the top level"


@dataclass
class Change:
    old: Version
    new: Version
    numbers: bool = False  # in its text
    obligations: bool = False

    @property
    def retitled(self) -> bool:
        return self.old.title.casefold() != self.new.title.casefold()

    @property
    def reworded(self) -> bool:
        return self.old.wording != self.new.wording


@dataclass
class Changes:
    added: list[Version] = field(default_factory=list)
    removed: list[Version] = field(default_factory=list)
    moved: list[Change] = field(default_factory=list)
    changed: list[Change] = field(default_factory=list)
    renumbered: list[Change] = field(default_factory=list)

    @property
    def summary(self) -> str:
        counts = [f"{len(found):,} {name}" for name, found in vars(self).items() if found]
        return f"Sections: {', '.join(counts)}." if counts else "No section has changed."


def changes_between(earlier: QuerySet[Section], later: QuerySet[Section]) -> Changes:
    old, new = _versions(earlier), _versions(later)
    kept = [Change(old[key], version) for key, version in new.items() if key in old]
    reordered = _out_of_order(kept, {key: index for index, key in enumerate(old)})
    return Changes(
        added=[version for key, version in new.items() if key not in old],
        removed=[version for key, version in old.items() if key not in new],
        moved=[it for it in kept if it.old.parent != it.new.parent or it.new.key in reordered],
        changed=[it for it in kept if it.reworded or it.retitled],
        renumbered=[it for it in kept if it.old.number.casefold() != it.new.number.casefold()],
    )


def sides_of(publication: Publication) -> tuple[QuerySet[Section], QuerySet[Section]]:
    earlier = Section.objects.filter(edition=publication.earlier_id)
    if publication.partial:  # they may have been replaced in their turn, so they are found by their files
        return earlier, Section.objects.filter(source__in=publication.sources)
    return earlier, publication.edition.sections.all()


def redline_of(old: Section | None, new: Section) -> SafeString:
    earlier = with_addresses(old.html, old.source_id) if old else ""
    return scrolling(redline(earlier, with_addresses(new.html, new.source_id)))


def weigh(changes: list[Change]) -> None:
    """Mark those in which a number, or a word such as "shall", has changed."""
    reworded = [change for change in changes if change.reworded]
    ids = [version.id for change in reworded for version in (change.old, change.new)]
    texts = dict(Item.objects.filter(pk__in=ids).values_list("pk", "text"))
    for change in reworded:
        before, after = weighty_tokens(texts[change.old.id]), weighty_tokens(texts[change.new.id])
        change.numbers, change.obligations = before[0] != after[0], before[1] != after[1]


def _versions(sections: QuerySet[Section]) -> dict[str, Version]:
    columns = ("pk", "item__key", "number", "item__title", "item__hash", "parent__item__key", "trail", "edition")
    return {row[1]: Version(*row) for row in sections.values_list(*columns)}


def _out_of_order(kept: list[Change], positions: dict[str, int]) -> set[str]:
    """Among siblings, the fewest that must have moved: all but the longest run that is still in order."""
    families = defaultdict(list)
    for change in kept:
        if change.old.parent == change.new.parent:
            families[change.new.parent].append(change.new.key)
    moved = set()
    for keys in families.values():
        ends: list[str] = []  # for each length, the key that ends the best run of it
        previous: dict[str, str | None] = {}
        for key in keys:
            length = bisect_left(ends, positions[key], key=positions.__getitem__)
            previous[key] = ends[length - 1] if length else None
            ends[length : length + 1] = [key]
        moved.update(keys)
        last: str | None = ends[-1]
        while last:
            moved.remove(last)
            last = previous[last]
    return moved
