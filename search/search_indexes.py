"""What the index holds. Text goes in as stems, and concepts as ids with their ancestors."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import starmap
from typing import Any
from zlib import crc32

from django.db.models import F, QuerySet
from haystack import indexes

from core.models import Item
from core.queries import among
from core.text.words import stemmed
from manuals.links import anchors_of, captions_in
from manuals.models import Section
from ontology.revisions import current_graph
from records.models import ItemValue
from search.contains import contents_of
from search.meaning.vectors import vectors_of
from search.query import keywords
from tagging.methods.levels import Level, counted_under
from tagging.resolving import levels_of

POSITIONS_IN_A_COLLECTION = 2**32
_COLUMNS = (
    "pk",
    "key",
    "collection",
    "title",
    "text",
    *(f"section__{it}" for it in ("position", "trail", "number", "html")),
)


class SectionIndex(indexes.SearchIndex, indexes.Indexable):  # type: ignore[misc]
    """It holds records too, each as a section with no number and no place."""

    text = indexes.CharField(document=True)
    heading = indexes.CharField()
    captions = indexes.CharField()
    keywords = indexes.CharField()
    item = indexes.IntegerField()
    collection = indexes.IntegerField()
    concepts = indexes.MultiValueField()
    tops = indexes.MultiValueField()  # those of its concepts that the rail shows at first, which are far fewer to count
    about = indexes.MultiValueField()  # those that it does not merely mention
    uncertain = indexes.MultiValueField()  # those that it would have with its less certain tags
    contains = indexes.MultiValueField()
    values = indexes.MultiValueField()  # that were extracted from it
    chapter = indexes.IntegerField()
    within = indexes.MultiValueField()  # the section and those above it
    later = indexes.MultiValueField()
    order = indexes.IntegerField()
    stamp = indexes.IntegerField()  # by which `verify` tells that a document is out of date

    def get_model(self) -> type[Section]:
        return Section

    def index_queryset(self, using: str | None = None) -> QuerySet[Section]:
        return Section.objects.only("pk")

    def prepare_many(self, item_ids: Iterable[int], with_vectors: bool = False) -> list[dict[str, Any]]:
        """The documents of those items that exist, in a fixed number of queries."""
        ids, graph = list(item_ids), current_graph()
        levels, later = levels_of(ids, graph), _later_collections(ids)
        vectors = vectors_of(ids) if with_vectors else {}
        values, documents = _values_of(ids), []
        for item, key, collection, title, text, *of_section in Item.objects.filter(pk__in=among(ids)).values_list(
            *_COLUMNS
        ):
            position, trail, number, html = (item, [], "", "") if of_section[0] is None else of_section
            within, captions, words = [*(step[0] for step in trail), item], captions_in(html), stemmed(text)
            numbers = anchors_of(number, len(within), captions)
            concepts, has_doubts = counted_under(levels[item], graph), Level.UNCERTAIN in levels[item].values()
            uncertain = counted_under(levels[item], graph, Level.UNCERTAIN) - concepts if has_doubts else ()
            exact = [
                keywords.of_key(key),
                *starmap(keywords.of_number, numbers),
                *keywords.in_text(f"{title} {text}"),
            ]
            documents.append(
                {
                    "item": item,
                    "collection": collection,
                    "order": collection * POSITIONS_IN_A_COLLECTION + position,
                    "concepts": list(concepts),
                    "tops": list(concepts & graph.tops),
                    "about": list(counted_under(levels[item], graph, Level.ABOUT)),
                    "uncertain": list(uncertain),
                    "chapter": within[0],
                    "within": within,
                    "later": later[item],
                    "values": values[item],
                    "contains": contents_of(html, words),
                    "heading": stemmed(f"{number} {title}"),
                    "text": words,
                    "captions": stemmed(" ".join(captions)),
                    "keywords": " ".join(sorted(exact)),
                    **({"vector": vectors[item]} if item in vectors else {}),
                }
            )
            documents[-1]["stamp"] = _stamp(documents[-1])
        return documents


def _stamp(document: dict[str, Any]) -> int:
    """A checksum. Lists of ids count by their sums, since their order is not fixed."""
    parts = [sum(it) if type(it) is list else it for name, it in document.items() if name != "vector"]
    return int(document["item"]) << 24 ^ crc32(" ".join(map(str, parts)).encode())


def _later_collections(item_ids: list[int]) -> dict[int, list[int]]:
    """Of the later editions that have the same section. Drafts are among them, so publishing needs no reindexing."""
    twins = Item.objects.filter(
        pk__in=among(item_ids), key__items__collection__edition__rank__gt=F("collection__edition__rank")
    )
    later = defaultdict(list)
    for item, collection in twins.values_list("pk", "key__items__collection"):
        later[item].append(collection)
    return later


def _values_of(item_ids: list[int]) -> dict[int, list[int]]:
    values = defaultdict(list)
    for item, value in ItemValue.objects.filter(item__in=among(item_ids)).values_list("item", "value"):
        values[item].append(value)
    return values
