"""The ontology's revision, and the copy of the ontology that each process keeps until it changes."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from core.queries import Watched, among
from ontology.graph import Graph, Node
from ontology.models import Concept, Facet, Revision
from ontology.terms import AppliesTo, Term

_NUMBER = Watched(lambda: Revision.objects.values_list("number"))
_loading = threading.Lock()
_latest = Graph(-1, {}, {})


def current_revision() -> int:
    return next((number for (number,) in _NUMBER.rows()), 0)


def held_revision() -> int:
    """It stays the current one until this transaction ends. Any number of transactions can hold it at once."""
    if connection.vendor == "postgresql":  # on SQLite, a transaction keeps all other writers out
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT 1 FROM {Revision._meta.db_table} FOR SHARE")
    return current_revision()


def current_graph() -> Graph:
    """Shared between threads, so never to be changed."""
    global _latest
    if (graph := _latest).revision == (revision := current_revision()):
        return graph
    with _loading:
        while _latest.revision != revision:
            try:
                graph = _loaded(revision, _latest)
            except KeyError:  # a change landed between the queries
                if revision == current_revision():
                    raise
            if revision == (revision := current_revision()):
                _latest = graph
        return _latest


def _loaded(revision: int, earlier: Graph) -> Graph:
    """Only the concepts that have changed since the earlier copy are read."""
    stored_facets = list(Facet.objects.values_list("pk", "name", "wider", "applies_to"))
    facets = [it[:3] for it in stored_facets]
    names, known = {pk: name for pk, name, _ in facets}, earlier.nodes | earlier.deprecated
    concepts, nodes = Concept.objects.order_by(), {}
    if known:
        stored = list(concepts.values_list("pk", "revision"))
        nodes = {pk: known[pk] for pk, changed in stored if pk in known and known[pk].revision == changed}
        concepts = concepts.filter(pk__in=among(pk for pk, _ in stored if pk not in nodes))
    rows = list(concepts.values_list("pk", "iri", "slug", "label", "facet", "revision", "details"))
    ids = {node.term.iri: pk for pk, node in nodes.items()} | {row[1]: row[0] for row in rows}
    for pk, iri, slug, label, facet, changed, details in rows:
        term = Term.from_json({"iri": iri, "label": label, "facet": names[facet], **details})
        nodes[pk] = Node(pk, slug, facet, [ids[it] for it in term.broader], term, changed)
    deprecated = {pk: nodes.pop(pk) for pk in [pk for pk, node in nodes.items() if node.term.deprecated]}
    wider = {pk: above for pk, _, above in facets if above}
    applies_to = {pk: AppliesTo(it) for pk, _, _, it in stored_facets if it != AppliesTo.MANUALS}
    return Graph(revision, {pk: names[pk] for pk in _nested(facets, None)}, nodes, deprecated, wider, applies_to)


def _nested(facets: list[tuple[int, str, int | None]], wider: int | None) -> Iterator[int]:
    for pk, _, above in facets:
        if above == wider:
            yield pk
            yield from _nested(facets, pk)


@contextmanager
def revising() -> Iterator[int]:
    """The transaction for a change to the ontology, with its revision. Changes take turns, so none misses another.

    `current_graph()` is to be called before anything is written in it.
    """
    with transaction.atomic():
        revision, _ = Revision.objects.select_for_update().get_or_create(pk=1)
        # From the clock, so that no number comes twice, even after a rollback or a restored backup.
        number = max(revision.number + 1, time.time_ns() // 1000)
        yield number
        Revision.objects.update(number=number)
