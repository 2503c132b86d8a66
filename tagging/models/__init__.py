from tagging.models.decisions import Batch, Completed, Decision, Flag
from tagging.models.drafts import DraftBatch
from tagging.models.learning import LabelFile, LabelledText, TrainedModel
from tagging.models.quality import Drawn, Judgement, Review, Sample
from tagging.models.tags import Tag, Threshold

__all__ = [
    "Batch",
    "Completed",
    "Decision",
    "DraftBatch",
    "Drawn",
    "Flag",
    "Judgement",
    "LabelFile",
    "LabelledText",
    "Review",
    "Sample",
    "Tag",
    "Threshold",
    "TrainedModel",
]
