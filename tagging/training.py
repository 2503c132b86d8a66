"""Retraining, choosing the model to use, and what that model says about itself."""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Q
from django.urls import reverse

from core import pending
from core.errors import Refusal
from core.history import name_of, record
from core.jobs.attempt import Attempt
from core.jobs.queue import enqueue_once, standing_job
from core.models import Item, Job, Pending
from core.queries import among
from core.storage import delete_folder
from ontology.graph import Graph
from ontology.revisions import current_graph
from tagging.automatic import tagger_for
from tagging.methods.learning import FORMAT
from tagging.models import Completed, Decision, LabelFile, TrainedModel
from tagging.trained import current_model, is_usable, model_in, predictor_for, save_files, trial_in

__all__ = ["cross_validated", "current_model", "start_training", "use_model", "weighty_words"]

FEWEST_NEW = 20  # decisions, for training to start by itself
LEAST_GROWTH = 0.1  # since each new model retags everything
CHAPTER_WORTH = 10  # decisions
MODELS_KEPT = 3  # with their files, besides the one in use
WEIGHTY_WORDS = 15  # each way


def cross_validated(concept_ids: Iterable[int]) -> dict[int, list[tuple[float, bool]]]:
    """Each judged example's out-of-fold score and its truth. One that was not found scores 0."""
    found = _by_concept(stored.folder, current_graph()) if (stored := current_model()) else {}
    return {concept: list(found.get(concept, ())) for concept in concept_ids}


@lru_cache(1)
def _by_concept(folder: str, graph: Graph) -> dict[int, list[tuple[float, bool]]]:
    return trial_in(folder).by_concept(graph)


def weighty_words(concept_id: int) -> list[tuple[str, float]]:
    """From the most in favour to the most against. Empty where the concept has no model of its own."""
    if not (stored := current_model()):
        return []
    graph = current_graph()
    merged = [it for it in (concept_id, *graph.deprecated) if graph.in_use(it) == concept_id]
    return model_in(stored.folder).weighty_words(merged, WEIGHTY_WORDS)


def start_training(user: User | None, here: bool = False) -> Job:
    return enqueue_once("train", "Retrain", {}, user, here=here)


def run_training_if_due(attempt: Attempt) -> bool:
    return is_due() and run_training(attempt)


def is_due() -> bool:
    last = TrainedModel.objects.order_by("-pk").first()
    if TrainedModel.objects.filter(in_use=True).exists() and not current_model():
        return True
    return _label_files() != (last.label_files if last else []) or not decisions_to_go()


def decisions_to_go() -> int:
    """Until training starts by itself. Those that were undone count as new."""
    before = TrainedModel.objects.order_by("-pk").values_list("decisions", flat=True).first() or 0
    return max(0, max(FEWEST_NEW, round(LEAST_GROWTH * before)) - abs(_decisions() - before))


def _decisions() -> int:
    on_subjects = Decision.objects.exclude(concept__in=among(current_graph().content_types))
    counts = on_subjects.filter(batch__undone_by="").aggregate(
        single=Count("pk", filter=Q(for_chapter=False)), chapters=Count("pk", filter=Q(for_chapter=True))
    )
    completed = Completed.objects.filter(batch__undone_by="").count()
    return int(counts["single"] + CHAPTER_WORTH * counts["chapters"] + completed)


def _label_files() -> list[int]:
    return list(LabelFile.objects.order_by("pk").values_list("pk", flat=True))


def run_training(attempt: Attempt) -> bool:
    from tagging.examples import gather
    from tagging.methods.learning.choosing import Choice, Rival, choose, report_on
    from tagging.methods.learning.fitting import fit

    attempt.report(0, "Collecting the examples")
    graph, old, user = current_graph().subjects, current_model(), attempt.job.user
    who = "" if attempt.job.standing else name_of(user)
    new = TrainedModel(who=who, format=FORMAT, report={}, decisions=_decisions(), label_files=_label_files())
    if examples := gather(graph):
        model, trial, plain = fit(examples, graph, tagger := tagger_for(graph), attempt.report)
        attempt.report(0.95, "Comparing it with what is in use")
        rival = Rival(str(old), trial_in(old.folder), predictor_for(old, graph, tagger).suggest) if old else None
        choice, new.outcome, figures = choose(examples, trial.scores, plain, rival, graph)
        new.report, new.folder = report_on(examples, model) | figures, f"models/{uuid4().hex}"
        save_files(new.folder, model, trial)
    elif old or attempt.job.standing:
        choice, new.outcome = Choice.NONE, "There is nothing to learn from, so phrases and rules work alone."
    else:
        raise Refusal("There is nothing to learn from yet. Decide on some tags in published manuals, or import labels.")
    try:
        with attempt.writing():
            _take_turn()
            if current_model() != old:
                return True  # it was compared with the wrong one
            new.save()
            record(user, new, f"Trained {str(new).lower()}. {new.outcome}")
            _adopt({Choice.NEW: new, Choice.OLD: old, Choice.NONE: None}[choice])
            _clear_away()
            if not attempt.job.standing:
                attempt.conclude(_result(new))
    finally:
        if new.folder and not TrainedModel.objects.filter(folder=new.folder).exists():
            delete_folder(new.folder)
    return False


@transaction.atomic
def use_model(stored: TrainedModel | None, user: User | None) -> None:
    """Whatever its figures. None leaves phrases and rules to work alone, until the next training."""
    _take_turn()
    if stored and not is_usable(stored):
        raise Refusal(f"The files of {str(stored).lower()} are no longer kept. Retrain instead.")
    record(user, stored, f"Chose {str(stored).lower()} for tagging" if stored else "Stopped tagging with a model")
    _adopt(stored)


def _take_turn() -> None:
    Job.objects.select_for_update().get(pk=standing_job("learn").pk)


def _adopt(stored: TrainedModel | None) -> None:
    in_use = TrainedModel.objects.filter(in_use=True)
    if in_use.first() != stored:
        in_use.update(in_use=False)
        TrainedModel.objects.filter(pk=stored.pk if stored else 0).update(in_use=True)
        pending.queue(Pending.Stage.TAG, Item.objects.order_by("pk").values_list("pk", flat=True))


def _clear_away() -> None:
    for stored in TrainedModel.objects.filter(in_use=False).exclude(folder="").order_by("-pk")[MODELS_KEPT:]:
        transaction.on_commit(partial(delete_folder, stored.folder))
        TrainedModel.objects.filter(pk=stored.pk).update(folder="")


def _result(new: TrainedModel) -> dict[str, Any]:
    page = {"url": reverse("admin:tagging_trainedmodel_changelist"), "label": "See the figures"}
    return {"summary": new.outcome.removesuffix("."), "model": new.pk, "next": page}
