"""Tables of contents."""

from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from manuals.models import Edition, Section

NEAR = 40  # sections on each side, on each level, so that a page costs the same in a manual of any size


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
    """The chapters, opened along the way to a section."""
    levels = [f"edition_id = {section.edition_id:d} AND depth = 1"]
    levels += [f"parent_id = {ancestor.id:d}" for ancestor in section.ancestors]
    near = [f"parent_id = {section.pk:d} ORDER BY position LIMIT {2 * NEAR}"]
    for level in levels:
        near.append(f"{level} AND position <= {section.position:d} ORDER BY position DESC LIMIT {NEAR}")
        near.append(f"{level} AND position > {section.position:d} ORDER BY position LIMIT {NEAR}")
    # The ORM would take a quarter of the page's time to compose this. With OR, PostgreSQL would read every section.
    parts = (f"SELECT * FROM (SELECT item_id FROM {Section._meta.db_table} WHERE {it}) AS near" for it in near)
    return _tree(Section.objects.filter(pk__in=RawSQL(" UNION ALL ".join(parts), ())))


def neighbours(section: Section) -> tuple[Entry | None, Entry | None]:
    """The sections before and after it in reading order."""
    others = Section.objects.filter(edition=section.edition_id).values_list(*_COLUMNS)
    before = others.filter(position__lt=section.position).last()
    after = others.filter(position__gt=section.position).first()
    return Entry(*before) if before else None, Entry(*after) if after else None


def path_to(section: Section, entries: list[Entry]) -> list[Entry]:
    """From its chapter down to itself."""
    path = []
    for wanted in [*(ancestor.id for ancestor in section.ancestors), section.pk]:
        path.append(next(entry for entry in entries if entry.id == wanted))
        entries = path[-1].children
    return path


def section_choices(edition: Edition) -> list[tuple[int, str]]:
    """For a <select>."""
    rows = edition.sections.values_list("pk", "depth", "number", "item__title")
    return [(pk, "\u2003" * (depth - 1) + f"{number} {title[:80]}".strip()) for pk, depth, number, title in rows]


_COLUMNS = ("pk", "item__key", "number", "item__title")


def _tree(sections: QuerySet[Section]) -> list[Entry]:
    tops: list[Entry] = []
    entries: dict[int, Entry] = {}
    for pk, key, number, title, parent in sections.values_list(*_COLUMNS, "parent"):
        entries[pk] = Entry(pk, key, number, title)
        (entries[parent].children if parent else tops).append(entries[pk])
    return tops
