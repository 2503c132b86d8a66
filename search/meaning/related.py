"""What other manuals say on a section's subject. It compares stored vectors, and so loads no model."""

from collections.abc import Iterable

from manuals.models import Edition, Section
from search.backends.base import SearchUnavailable
from search.meaning import vectors
from search.models.vectors import ItemVector

MOST_RELATED = 5
CANDIDATES = 30  # enough to leave five without bare headings and other editions of the same section
FLOOR = 0.6  # below this, two sections often share only their trade


def related_sections(section: Section, editions: Iterable[Edition]) -> list[Section]:
    """The closest first. Each comes with its title, its key and its edition, but not its text."""
    others = {edition.pk: edition for edition in editions if edition.manual_id != section.edition.manual_id}
    if not others or not section.item.text:
        return []
    numbers = ItemVector.objects.filter(pk=section.pk).values_list("vector__numbers", flat=True).first()
    if numbers is None:
        return []
    from search.meaning.packing import unpack

    try:
        close = vectors.nearest(unpack(numbers), [edition.collection_id for edition in others.values()], CANDIDATES)
    except SearchUnavailable:  # a manual can be read while search is down
        return []
    items = [item for item, similarity in close if similarity >= FLOOR]
    with_text = Section.objects.exclude(item__text="").select_related("item")
    found = with_text.only("number", "edition", "item__title", "item__key").in_bulk(items)
    by_key: dict[str, Section] = {}
    for other in (found[item] for item in items if item in found and found[item].edition_id in others):
        other.edition = others[other.edition_id]
        by_key.setdefault(other.item.key_id, other)
    return list(by_key.values())[:MOST_RELATED]
