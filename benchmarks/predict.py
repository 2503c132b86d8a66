"""`python -m benchmarks.predict JOB FOLDER`: the product's predictions for a labelled set, as JSON lines.

It loads the set into a throw-away site and uses it with its default settings. Search by meaning is on if
MILEPOST_MODEL names the model's folder, or if the model can be fetched; `--words-only` leaves it off.
"""

import argparse
import gzip
import io
import json
import os
from collections.abc import Iterator
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


def rows(path: Path) -> list[dict[str, Any]]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in content.splitlines()]


def training_rows(folder: Path) -> list[dict[str, Any]]:
    return [row for path in (*folder.glob("train.*"), *folder.glob("valid.*")) for row in rows(path)]


def load_documents(folder: Path, by_meaning: bool) -> dict[str, str]:
    """Each as a section. Returns their ids by key."""
    from django.core.management import call_command
    from django.db import transaction

    from manuals.drafting import Destination
    from manuals.importing import store_files
    from manuals.models import Section, SourceFile
    from manuals.reading.blocks import Block, Document
    from manuals.sections import OutlinedFile
    from portal.pipeline import catch_up
    from search.meaning.embedding import embed_pending

    documents, blocks = rows(folder / "docs.jsonl.gz"), []
    for row in documents:
        blocks += [
            Block("heading", row.get("title", ""), level=1),
            Block("paragraph", row["text"], escape(row["text"])),
        ]
    with transaction.atomic():
        source = SourceFile.objects.create(name=folder.name)
        store_files([OutlinedFile(source, Document(blocks))], Destination("Documents"), None, publish=True)
    catch_up()
    if by_meaning:
        call_command("fetch_model", "--optional", stdout=io.StringIO())
        embed_pending()
    return dict(zip(Section.objects.values_list("item__key", flat=True), (row["id"] for row in documents), strict=True))


def retrieval(folder: Path, options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    from django.contrib.auth.models import AnonymousUser

    from search.query.parser import LONGEST_QUERY
    from search.results import search
    from search.state import SearchState

    ids = load_documents(folder, not options.words_only)
    for query in rows(folder / "queries.jsonl"):
        results = search(SearchState.of(query["text"][:LONGEST_QUERY], {}), AnonymousUser(), whole_rail=False)
        yield {"docs": [ids[hit.key] for hit in results.hits]}


def learn_from(folder: Path, training: list[Path]) -> None:
    from django.core.management import call_command

    call_command("import_ontology", next(folder.glob("vocab.*")), stdout=io.StringIO())
    for path in training:
        call_command("import_labels", path, stdout=io.StringIO())
    if training:
        call_command("train", stdout=io.StringIO())


def subjects_of(documents: list[dict[str, Any]]) -> list[list[str]]:
    from ontology.revisions import current_graph
    from tagging.automatic import suggest
    from tagging.methods.learning.examples import Text

    nodes, texts = current_graph().nodes, [Text(row.get("title", ""), row["text"]) for row in documents]
    return [[nodes[it.concept].term.iri for it in findings] for findings in suggest(texts)]


def indexing(folder: Path, options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    learn_from(folder, [*folder.glob("train.*"), *folder.glob("valid.*")])
    return ({"subjects": subjects} for subjects in subjects_of(rows(folder / "test.jsonl.gz")))


def extraction(folder: Path, options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    from records.extraction.engine import extract
    from records.extraction.files import read_ontology
    from records.extraction.learning.inferring import infer_ontology
    from records.extraction.learning.training import train
    from records.extraction.values import THRESHOLD, Example, Span

    examples = [
        Example(
            row["text"],
            [Span(it["field"], it["start"], it["end"]) for it in row.get("spans", ())],
            row.get("fields", {}),
        )
        for row in training_rows(folder)
    ]
    written = Path(__file__).with_name("extraction") / f"{folder.name}.yaml"
    has_ontology = written.exists() and not options.no_ontology
    ontology = read_ontology(written.read_bytes()) if has_ontology else infer_ontology(examples)
    model = None if options.no_training else train(ontology, examples)
    for row in rows(folder / "test.jsonl.gz"):
        values = [it for it in extract(row["text"], ontology, None, model) if it.is_sure]
        mentions = [(it.field, mention) for it in values for mention in it.mentions if mention.probability >= THRESHOLD]
        yield {
            "spans": [{"field": field, "start": it.start, "end": it.end} for field, it in mentions],
            "fields": {field.name: [it.value for it in values if it.field == field.name] for field in ontology.fields},
        }


def classification(folder: Path, options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    from records.classifying.model import fit

    known, tests = training_rows(folder), [row["text"] for row in rows(folder / "test.jsonl.gz")]
    labels = sorted({row["label"] for row in known})
    model = fit([row["text"] for row in known], [{}] * len(known), [labels.index(row["label"]) for row in known])
    return ({"label": labels[model.types[at]]} for at in model.chances(tests, [{}] * len(tests)).argmax(axis=1))


def linkage(folder: Path, options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """The rows of all splits are the two registers, and the pairs of `train` are known."""
    import numpy as np

    from records.linkage.candidates import Pairs
    from records.linkage.linking import Known, link
    from records.linkage.thresholds import PRECISION, cuts_of, threshold_for
    from tagging.quality.statistics import best_of

    splits = [rows(folder / f"{name}.jsonl.gz") for name in ("train", "valid", "test")]
    sides: dict[str, dict[tuple[tuple[str, str], ...], int]] = {"left": {}, "right": {}}
    train, valid, test = (
        Pairs(
            *(
                np.array([it.setdefault(tuple(row[side].items()), len(it)) for row in split])
                for side, it in sides.items()
            )
        )
        for split in splits
    )
    left, right = ({name: [str(dict(row)[name]) for row in it] for name, _ in next(iter(it))} for it in sides.values())
    found = link(left, right, Known(train, np.array([bool(row["match"]) for row in splits[0]])))
    scores = dict(zip(found.pairs.codes.tolist(), found.scores.tolist(), strict=True))
    tried = [
        (scores.get(code, 0), bool(row["match"])) for code, row in zip(valid.codes.tolist(), splits[1], strict=True)
    ]
    cautious = threshold_for(PRECISION, found.learned.trial if found.learned else [])
    threshold = cautious if options.cautious else best_of(cuts_of(tried)).threshold
    return ({"match": scores.get(code, 0) >= threshold} for code in test.codes.tolist())


JOBS = {it.__name__: it for it in (classification, extraction, indexing, linkage, retrieval)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--words-only", action="store_true")
    parser.add_argument("--no-training", action="store_true", help="extract by the written ontology alone")
    parser.add_argument("--no-ontology", action="store_true", help="extract by the examples alone")
    parser.add_argument("--cautious", action="store_true", help="link at the default threshold, not that of best F1")
    options = parser.parse_args()
    with TemporaryDirectory(prefix="milepost-predict-") as home:
        for name in ("DATABASE_URL", "SOLR_URL", "REDIS_URL", *["MILEPOST_MODEL"] * options.words_only):
            os.environ.pop(name, None)  # never the services of a real site
        os.environ.update(MILEPOST_HOME=home, DJANGO_SETTINGS_MODULE="portal.settings")
        import django

        django.setup()
        from portal.site_setup import set_up_database

        set_up_database()
        for prediction in JOBS[options.job](options.folder, options):
            print(json.dumps(prediction))


if __name__ == "__main__":
    main()
