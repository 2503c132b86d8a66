"""The steps that run inside a generated site. step.py starts them."""

import json
import resource
import time
from itertools import islice
from pathlib import Path

import numpy as np
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from haystack import connections

from benchmarks import corpus, predict
from core import pending
from core.downloads import csv_text
from core.jobs.attempt import Attempt
from core.jobs.queue import enqueue
from core.models import Item, Job, Pending
from manuals.drafting import Destination
from manuals.importing import store_files
from manuals.models import Manual, Section, SourceFile
from manuals.sections import OutlinedFile
from ontology.revisions import current_graph
from portal import background, pipeline
from portal.access.tokens import create_token
from records.linking import link_table
from records.models import Linkage
from search import indexing
from search.meaning import embedding, encoder, model_files
from search.meaning.packing import DIMENSIONS
from search.meaning.vectors import store_vectors
from search.query.interpreting import interpret
from tagging.methods.levels import counted_under
from tagging.resolving import levels_of

BATCH = 2000
VECTORS_AT_ONCE = 50_000
NEIGHBOURS = 50  # of a query, that have its words; as many again do not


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
            default_storage.save(source.original, ContentFile(b"Generated"))
            store_files([OutlinedFile(source, document)], Destination(f"Generated manual {number}"), None, publish=True)
        if (number + 1) % 10 == 0:  # the pipeline counts its backlog at each slice
            pipeline.catch_up()
    pipeline.catch_up()
    finish_jobs()
    return Item.objects.count()


def index() -> float:
    """Seconds for the index stage alone to fill an empty index."""
    connections["default"].get_backend().clear()
    pending.queue(Pending.Stage.INDEX, Item.objects.values_list("pk", flat=True))
    return _catch_up()


def retag() -> tuple[float, float, int]:
    """Seconds to replace every section's tags, then to index those, and the most bytes that this took."""
    pending.queue(Pending.Stage.TAG, Item.objects.values_list("pk", flat=True))
    attempt, started = Attempt(enqueue(Job.PIPELINE, "Retag", {}, None, here=True)), time.perf_counter()
    while Pending.objects.filter(stage=Pending.Stage.TAG).exists():
        pipeline.tag(attempt)
    attempt.conclude({})
    return time.perf_counter() - started, _catch_up(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def _catch_up() -> float:
    started = time.perf_counter()
    pipeline.catch_up()
    seconds = time.perf_counter() - started
    finish_jobs()
    return seconds


def suggesting_rate(path: str) -> float:
    """Documents in a CPU second, with their evidence, once the ontology and the model are loaded."""
    documents = predict.rows(Path(path))
    predict.subjects_of([{"text": "To load the model."}])
    started = time.process_time()
    predict.subjects_of(documents)
    return len(documents) / (time.process_time() - started)


def export(path: str) -> None:
    """The sections and their tags as the baseline's rows, one JSON object a line."""
    graph = current_graph()
    sections = Section.objects.order_by("pk").select_related("item", "edition__manual").defer("html").iterator()
    with Path(path).open("w") as file:
        while batch := list(islice(sections, BATCH)):
            levels = levels_of([section.pk for section in batch], graph)
            for section in batch:
                nodes = [graph.nodes[concept] for concept in counted_under(levels[section.pk], graph)]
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


def give_vectors(*queries: str) -> None:
    """Random ones would be near no query, which would spare search most of its work. So each gets some neighbours."""
    model, chance = encoder.load(model_files.folder()), np.random.default_rng(0)
    meanings = {query: model.query(query) for query in queries}

    def noise(count: int) -> np.ndarray:
        """Each is of about length 1."""
        return chance.normal(scale=DIMENSIONS**-0.5, size=(count, DIMENSIONS))

    lacking = sorted(set(embedding.owed().values_list("item_id", flat=True)))
    for start in range(0, len(lacking), VECTORS_AT_ONCE):
        some = lacking[start : start + VECTORS_AT_ONCE]
        store_vectors(dict(zip(some, noise(len(some)), strict=True)))
    items = np.array(Item.objects.values_list("pk", flat=True))
    near: dict[int, np.ndarray] = {}
    for query, meaning in meanings.items():
        with_words = list(indexing.items_matching([interpret(query).tree()]))
        for few, spread in (chance.choice(items, NEIGHBOURS), 1.2), (chance.permutation(with_words)[:NEIGHBOURS], 0.7):
            near |= dict(zip(map(int, few), meaning + spread * noise(len(few)), strict=True))
    store_vectors(near)
    finish_jobs()


def linkage_outcome() -> tuple[dict[str, int], str]:
    """What the pre-filter kept of the known matches, and the links as CSV."""
    linkage = Linkage.objects.get()
    return linkage.report["kept"], "".join(csv_text(*link_table(linkage))).lstrip("\ufeff")


def make_admin(password: str) -> None:
    User.objects.filter(username="admin").delete()
    User.objects.create_superuser("admin", password=password)


def make_token() -> str:
    return create_token(User.objects.get_or_create(username="program", is_superuser=True)[0], "Benchmark", 1, None)


def section_urls(count: str) -> list[str]:
    ids = list(Item.objects.values_list("pk", flat=True))
    sections = Section.objects.filter(pk__in=ids[:: max(1, len(ids) // int(count))]).select_related("item")
    return [section.get_absolute_url() for section in sections.order_by("item__key")]


def finish_jobs() -> None:
    """So that no server is at them while it is timed."""
    while background.run_next():
        pass
