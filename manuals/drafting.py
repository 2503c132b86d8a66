"""Making files that have been read into a draft: of a manual, of a new edition, or of chapters for an edition."""

import textwrap
from collections import Counter
from dataclasses import dataclass
from itertools import chain, count

from django.contrib.auth.models import User

from core.errors import Refusal
from core.history import record
from core.limiting import limit
from core.models import Collection, Readership
from core.text.slugs import free_slug
from core.visibility import Access
from manuals.chapters import reading_order
from manuals.editions import reorder_editions, year_in
from manuals.models import LONGEST_TITLE, Edition, Manual, SourceFile
from manuals.reading.blocks import Cover
from manuals.sections import OutlinedFile, name_as_title, store_sections
from manuals.structure import files_in_use


@dataclass
class Destination:
    title: str = ""  # without one, the file is a manual and its cover names it
    edition: str = ""
    manual: int | None = None  # one that exists
    new_manual: bool = False  # never one that exists
    archive: str = ""  # the name of the zip that the files came in
    access: tuple[str, tuple[int, ...]] | None = (
        None  # an Access. Without it, a new manual is open, and another stays so.
    )


def title_for(files: list[OutlinedFile], to: Destination) -> str:
    """Chapter files often have no cover, and then each seems to have the title of its chapter."""
    commonest, uses = Counter(file.title for file in files).most_common(1)[0]
    has_cover = len(files) == 1 or not files[0].chapters.numbered
    without_cover = to.archive or next(iter(_cover(files).short_names), files[0].title)
    return to.title or (commonest if uses > 1 else files[0].title if has_cover else without_cover)


def existing_manual(first: OutlinedFile, to: Destination) -> Manual | None:
    """Covers often share a title, so one names an existing manual only for a new edition or a file that it has."""
    if to.new_manual:
        return None
    if to.manual:
        if manual := _locked(to.manual):
            return manual
        raise Refusal("The manual has been deleted in the meantime.")
    titled = {title.casefold(): pk for pk, title in Manual.objects.values_list("pk", "title")}
    if to.title:
        return _locked(titled.get(to.title.casefold()))
    sources = SourceFile.objects.filter(edition__collection__status=Collection.Status.IN_FORCE)
    same_cover = sources.filter(cover_title=first.title)
    alike = [sources.filter(sha256=first.source.sha256), same_cover.filter(name__iexact=first.source.name)]
    for source in chain(*alike, same_cover if to.edition else ()):
        # One chapter's file does not make a new edition of the whole.
        if source.edition and not (to.edition and files_in_use(source.edition).count() > 1):
            return _locked(source.edition.manual_id)
    return None


def _locked(manual: int | None) -> Manual | None:
    return Manual.objects.select_for_update().filter(pk=manual).first() if manual else None


def make_draft(files: list[OutlinedFile], manual: Manual | None, to: Destination, user: User | None) -> Edition:
    """Call this in a transaction, with the manual locked."""
    files = [files[at] for at in reading_order([file.chapters for file in files])]
    cover = _cover(files)
    manual = manual or _new_manual(files[0], title_for(files, to), cover)
    limit_manual(manual, to, user)
    draft = _new_edition(manual, to.edition, cover)
    for position, file in enumerate(files):
        file.source.edition, file.source.position, file.source.cover_title = draft, position, file.title
        file.source.save()
    store_sections(draft, files)
    record(user, manual, f"Made a draft of “{manual}” from {', '.join(file.source.name for file in files)}")
    return draft


def limit_manual(manual: Manual, to: Destination, user: User | None) -> None:
    if to.access:
        limit(manual, manual.readership, Access(to.access[0], tuple(to.access[1])), user)


def without_twins(files: list[OutlinedFile], known: list[SourceFile]) -> tuple[list[OutlinedFile], list[str]]:
    """Drop each file that is the same as a known or an earlier one, and say so."""
    by_hash = {source.sha256: source for source in known}
    kept, warnings = [], []
    for file in files:
        if (twin := by_hash.setdefault(file.source.sha256, file.source)) is file.source:
            kept.append(file)
        else:
            warnings.append(f"{file.source.name} was left out: the manual has the same file already, as {twin.name}.")
    return kept, warnings


def continued_edition(manual: Manual | None, name: str) -> Edition | None:
    """The edition that files with this edition's name are chapters for. None if they are a new one."""
    if manual is None or not name:
        return manual.latest_edition if manual else None
    edition = manual.published_editions.filter(name__iexact=name).first()
    if edition and not edition.is_in_force:
        raise Refusal(f"The edition “{name}” of “{manual}” has been superseded. Name one in force, or a new one.")
    return edition


def _new_manual(first: OutlinedFile, wanted: str, cover: Cover) -> Manual:
    existing = dict(Manual.objects.values_list("slug", "title"))
    file_name = textwrap.shorten(name_as_title(first.source.name), 40, placeholder="")
    hints = chain(filter(None, [cover.year, file_name]), count(2))
    taken = {other.casefold() for other in existing.values()}
    options = chain([wanted], (f"{wanted[: LONGEST_TITLE - 50]} ({hint})" for hint in hints))
    title = next(option for option in options if option.casefold() not in taken)
    return Manual.objects.create(
        title=title,
        readership=Readership.objects.create(),
        slug=free_slug(title, existing),
        short_names=", ".join(cover.short_names)[:LONGEST_TITLE],
        publisher=cover.publisher[:LONGEST_TITLE],
    )


def _cover(files: list[OutlinedFile]) -> Cover:
    """Each fact from the first file that gives it."""
    facts = {name: [getattr(file.cover, name) for file in files] for name in Cover.__slots__}
    return Cover(**{name: next(filter(None, values), values[0]) for name, values in facts.items()})


def _new_edition(manual: Manual, name: str, cover: Cover) -> Edition:
    collection = Collection.objects.create(readership_id=manual.readership_id)
    draft = Edition(manual=manual, collection=collection, name=name, year=year_in(name) or cover.year)
    if continued := continued_edition(manual, name):
        draft.base, draft.partial, draft.name, draft.year = continued, True, continued.name, continued.year
    draft.save()
    reorder_editions(manual)
    draft.refresh_from_db()
    return draft
