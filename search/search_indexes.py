"""What the index holds. Text goes in as stems, and concepts as ids with their ancestors."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import F, QuerySet
from haystack import indexes

from core.models import Item
from core.text.words import stemmed
from manuals.models import Section
from ontology.revisions import current_graph
from tagging.decisions import concepts_of

POSITIONS_IN_A_COLLECTION = 2**32


class SectionIndex(indexes.SearchIndex, indexes.Indexable):  # type: ignore[misc]
    text = indexes.CharField(document=True)
    heading = indexes.CharField()
    item = indexes.IntegerField()
    collection = indexes.IntegerField()
    concepts = indexes.MultiValueField()
    within = indexes.MultiValueField()  # the section and those above it
    later = indexes.MultiValueField()
    order = indexes.IntegerField()

    def get_model(self) -> type[Section]:
        return Section

    def index_queryset(self, using: str | None = None) -> QuerySet[Section]:
        return Section.objects.only("pk")

    def prepare_many(self, item_ids: Iterable[int]) -> list[dict[str, Any]]:
        """The documents of those items that exist, in a fixed number of queries."""
        ids = list(item_ids)
        concepts, later = concepts_of(ids, current_graph()), _later_collections(ids)
        columns = ("pk", "item__collection", "position", "trail", "number", "item__title", "item__text")
        return [
            {
                "item": item,
                "collection": collection,
                "order": collection * POSITIONS_IN_A_COLLECTION + position,
                "concepts": sorted(concepts[item]),
                "within": [*(step[0] for step in trail), item],
                "later": later[item],
                "heading": stemmed(f"{number} {title}"),
                "text": stemmed(text),
            }
            for item, collection, position, trail, number, title, text in Section.objects.filter(
                pk__in=ids
            ).values_list(*columns)
        ]


def _later_collections(item_ids: list[int]) -> dict[int, list[int]]:
    """Of the later editions that have the same section. Drafts are among them, so publishing needs no reindexing."""
    twins = Item.objects.filter(
        pk__in=item_ids, key__items__collection__edition__rank__gt=F("collection__edition__rank")
    )
    later = defaultdict(list)
    for item, collection in twins.values_list("pk", "key__items__collection"):
        later[item].append(collection)
    return later
