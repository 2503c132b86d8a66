"""The ontology's revision, and the copy of the ontology that each process keeps until it changes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from django.db import transaction

from core.queries import Watched
from ontology.graph import Graph, Node
from ontology.models import Concept, Facet, Label, Revision

_NUMBER = Watched(lambda: Revision.objects.values_list("number"))


def current_revision() -> int:
    return next((number for (number,) in _NUMBER.rows()), 0)


def current_graph() -> Graph:
    """Shared between threads, so never to be changed."""
    return _cached_graph(current_revision())


def load_graph(revision: int = 0) -> Graph:
    nodes = {row[0]: Node(*row) for row in Concept.objects.order_by().values_list("pk", "slug", "label", "facet")}
    # An edit may land between these queries. It raises the revision, so this copy is then soon replaced.
    for concept, text in Label.objects.values_list("concept", "text"):
        if concept in nodes:
            nodes[concept].synonyms.append(text)
    for child, parent in Concept.parents.through.objects.order_by("pk").values_list("from_concept", "to_concept"):
        if child in nodes and parent in nodes:
            nodes[child].parents.append(parent)
    return Graph(revision, dict(Facet.objects.values_list("pk", "name")), nodes)


_cached_graph = lru_cache(maxsize=1)(load_graph)


@contextmanager
def revising() -> Iterator[None]:
    """The transaction for a change to the ontology. Changes take turns, so that two cannot make a cycle together."""
    with transaction.atomic():
        revision, _ = Revision.objects.select_for_update().get_or_create(pk=1)
        yield
        # From the clock, so that no number comes twice, even after a rollback or a restored backup.
        revision.number = max(revision.number + 1, time.time_ns() // 1000)
        revision.save()
