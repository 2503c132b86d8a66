"""Making files that have been read into a manual, a new edition of one, or chapters of its latest edition."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from django.contrib.auth.models import User

from core.errors import Refusal
from core.history import record
from core.models import Collection
from core.text.slugs import free_slug
from manuals.chapters import ChapterFile, reading_order
from manuals.editing import delete_sources
from manuals.models import LONGEST_TITLE, Edition, Manual, Section, SourceFile
from manuals.reading.blocks import Cover, Document
from manuals.sections import drafts_of, move_source, name_as_title, store_sections


@dataclass
class Destination:
    title: str = ""  # without one, the file is a manual and its cover names it
    edition: str = ""


class Incoming:
    def __init__(self, source: SourceFile, document: Document) -> None:
        self.source = source
        self.cover = document.cover
        self.warnings = [f"{source.name}: {warning}" for warning in document.warnings]
        self.drafts = drafts_of(source, document)
        if not self.drafts:
            raise Refusal(f"{source.name}: the file has no text.")
        tops = [draft.part for draft in self.drafts if draft.part.depth == 1 and draft.part.number]
        self.chapters = ChapterFile(source.name, tuple((part.number, part.title) for part in tops))

    @property
    def title(self) -> str:
        return (self.cover.title or name_as_title(self.source.name))[: LONGEST_TITLE - 20]


def publish_files(files: list[Incoming], to: Destination, user: User | None) -> dict[str, Any]:
    """Call this in a transaction. Returns the result of the import job."""
    manual = _existing_manual(files[0], to)
    if manual and user and not user.has_perm("manuals.change_manual"):
        raise Refusal(f"“{manual}” exists already, and you may not change manuals.")
    manual = manual or _new_manual(files, to.title)
    edition, previous = _edition(manual, to.edition, files)

    warnings = [warning for file in files for warning in file.warnings]
    by_hash = {source.sha256: source for source in edition.sources.all()}
    new_files = []
    for file in files:
        if (twin := by_hash.setdefault(file.source.sha256, file.source)) is file.source:
            new_files.append(file)
        else:
            warnings.append(f"{file.source.name} was left out: the manual has the same file already, as {twin.name}.")
            delete_sources([file.source])

    replaced = _arrange(edition, new_files)
    warnings += [f"The chapters from the earlier {source.name} were replaced." for source in replaced]
    earlier = previous.sections.all() if previous else Section.objects.filter(source__in=replaced)
    drafts = [draft for file in new_files for draft in file.drafts]
    store_sections(edition, drafts, earlier)
    delete_sources(replaced)

    Collection.objects.filter(pk=edition.collection_id).update(status=Collection.Status.IN_FORCE)
    if previous:
        Collection.objects.filter(pk=previous.collection_id).update(status=Collection.Status.SUPERSEDED)
    names = ", ".join(file.source.name for file in files)
    summary = f"Imported {len(drafts):,} section{'s' * (len(drafts) != 1)} into “{manual}” from {names}"
    record(user, manual, summary)
    sources = [by_hash[file.source.sha256].pk for file in files]
    return {"summary": summary, "warnings": warnings, "manual": manual.pk, "sources": sources}


def _existing_manual(first: Incoming, to: Destination) -> Manual | None:
    """Covers often share a title, so one names an existing manual only for a new edition or a file that it has."""
    manuals = Manual.objects.select_for_update()
    if to.title:
        return manuals.filter(title__iexact=to.title).first()
    in_force = SourceFile.objects.filter(edition__collection__status=Collection.Status.IN_FORCE)
    if same_file := in_force.filter(sha256=first.source.sha256).values_list("edition__manual", flat=True).first():
        return manuals.get(pk=same_file)
    titled = manuals.filter(title__iexact=first.title).first()
    if titled and (to.edition or in_force.filter(edition__manual=titled, name__iexact=first.source.name).exists()):
        return titled
    return None


def _new_manual(files: list[Incoming], title: str) -> Manual:
    existing = dict(Manual.objects.values_list("slug", "title"))
    if not title:
        first = files[0]
        taken = {other.casefold() for other in existing.values()}
        hints = filter(None, [first.cover.year, name_as_title(first.source.name)[:16]])
        options = chain([first.title], (f"{first.title} ({hint})" for hint in chain(hints, count(2))))
        title = next(option for option in options if option.casefold() not in taken)
    cover = _cover(files)
    return Manual.objects.create(
        title=title,
        slug=free_slug(title, existing),
        short_names=", ".join(cover.short_names)[:LONGEST_TITLE],
        publisher=cover.publisher[:LONGEST_TITLE],
    )


def _cover(files: list[Incoming]) -> Cover:
    """Each fact from the first file that gives it."""
    facts = {name: [getattr(file.cover, name) for file in files] for name in Cover.__slots__}
    return Cover(**{name: next(filter(None, values), values[0]) for name, values in facts.items()})


def _edition(manual: Manual, name: str, files: list[Incoming]) -> tuple[Edition, Edition | None]:
    """The edition that takes the files and, if it is new, the one that it supersedes."""
    latest = manual.editions.first()
    if latest and (not name or name.casefold() == latest.name.casefold()):
        return latest, None
    if manual.editions.filter(name__iexact=name).exists():
        raise Refusal(f"The edition “{name}” of “{manual}” has been superseded. Name the latest one, or a new one.")
    year = int(name) if name.isdecimal() and 1800 <= int(name) <= 2200 else _cover(files).year
    return Edition.objects.create(manual=manual, collection=Collection.objects.create(), name=name, year=year), latest


def _arrange(edition: Edition, new_files: list[Incoming]) -> list[SourceFile]:
    """Give the new files their places in the edition. Returns the files that they replace."""
    tops = defaultdict(list)
    numbered = edition.sections.filter(depth=1).exclude(number="")
    for source_id, number, title in numbered.values_list("source", "number", "item__title"):
        tops[source_id].append((number, title))
    places = [(source, ChapterFile(source.name, tuple(tops[source.pk]))) for source in edition.sources.all()]
    replaced = []
    for file in new_files:
        file.source.edition = edition
        old = (at for at, (source, it) in enumerate(places) if source.pk in tops and file.chapters.replaces(it))
        if (at := next(old, None)) is None:
            places.append((file.source, file.chapters))
        else:
            replaced.append(places[at][0])
            places[at] = (file.source, file.chapters)
    for position, at in enumerate(reading_order([chapters for _, chapters in places])):
        move_source(places[at][0], position)
    return replaced
