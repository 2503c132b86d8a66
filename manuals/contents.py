"""Tables of contents."""

from dataclasses import dataclass, field

from django.db.models import QuerySet

from manuals.models import Edition, Section


@dataclass(slots=True)
class Entry:
    id: int
    key: str
    number: str
    title: str
    children: list["Entry"] = field(default_factory=list)


def whole_contents(edition: Edition) -> list[Entry]:
    return _tree(edition.sections.all())


def contents_around(section: Section) -> list[Entry]:
    """The chapters, opened along the way to a section. The cost does not grow with the rest of the manual."""
    opened = [*(ancestor.id for ancestor in section.ancestors), section.pk]
    chapters = Section.objects.filter(edition=section.edition_id, depth=1).order_by().values("pk")
    below = Section.objects.filter(parent__in=opened).order_by().values("pk")
    return _tree(Section.objects.filter(pk__in=chapters.union(below, all=True)))


def neighbours(section: Section) -> tuple[Entry | None, Entry | None]:
    """The sections before and after it in reading order."""
    others = Section.objects.filter(edition=section.edition_id).values_list(*_COLUMNS)
    before = others.filter(position__lt=section.position).last()
    after = others.filter(position__gt=section.position).first()
    return Entry(*before) if before else None, Entry(*after) if after else None


def find(entries: list[Entry], section: Section) -> Entry:
    for wanted in [*(ancestor.id for ancestor in section.ancestors), section.pk]:
        entry = next(entry for entry in entries if entry.id == wanted)
        entries = entry.children
    return entry


_COLUMNS = ("pk", "item__key", "number", "item__title")


def _tree(sections: QuerySet[Section]) -> list[Entry]:
    tops: list[Entry] = []
    entries: dict[int, Entry] = {}
    for pk, key, number, title, parent in sections.values_list(*_COLUMNS, "parent"):
        entries[pk] = Entry(pk, key, number, title)
        (entries[parent].children if parent else tops).append(entries[pk])
    return tops
