"""Importing labelled texts, and removing them."""

import json
from pathlib import Path
from typing import IO

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.urls import reverse

from core.history import name_of, record
from core.jobs.attempt import Attempt
from core.jobs.queue import enqueue
from core.jobs.uploads import keep_upload, using_upload
from core.models import Job
from core.queries import insert_rows
from ontology.revisions import current_graph
from tagging.methods.learning.label_files import MOST_BYTES, Labels, read_labels
from tagging.models import LabelFile, LabelledText


def read(file: IO[bytes], name: str) -> Labels:
    return read_labels(file.read(MOST_BYTES + 1), name, current_graph())


def counted(labels: Labels) -> str:
    texts, concepts = len(labels.texts), len({iri for it in labels.texts.values() for iri in it.subjects})
    return f"{texts:,} text{'s' * (texts != 1)} with {concepts:,} concept{'s' * (concepts != 1)}"


@transaction.atomic
def import_labels(labels: Labels, name: str, user: User | None) -> str:
    """In place of an earlier file of that name. Returns a summary."""
    replaced = LabelFile.objects.filter(name=name).delete()[0]
    file = LabelFile.objects.create(name=name, who=name_of(user))
    rows = ((file.pk, wording, json.dumps(it.subjects), it.title, it.text) for wording, it in labels.texts.items())
    insert_rows(LabelledText, ["file_id", "hash", "subjects", "title", "text"], rows)
    summary = f"Imported {name}{' in place of the earlier one' * bool(replaced)}: {counted(labels)}"
    record(user, file, summary)
    return summary


@transaction.atomic
def remove_labels(file: LabelFile, user: User | None) -> None:
    record(user, file, f"Removed the labels of {file}")
    file.delete()


def start_label_import(file: "File[bytes]", user: User) -> Job:
    name = Path(file.name or "").name
    return enqueue("import_labels", f"Import {name}", {"upload": keep_upload(file), "name": name}, user)


def run_import(attempt: Attempt) -> bool:
    name = attempt.job.arguments["name"]
    attempt.report(0.1, f"Reading {name}")
    with using_upload(attempt) as stored:
        with default_storage.open(stored) as file:
            labels = read(file, name)
        with attempt.writing():
            summary = f"{import_labels(labels, name, attempt.job.user)}. Training starts by itself"
            page = {"url": reverse("admin:tagging_trainedmodel_changelist"), "label": "Back to learning"}
            attempt.conclude({"summary": summary, "warnings": labels.warnings, "next": page})
    return False
