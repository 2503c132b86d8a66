"""Where a section is, in terms that outlast editions. A place is a manual's slug, or that, a slash and a key."""

from collections.abc import Iterable

from django.db.models import QuerySet

from core.models import Item
from core.queries import among
from core.visibility import any_reader
from manuals.catalogue import visible_manuals, visible_sections
from manuals.models import Section


def paths_of(item_ids: Iterable[int]) -> dict[int, list[str]]:
    """For each item, the keys from its chapter down to itself. A record has only its own."""
    trails = Item.objects.filter(pk__in=among(item_ids)).values_list("pk", "section__trail")
    ids = {pk: [*(step[0] for step in trail or ()), pk] for pk, trail in trails}
    steps = among({step for path in ids.values() for step in path})
    keys = dict(Item.objects.filter(pk__in=steps).values_list("pk", "key"))
    return {pk: [keys.get(step, "") for step in path] for pk, path in ids.items()}


def places_of(item_ids: Iterable[int]) -> dict[int, list[str]]:
    """For each section, the places that it is in, from its manual down to itself."""
    paths = paths_of(item_ids)
    manuals = Item.objects.filter(pk__in=among(paths)).values_list("pk", "collection__edition__manual__slug")
    return {pk: [slug, *(f"{slug}/{key}" for key in paths[pk])] for pk, slug in manuals if slug}


def places_around(place: str) -> list[str]:
    """It and those that it is in."""
    section = _latest(place, Section.objects.all()) if "/" in place else None
    return places_of([section.pk])[section.pk] if section else [place] * bool(place)


def _latest(place: str, sections: QuerySet[Section]) -> Section | None:
    sections = sections.filter(item__key=place.partition("/")[2]).select_related("item", "edition__manual")
    return sections.defer("html", "item__text", "edition__matches").order_by("-edition__rank").first()


def place_name(place: str) -> str:
    """One that not every expert may see, or that is not on this site, is named as it is written."""
    if "/" not in place:
        return visible_manuals(any_reader()).filter(slug=place).values_list("title", flat=True).first() or place
    return (
        f"{section.edition.manual.title} › {section}"
        if (section := _latest(place, visible_sections(any_reader())))
        else place
    )
