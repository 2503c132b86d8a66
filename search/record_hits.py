"""Records as results."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.urls import reverse
from django.utils.safestring import SafeString

from core.queries import among
from ontology.graph import Graph
from records.models import Record
from records.values.resolving import types_of
from search.query.interpreting import Interpretation
from search.query.snippets import Highlighter


@dataclass(slots=True)
class RecordHit:
    key: str
    title: str
    marked_title: SafeString
    snippet: SafeString
    collection: str
    name: str  # of its file
    types: list[str]

    @property
    def url(self) -> str:
        return reverse("record", args=[self.key])


def record_hits_for(
    items: list[int], sets: Mapping[int, str], graph: Graph, reading: Interpretation
) -> list[RecordHit]:
    records = Record.objects.filter(pk__in=among(items), item__collection__in=sets)
    rows = records.values_list("pk", "item__key", "item__title", "item__text", "item__collection", "name")
    types, highlighter, hits = types_of(items, graph), Highlighter(reading.tree()), {}
    for item, key, title, text, collection, name in rows.iterator(200):
        marked, snippet = highlighter.marked(title), highlighter.snippet(text.removeprefix(title))
        labels = [graph.nodes[it].label for it in types.get(item, ())]
        hits[item] = RecordHit(key, title, SafeString(marked), SafeString(snippet), sets[collection], name, labels)
    return [hits[item] for item in items if item in hits]
