"""The steps that run inside a generated site: `python -m benchmarks.filling STEP [ARGUMENT]`. Each prints JSON."""

import json
import os
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
django.setup()

from django.db import connection, transaction  # noqa: E402
from haystack import connections  # noqa: E402

from benchmarks import corpus  # noqa: E402
from core import pending  # noqa: E402
from core.models import Item, Pending  # noqa: E402
from manuals.drafting import Destination  # noqa: E402
from manuals.importing import store_files  # noqa: E402
from manuals.models import Manual, Section, SourceFile  # noqa: E402
from manuals.sections import OutlinedFile  # noqa: E402
from ontology.revisions import current_graph  # noqa: E402
from portal import background, pipeline  # noqa: E402
from tagging.decisions import concepts_of  # noqa: E402

BATCH = 2000


def grow(sections: str) -> int:
    """Add manuals until there are this many sections. Gives how many there are."""
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA synchronous=OFF")  # this step is not timed, and its data can be made again
        cursor.execute("PRAGMA cache_size=-1000000")
    starts = range(Item.objects.count(), int(sections), corpus.SECTIONS_IN_A_MANUAL)
    for number, start in enumerate(starts, start=Manual.objects.count()):
        document = corpus.manual(number, min(corpus.SECTIONS_IN_A_MANUAL, int(sections) - start))
        with transaction.atomic():
            source = SourceFile.objects.create(name=f"{number}.pdf", sha256=str(number))
            store_files([OutlinedFile(source, document)], Destination(f"Generated manual {number}"), None, publish=True)
        if (number + 1) % 10 == 0:  # the pipeline counts its backlog at each slice
            pipeline.catch_up()
    pipeline.catch_up()
    _finish_jobs()
    return Item.objects.count()


def index() -> float:
    """Seconds for the index stage alone to fill an empty index."""
    connections["default"].get_backend().clear()
    pending.queue(Pending.Stage.INDEX, Item.objects.values_list("pk", flat=True))
    started = time.perf_counter()
    pipeline.catch_up()
    seconds = time.perf_counter() - started
    _finish_jobs()
    return seconds


def export(path: str) -> None:
    """The sections and their tags as the baseline's rows, one JSON object a line."""
    graph = current_graph()
    sections = Section.objects.order_by("pk").select_related("item", "edition__manual").defer("html").iterator()
    with Path(path).open("w") as file:
        while batch := list(islice(sections, BATCH)):
            concepts = concepts_of([section.pk for section in batch], graph)
            for section in batch:
                nodes = [graph.nodes[concept] for concept in concepts[section.pk]]
                tops = [node for node in nodes if not node.parents]
                row = {
                    "url": section.get_absolute_url(),
                    "number": section.number,
                    "title": section.item.title,
                    "body": section.item.text,
                    "manual": section.edition.manual.title,
                    "place": " › ".join(f"{above.number} {above.title}" for above in section.ancestors),
                    "concepts": [node.label for node in nodes],
                    **{
                        name.lower(): [top.label for top in tops if top.facet == facet]
                        for facet, name in graph.facets.items()
                    },
                }
                print(json.dumps(row), file=file)


def section_urls(count: str) -> list[str]:
    ids = list(Item.objects.values_list("pk", flat=True))
    sections = Section.objects.filter(pk__in=ids[:: max(1, len(ids) // int(count))]).select_related("item")
    return [section.get_absolute_url() for section in sections.order_by("item__key")]


def _finish_jobs() -> None:
    """So that no server is at them while it is timed."""
    while background.run_next():
        pass


STEPS: list[Callable[..., Any]] = [grow, index, export, section_urls]

if __name__ == "__main__":
    print(json.dumps({step.__name__: step for step in STEPS}[sys.argv[1]](*sys.argv[2:])))
