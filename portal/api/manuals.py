"""Manuals, their contents and their sections."""

from datetime import date
from itertools import groupby
from typing import Any

from django.http import Http404, HttpRequest, JsonResponse
from ninja import Field, Query, Router, Schema

from manuals.catalogue import catalogue_for
from manuals.display import with_addresses
from manuals.memos import memos_for
from manuals.models import Edition
from manuals.places import paths_of
from portal.api.shared import OPEN, Id, Key, Paging, Slug, answers
from portal.pages.addresses import section_url
from portal.pages.sections import find_place

router = Router()


class EditionFacts(Schema):
    id: int
    name: str
    number: str = Field(description="Its publication number.")
    year: int | None
    effective: date | None
    in_force: bool


class Manual(Schema):
    slug: str
    title: str
    short_names: list[str]
    publisher: str
    authority: str
    url: str
    editions: list[EditionFacts] = Field(description="The latest first.")


class Manuals(Schema):
    count: int
    results: list[Manual]


class Heading(Schema):
    key: str
    number: str
    title: str
    depth: int
    page: int | None = Field(description="Of the original file, from 1.")
    url: str


class Contents(Manual):
    edition: int = Field(description="The id of the edition that the sections are from.")
    sections: list[Heading] = Field(description="In reading order.")


class Memo(Schema):
    title: str
    date: date
    summary: str
    url: str


class Section(Heading):
    manual: str = Field(description="Its slug.")
    edition: EditionFacts
    place: list[str] = Field(description="The keys of the sections above it, from the top.")
    subsections: list[str]
    text: str = Field(description="Without its subsections.")
    html: str
    memos: list[Memo] = Field(description="That amend it, or a section above it.")
    source: str = Field(description="The address of the original file.")


class InEdition(Schema):
    edition: Id = Field(None, description="An edition's id. By default, the latest that is in force.")  # type: ignore[assignment]


@router.get("/manuals", response=answers(Manuals), **OPEN)
def list_manuals(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    every = [list(its) for _, its in groupby(catalogue_for(request.user).editions, lambda it: it.manual_id)]
    return {"count": len(every), "results": list(map(_manual, every[paging.rows]))}


@router.get("/manuals/{slug}", response=answers(Contents), **OPEN)
def get_manual(request: HttpRequest, slug: Slug, asked: Query[InEdition]) -> JsonResponse:
    editions = [it for it in catalogue_for(request.user).editions if it.manual.slug == slug]
    wanted = [it for it in editions if asked.edition in (None, it.pk)]
    if not wanted:
        raise Http404
    edition = next((it for it in wanted if it.is_in_force), wanted[0])
    sections = [
        {
            "key": key,
            "number": number,
            "title": title,
            "depth": depth,
            "page": page,
            "url": section_url(key, asked.edition),
        }
        for key, number, title, depth, page in edition.sections.values_list(
            "item__key", "number", "item__title", "depth", "page"
        )
    ]
    # A response of our own, as checking thousands of headings against the schema would take most of the time.
    return JsonResponse(_manual(editions) | {"edition": edition.pk, "sections": sections})


@router.get("/sections/{key}", response=answers(Section), **OPEN)
def get_section(request: HttpRequest, key: Key, asked: Query[InEdition]) -> dict[str, Any]:
    """If the edition does not have it, it comes from the latest that does."""
    place = find_place(request, key)
    section, path = place.section, paths_of([place.section.pk])[place.section.pk]
    memos = memos_for(section.edition).filter(amendments__key__in=path).distinct()
    return {
        **{name: getattr(section, name) for name in ("number", "depth", "page")},
        "key": key,
        "title": section.item.title,
        "url": section_url(key, place.pinned_to),
        "manual": section.edition.manual.slug,
        "edition": _edition(section.edition),
        "place": path[:-1],
        "subsections": list(section.children.values_list("item__key", flat=True)),
        "text": section.item.text,
        "html": with_addresses(section.html, section.source_id),
        "memos": [
            {"title": it.title, "date": it.date, "summary": it.summary, "url": it.get_absolute_url()} for it in memos
        ],
        "source": section.source.get_absolute_url(),
    }


def _manual(editions: list[Edition]) -> dict[str, Any]:
    manual = editions[0].manual
    return {
        **{name: getattr(manual, name) for name in ("slug", "title", "publisher", "authority")},
        "short_names": manual.short_name_list,
        "url": manual.get_absolute_url(),
        "editions": list(map(_edition, editions)),
    }


def _edition(edition: Edition) -> dict[str, Any]:
    facts = {name: getattr(edition, name) for name in ("id", "name", "number", "year", "effective")}
    return facts | {"in_force": edition.is_in_force}
