"""From a text to its values."""

import re
from collections.abc import Mapping

from ontology.checking import compiled
from records.extraction.fields import ExtractionOntology
from records.extraction.learning.model import Model
from records.extraction.lookup import Lookup
from records.extraction.values import Mention, Value


def extract(
    text: str, ontology: ExtractionOntology, lookups: Mapping[str, Lookup] | None = None, model: Model | None = None
) -> list[Value]:
    """In the order of the fields, likeliest first, with the doubtful ones. `lookups` go by the field's name."""
    values: dict[tuple[str, str], Value] = {}
    for field in ontology.fields:
        lookup = (lookups or {}).get(field.name)
        labels = [*(field.labels or [field.name]), *(model.labels.get(field.name, []) if model else [])]
        spans = [it.span(1) for label in labels for it in re.finditer(rf"(?i){re.escape(label)}:? *(\S+)", text)]
        spans += [it.span() for pattern in field.patterns for it in compiled(pattern.text).finditer(text)]
        for start, end in spans:
            entries = lookup.get(text[start:end]) if lookup else ()
            entry, candidates = (entries[0], ()) if len(entries) == 1 else (None, entries)
            value, chance = entry.text if entry else text[start:end], 0.4 if lookup and not entries else 0.9
            mentions, evidence = (Mention(start, end, chance),), ("It follows a label or matches a pattern.",)
            values.setdefault(
                (field.name, value), Value(field.name, value, chance, mentions, evidence, entry, candidates)
            )
    return list(values.values())
