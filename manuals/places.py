"""Where a section is, in terms that outlast editions. A place is a manual's slug, or that, a slash and a key."""

from collections.abc import Iterable

from core.models import Item
from core.queries import among
from manuals.models import Manual, Section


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
    section = latest_section(place) if "/" in place else None
    return places_of([section.pk])[section.pk] if section else [place] * bool(place)


def latest_section(place: str) -> Section | None:
    sections = Section.objects.filter(item__key=place.partition("/")[2]).select_related("item", "edition__manual")
    return sections.defer("html", "item__text", "edition__matches").order_by("-edition__rank").first()


def place_name(place: str) -> str:
    """One that is not on this site, as in an ontology from another, is named as it is written."""
    if "/" not in place:
        return Manual.objects.filter(slug=place).values_list("title", flat=True).first() or place
    return f"{section.edition.manual.title} › {section}" if (section := latest_section(place)) else place
