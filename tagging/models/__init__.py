from tagging.models.decisions import Batch, Completed, Decision, Flag
from tagging.models.tags import Tag, Threshold

__all__ = ["Batch", "Completed", "Decision", "Flag", "Tag", "Threshold"]
