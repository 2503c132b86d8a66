"""Working out the tags of items, and storing them."""

import json
from collections.abc import Collection, Iterable, Iterator

from core.models import Item
from core.pending import lock_items
from core.queries import among, insert_rows
from manuals.places import places_of
from ontology.graph import Graph
from ontology.revisions import current_graph
from tagging.methods.evidence import Finding
from tagging.methods.learning.examples import Text
from tagging.methods.levels import level_of
from tagging.methods.tagger import Tagger
from tagging.models import Tag
from tagging.thresholds import thresholds
from tagging.trained import current_model, predictor_for

_latest = Tagger()


def tagger_for(graph: Graph) -> Tagger:
    """Content types are not found by their labels, so it leaves them out."""
    global _latest
    graph = graph.subjects
    if (tagger := _latest).nodes is not graph.nodes:
        tagger = _latest = tagger.revised(graph.nodes)
    return tagger


def texts_of(item_ids: Collection[int], with_places: bool) -> Iterator[tuple[int, str, str, list[str]]]:
    """Each item with its title, text and places."""
    places = places_of(item_ids) if with_places else {}
    for item, title, text in Item.objects.filter(pk__in=among(item_ids)).values_list("pk", "title", "text"):
        yield item, title, text, places.get(item, [])


def suggest(texts: Iterable[Text], graph: Graph | None = None) -> list[list[Finding]]:
    """What all the methods find in each text, the best first. `graph` may be one that is not stored."""
    tagger = tagger_for(graph := (graph or current_graph()).subjects)
    if model := current_model():
        return list(predictor_for(model, graph, tagger).suggest(texts))
    return [sorted(tagger.find(*text), key=lambda it: -it.score) for text in texts]


def find_tags(item_ids: Collection[int], graph: Graph) -> dict[int, list[Finding]]:
    stored = texts_of(item_ids, tagger_for(graph).needs_places)
    texts = {item: Text(title, text, places) for item, title, text, places in stored}
    return dict(zip(texts, suggest(texts.values(), graph), strict=True))


def store_tags(findings: dict[int, list[Finding]]) -> None:
    """Replace the items' tags. Call this in a transaction."""
    items = lock_items(findings)
    Tag.objects.filter(item__in=among(items)).delete()
    own = thresholds()
    rows = (
        (item, it.concept, it.method.value, it.score, level_of(it, own.get(it.concept)).value, *_evidence(it))
        for item in items
        for it in findings[item]
    )
    insert_rows(Tag, ["item_id", "concept_id", "method", "score", "level", "mentions", "passages", "reasons"], rows)


def _evidence(finding: Finding) -> tuple[int, str, str]:
    return finding.mentions, json.dumps(finding.passages), json.dumps(finding.reasons) if finding.reasons else "[]"
