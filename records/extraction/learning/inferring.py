"""Fields from examples alone, where nobody has written any."""

from collections import defaultdict
from collections.abc import Sequence

from records.extraction.fields import KINDS, ExtractionOntology, Field
from records.extraction.kinds import FINDERS, read
from records.extraction.values import Example

MOSTLY = 0.6  # of a field's values are of a kind, for the field to be
NEARLY_ALWAYS = 0.97  # of the documents that have a field have one value, for that to be the rule
MOST_TRIED = 300  # values


def infer_ontology(examples: Sequence[Example]) -> ExtractionOntology:
    answers: dict[str, list[list[str]]] = defaultdict(list)  # by field and document
    for example in examples:
        own = defaultdict(list, {name: list(values) for name, values in example.values.items()})
        for span in example.spans:
            own[span.field].append(example.text[span.start : span.end])
        for name, values in own.items():
            answers[name] += [values] * bool(values)
    return ExtractionOntology(tuple(_field(name, its) for name, its in sorted(answers.items()) if its))


def _field(name: str, answers: list[list[str]]) -> Field:
    tried = [it for values in answers for it in values][:MOST_TRIED]
    shares = {kind: sum(_is_of(kind, it) for it in tried) / len(tried) for kind in KINDS}
    kind = next((it for it, share in shares.items() if share >= max(MOSTLY, max(shares.values()) - 0.05)), "text")
    distinct = [{found.value for it in values if (found := read(Field(name, kind), it))} for values in answers]
    return Field(name, kind, most=1 if sum(len(it) <= 1 for it in distinct) >= NEARLY_ALWAYS * len(answers) else None)


def _is_of(kind: str, written: str) -> bool:
    return any(it.fit > 0.5 and it.end - it.start > 0.7 * len(written) for it in FINDERS[kind](written))
