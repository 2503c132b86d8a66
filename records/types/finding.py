"""The tags of records: a content type, and the subjects of the facets that apply to both manuals and records."""

import io
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from core.models import Item
from core.queries import among
from ontology.graph import Graph
from records.classifying.choosing import TypeRules, share_met
from records.models import Record
from records.models_in_use import loaded_model
from tagging.automatic import find_tags
from tagging.methods.evidence import Finding
from tagging.methods.levels import Level, Levels
from tagging.models import Decision, Tag
from tagging.resolving import rulings_for

if TYPE_CHECKING:
    from records.classifying.model import TypeModel


def records_among(items: Collection[int]) -> set[int]:
    return set(Record.objects.filter(pk__in=among(items)).values_list("pk", flat=True))


def records_reached(concepts: Collection[int], graph: Graph) -> list[int]:
    """By a change to these concepts. Content types compete, so a change to one can change any record's."""
    were_types = Tag.objects.filter(concept__in=among(set(concepts) - graph.nodes.keys()), item__record__isnull=False)
    is_reached = not graph.content_types.keys().isdisjoint(concepts) or were_types.exists()
    return list(Record.objects.values_list("pk", flat=True)) if is_reached else []


def find_record_tags(items: Collection[int], graph: Graph) -> dict[int, list[Finding]]:
    """A record whose type a person has chosen gets no other."""
    findings: dict[int, list[Finding]] = {item: [] for item in items}
    if items and (shared := set(graph.record_facets) - set(graph.type_facets)):
        for item, found in find_tags(items, graph).items():
            findings[item] += [it for it in found if graph.nodes[it.concept].facet in shared]
    if not items or not graph.content_types:
        return findings
    texts, ruled = dict(Item.objects.filter(pk__in=among(items)).values_list("pk", "text")), rulings_for(items)
    for facet in graph.type_facets:
        rules, undecided = rules_of(graph, facet), {}
        for item in texts:
            decided = {
                concept: it.verdict for concept, it in ruled(item, graph).items() if graph.nodes[concept].facet == facet
            }
            if Decision.Verdict.YES not in decided.values():
                undecided[item] = decided.keys()
        found_types = classify(
            [texts[it] for it in undecided], rules, type_model(facet), graph, list(undecided.values())
        )
        for item, found in zip(undecided, found_types, strict=True):
            findings[item] += found
    return findings


def classify(
    texts: Sequence[str],
    rules: TypeRules,
    model: "TypeModel | None",
    graph: Graph,
    rejected: Sequence[Collection[int]] = (),
) -> list[list[Finding]]:
    tallied = [rules.tally(text) for text in texts]
    chances: list[dict[int, float]] = [defaultdict(float) for _ in texts]
    if model and texts:
        hints = [{it.concept: share_met(it) for it in tallies} for tallies, _ in tallied]
        for own, row in zip(chances, model.chances(texts, hints).tolist(), strict=True):
            for concept, chance in zip(model.types, row, strict=True):
                own[graph.in_use(concept) or 0] += chance
    return [rules.choose(*tallied[at], chances[at], rejected[at] if rejected else ()) for at in range(len(texts))]


@lru_cache(maxsize=8)
def rules_of(graph: Graph, facet: int) -> TypeRules:
    return TypeRules([it for it in graph.content_types.values() if it.facet == facet])


def type_model(facet: int) -> "TypeModel | None":
    return loaded_model(facet, _read_model)


def _read_model(data: bytes) -> "TypeModel":
    from records.classifying.model import TypeModel

    return TypeModel.from_file(io.BytesIO(data))


def types_in(levels: Levels, graph: Graph) -> list[int]:
    return [it for it, level in levels.items() if level >= Level.MENTIONS and it in graph.content_types]
