"""Learning content types from people's decisions, and testing that on a fifth of them."""

from collections import Counter
from dataclasses import dataclass

from django.urls import reverse

from core.errors import Refusal
from core.jobs.attempt import Attempt
from core.models import Item
from core.queries import among
from ontology.graph import Graph
from ontology.revisions import current_graph
from records.classifying.features import shortened
from records.classifying.model import TypeModel, fit, naive_bayes
from records.models import RecordModel
from records.models_in_use import conclude_training, is_held_out, model_in_use
from records.types.deciding import chosen_types
from records.types.finding import classify, rules_of, type_model

FEWEST = 5  # examples of a type, to learn it
MOST_OF_A_TYPE = 2000
WEIGHTY_WORDS = 12


@dataclass(frozen=True, slots=True)
class Labelled:
    key: str
    text: str
    type: int
    is_tested: bool


def _examples(graph: Graph, facet: int) -> list[Labelled]:
    types, taken, examples = chosen_types(graph, facet), Counter[int](), []
    rows = Item.objects.filter(pk__in=among(types)).order_by("hash", "pk").values_list("pk", "key", "hash", "text")
    for item, key, wording, text in rows.iterator(200):
        taken[types[item]] += 1
        if taken[types[item]] <= MOST_OF_A_TYPE:
            examples.append(Labelled(key, shortened(text), types[item], is_held_out(wording)))
    return examples


def run_training(attempt: Attempt) -> bool:
    attempt.report(0, "Collecting the examples")
    graph, facet = current_graph(), attempt.job.arguments["facet"]
    examples, rules = _examples(graph, facet), rules_of(graph, facet)
    learnable = {it for it, count in Counter(it.type for it in examples).items() if count >= FEWEST}
    tested, taught = (
        [it for it in examples if it.is_tested],
        [it for it in examples if not it.is_tested and it.type in learnable],
    )
    if not tested or len({it.type for it in taught}) < 2:
        raise Refusal(f"There are too few examples. It takes about {2 * FEWEST} records of each of two types.")

    def trained_on(some: list[Labelled]) -> TypeModel:
        return fit([it.text for it in some], [rules.hints(it.text) for it in some], [it.type for it in some])

    def guesses(model: TypeModel | None, some: list[Labelled]) -> dict[str, int]:
        found = classify([it.text for it in some], rules, model, graph)
        return {it.key: its[0].concept if its else 0 for it, its in zip(some, found, strict=True)}

    def accuracy(guessed: dict[str, int]) -> float:
        return sum(graph.in_use(guessed[it.key]) == it.type for it in tested) / len(tested)

    attempt.report(0.1, "Training on four fifths")
    new, ruled = guesses(trained_on(taught), tested), guesses(None, tested)
    baseline = naive_bayes([it.text for it in taught], [it.type for it in taught], [it.text for it in tested])
    rival, its = "the rules alone", accuracy(ruled)
    if old := model_in_use(facet):  # it has since been taught its own test, so its answers of that time count
        earlier = {key: guess for key, _, guess, *_ in old.report["tested"]}
        earlier |= guesses(type_model(facet), [it for it in tested if it.key not in earlier])
        rival, its = max((rival, its), ("the model in use", accuracy(earlier)), key=lambda pair: pair[1])
    stored = RecordModel(facet_id=facet, in_use=accuracy(new) >= its)
    stored.outcome = (
        f"The new model was {'' if stored.in_use else 'not '}adopted. Of {len(tested):,} test records, "
        f"it got {accuracy(new):.1%} right, and {rival} {its:.1%}."
    )
    attempt.report(0.5, "Training on all the examples")
    whole = trained_on([it for it in examples if it.type in learnable])
    stored.report = {
        "examples": len(examples),
        "tested": [
            [it.key, it.type, new[it.key], ruled[it.key], guess] for it, guess in zip(tested, baseline, strict=True)
        ],
        "words": [[it, whole.weighty_words(it, WEIGHTY_WORDS)] for it in whole.types],
    }
    conclude_training(
        attempt, stored, whole.to_bytes, f"{reverse('admin:records_recordmodel_changelist')}?facet={facet}"
    )
    return False
