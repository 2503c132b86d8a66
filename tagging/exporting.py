"""Every tag as a row of a table."""

from collections import defaultdict
from collections.abc import Iterator

from django.utils import timezone

from core.queries import among
from core.visibility import Visitor
from manuals.catalogue import catalogue_for
from manuals.models import Edition
from ontology.graph import Graph
from ontology.revisions import current_graph
from tagging.methods.levels import Level
from tagging.models import Batch, Tag
from tagging.resolving import resolve, rulings_for

SECTIONS_AT_ONCE = 500
HEADER = [
    *("Manual", "Edition", "Status", "Section", "Key", "Concept", "IRI", "Facet", "Level"),
    *("Method", "Found by", "Score", "Person", "Batch", "Batch number", "Decided on"),
]
_LEVELS = {int(level): level.label for level in Level}


def tag_rows(user: Visitor, *, superseded: bool = False) -> Iterator[list[object]]:
    """In reading order, with the rejected and the less certain ones. Only a few sections are held at a time."""
    graph, catalogue = current_graph(), catalogue_for(user)
    for edition in catalogue.editions if superseded else catalogue.in_force:
        sections = edition.sections.values_list("position", "pk", "item__key", "number", "item__title")
        last = -1
        while some := list(sections.filter(position__gt=last)[:SECTIONS_AT_ONCE]):
            last = some[-1][0]
            # With its title, a spreadsheet does not turn 3-2 into a date or 1.10 into 1.1.
            names = {item: (f"{number} {title}".strip(), key) for _, item, key, number, title in some}
            yield from _rows(edition, names, graph)


def _rows(edition: Edition, names: dict[int, tuple[str, str]], graph: Graph) -> Iterator[list[object]]:
    found: dict[int, dict[int, tuple[int, str, float | str]]] = defaultdict(dict)
    tags = Tag.objects.filter(item__in=among(names)).order_by("-score", "concept_id")
    for item, concept, level, method, score in tags.values_list("item", "concept", "level", "method", "score"):
        found[item][concept] = level, method, round(score, 3)
    ruling = rulings_for(names)
    ruled = {item: ruling(item, graph) for item in names}
    batches = Batch.objects.filter(pk__in=among({it.batch_id for its in ruled.values() for it in its.values()}))
    authors = {it.pk: (it.who, it.name, it.pk, timezone.localdate(it.when)) for it in batches}
    source = edition.manual.title, str(edition), edition.collection.status
    for item, name in names.items():
        for concept, level in resolve({concept: it[0] for concept, it in found[item].items()}, ruled[item]).items():
            if node := graph.nodes.get(concept):
                _, finder, shown = found[item].get(concept, (0, "", ""))
                decision = ruled[item].get(concept)
                method = finder if decision is None else "chapter tag" if decision.for_chapter else "person"
                author = authors[decision.batch_id] if decision else ("",) * 4
                what = node.label, node.term.iri, node.term.facet, _LEVELS[level]
                yield [*source, *name, *what, method, finder, shown, *author]
