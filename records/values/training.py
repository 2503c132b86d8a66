"""Learning from reviewed values. A fifth of the records is never trained on, and tells which model is better."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.urls import reverse

from core.errors import Refusal
from core.jobs.attempt import Attempt
from core.models import Item
from records.extraction.engine import extract
from records.extraction.kinds import is_same
from records.extraction.learning.training import train
from records.extraction.learning.weighing import FEWEST
from records.extraction.values import Example
from records.models import RecordModel, ValueDecision
from records.models_in_use import conclude_training, is_held_out
from records.values.resolving import standings, types_of
from records.values.schema import Schema, current_schema, value_model
from tagging.quality.statistics import Scored, cut_at

if TYPE_CHECKING:
    from records.extraction.learning.model import Model

MOST_EXAMPLES = 1000  # records


def reviewed(schema: Schema) -> tuple[list[Example], list[Example]]:
    """Those to train on, and those to test on."""
    decided = Item.objects.filter(key__in=ValueDecision.in_effect().values("key"), record__isnull=False)
    items = {it.pk: it for it in decided.order_by("hash", "pk")[:MOST_EXAMPLES]}
    types, parts = types_of(items, schema.graph), (list[Example](), list[Example]())
    for item, own in standings(items, schema).items():
        values = {it.field.name: [value.text for value in it.applied if value.decision] for it in own.values()}
        rejected = {it.field.name: [decision.text for decision in it.rejected if decision.text] for it in own.values()}
        complete = frozenset(it.field.name for it in own.values() if it.is_closed)
        labels = [schema.graph.nodes[it].label for concept in types[item] for it in schema.graph.lineage(concept)]
        example = Example(items[item].text, (), values, complete, rejected, labels)
        parts[is_held_out(items[item].hash)].append(example)
    return parts


def trial(examples: Sequence[Example], schema: Schema, model: "Model | None") -> dict[str, list[Scored]]:
    """By field: each value that people have judged, with its score. A missed one scores 0."""
    scored, lookups = defaultdict(list), schema.lookups()
    for example in examples:
        ontology = schema.ontology.for_types(example.types or ())
        values = extract(example.text, ontology, lookups, model)
        for field in ontology.fields:
            found = [
                (it.entry.text if it.entry else it.value, it.probability) for it in values if it.field == field.name
            ]
            for right in example.values[field.name]:
                scores = [score for text, score in found if is_same(field.kind, text, right)]
                scored[field.name].append((max(scores, default=0), True))
            for text, score in found:
                is_wrong = field.name in (example.complete or ()) or text in example.rejected[field.name]
                if is_wrong and not any(is_same(field.kind, text, it) for it in example.values[field.name]):
                    scored[field.name].append((score, False))
    return dict(scored)


def run_training(attempt: Attempt) -> bool:
    attempt.report(0, "Collecting the reviewed values")
    schema = current_schema()
    taught, tested = reviewed(schema)
    model = train(schema.ontology, taught, schema.lookups(), lambda it: attempt.report(0.9 * it, "Training"))
    if model is None or not tested:
        raise Refusal(f"There are too few examples. It takes about {2 * FEWEST} reviewed records for a field.")
    attempt.report(0.9, "Testing")
    rivals = {"the written evidence alone": None, **({"the model in use": old} if (old := value_model()) else {})}
    new = trial(tested, schema, model)
    its, rival = max((_f1(trial(tested, schema, it)), name) for name, it in rivals.items())
    stored = RecordModel(in_use=_f1(new) >= its, report={"examples": len(taught), "fields": list(model.weighers)})
    stored.report["trial"] = new
    stored.outcome = (
        f"The new model was {'' if stored.in_use else 'not '}adopted. On {len(tested):,} records that it had not seen, "
        f"its F1 is {_f1(new):.3f}, and that of {rival} {its:.3f}."
    )
    conclude_training(attempt, stored, model.to_bytes, reverse("admin:value_quality"))
    return False


def _f1(scored: dict[str, list[Scored]]) -> float:
    return cut_at(0.5, [it for its in scored.values() for it in its]).f1
