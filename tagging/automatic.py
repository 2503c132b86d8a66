"""Working out the tags of items, and storing them."""

import json
from collections.abc import Iterable
from functools import lru_cache

from core.models import Item
from core.pending import lock_items
from core.queries import insert_rows
from ontology.graph import Graph
from tagging.methods.evidence import Finding, find_by_phrases
from tagging.methods.phrases import PhraseMatcher
from tagging.models import Tag


@lru_cache(maxsize=1)
def matcher_for(graph: Graph) -> PhraseMatcher:
    return PhraseMatcher((node.id, label) for node in graph.nodes.values() for label in node.labels)


def find_tags(item_ids: Iterable[int], graph: Graph) -> dict[int, list[Finding]]:
    matcher = matcher_for(graph)
    items = Item.objects.filter(pk__in=item_ids).values_list("pk", "title", "text")
    return {item: find_by_phrases(matcher, title, text) for item, title, text in items}


def store_tags(findings: dict[int, list[Finding]]) -> None:
    """Replace the items' tags. Call this in a transaction."""
    items = lock_items(findings)
    Tag.objects.filter(item__in=items).delete()
    source = Tag.Source.PHRASE.value
    rows = (
        (item, it.concept, source, it.score, it.mentions, json.dumps(it.passages))
        for item in items
        for it in findings[item]
    )
    insert_rows(Tag, ["item_id", "concept_id", "source", "score", "mentions", "evidence"], rows)
