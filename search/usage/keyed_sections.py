"""The sections that keys lead to now."""

from collections.abc import Collection

from core.visibility import Visitor
from manuals.catalogue import visible_sections
from manuals.models import Section


def sections_for(keys: Collection[str], user: Visitor) -> dict[str, Section]:
    """Each in its latest edition, of those in force if any is. A hidden section is left out, like one that is gone."""
    versions = (
        visible_sections(user)
        .filter(item__key__in=keys)
        .select_related("item", "edition__manual", "edition__collection", "edition__base")
        .defer("html", "imported", "item__text", "edition__matches", "edition__base__matches")
    )
    ordered = sorted(versions, key=lambda version: (version.edition.is_in_force, version.edition.moment))
    return {version.item.key_id: version for version in ordered}
