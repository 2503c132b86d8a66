"""Working out the tags of items, and storing them."""

from collections.abc import Iterable
from functools import lru_cache

from core.models import Item
from core.pending import lock_items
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
    Tag.objects.bulk_create(
        Tag(
            item_id=item,
            concept_id=finding.concept,
            source=Tag.Source.PHRASE,
            score=finding.score,
            mentions=finding.mentions,
            evidence=finding.passages,
        )
        for item in items
        for finding in findings[item]
    )
