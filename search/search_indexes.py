"""What the index holds. Text goes in as stems, and concepts as ids with their ancestors."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from haystack import indexes

from core.text.words import stemmed
from manuals.models import Section
from ontology.revisions import current_graph
from tagging.automatic import concepts_of

POSITIONS_IN_A_COLLECTION = 2**32


class SectionIndex(indexes.SearchIndex, indexes.Indexable):  # type: ignore[misc]
    text = indexes.CharField(document=True)
    heading = indexes.CharField()
    item = indexes.IntegerField()
    collection = indexes.IntegerField()
    concepts = indexes.MultiValueField()
    order = indexes.IntegerField()

    def get_model(self) -> type[Section]:
        return Section

    def index_queryset(self, using: str | None = None) -> QuerySet[Section]:
        return Section.objects.only("pk")

    def prepare_many(self, item_ids: Iterable[int]) -> list[dict[str, Any]]:
        """The documents of those items that exist, in a fixed number of queries."""
        ids = list(item_ids)
        concepts = concepts_of(ids, current_graph())
        rows = Section.objects.filter(pk__in=ids).values_list(
            "pk", "item__collection", "position", "number", "item__title", "item__text"
        )
        return [
            {
                "item": item,
                "collection": collection,
                "order": collection * POSITIONS_IN_A_COLLECTION + position,
                "concepts": sorted(concepts[item]),
                "heading": stemmed(f"{number} {title}"),
                "text": stemmed(text),
            }
            for item, collection, position, number, title, text in rows
        ]
