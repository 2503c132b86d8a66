"""Trains on reviewed documents."""

from collections.abc import Mapping, Sequence

from records.extraction.fields import ExtractionOntology
from records.extraction.learning.model import Model
from records.extraction.lookup import Lookup
from records.extraction.values import Example


def train(
    ontology: ExtractionOntology, examples: Sequence[Example], lookups: Mapping[str, Lookup] | None = None
) -> Model:
    """A field with too few examples is left to its written evidence."""
    labels: dict[str, list[str]] = {}
    for example in examples:
        for span in example.spans:
            labels.setdefault(span.field, []).extend(example.text[: span.start].split()[-1:])
    return Model(labels)
