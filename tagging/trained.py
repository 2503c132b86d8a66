"""The model in use, and the copy of it that each process keeps. Without one, numpy and scipy are not loaded."""

from functools import lru_cache
from typing import TYPE_CHECKING

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from ontology.graph import Graph
from tagging.methods.learning import FORMAT
from tagging.methods.tagger import Tagger
from tagging.models import TrainedModel

if TYPE_CHECKING:
    from tagging.methods.learning.judging import Trial
    from tagging.methods.learning.model import Model
    from tagging.methods.learning.predicting import Predictor


def current_model() -> TrainedModel | None:
    """None also if its files are lost or of another version's format. It is then trained anew."""
    stored = TrainedModel.objects.filter(in_use=True).first()
    return stored if stored and is_usable(stored) else None


def is_usable(stored: TrainedModel) -> bool:
    return bool(stored.folder) and stored.format == FORMAT and default_storage.exists(f"{stored.folder}/model.npz")


def save_files(folder: str, model: "Model", trial: "Trial") -> None:
    default_storage.save(f"{folder}/trial.npz", ContentFile(trial.to_bytes()))
    default_storage.save(f"{folder}/model.npz", ContentFile(model.to_bytes()))


@lru_cache(1)
def model_in(folder: str) -> "Model":
    from tagging.methods.learning.model import Model

    with default_storage.open(f"{folder}/model.npz") as file:
        return Model.from_file(file)


def trial_in(folder: str) -> "Trial":
    from tagging.methods.learning.judging import Trial

    with default_storage.open(f"{folder}/trial.npz") as file:
        return Trial.from_file(file)


_latest: "Predictor | None" = None


def predictor_for(stored: TrainedModel, graph: Graph, tagger: Tagger) -> "Predictor":
    from tagging.methods.learning.predicting import Predictor

    global _latest
    predictor, model = _latest, model_in(stored.folder)
    if predictor is None or predictor.model is not model or predictor.graph is not graph:
        predictor = _latest = Predictor(model, graph, tagger)
    return predictor
