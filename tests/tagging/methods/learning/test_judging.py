import pytest

from ontology.graph import Graph, Node
from ontology.terms import Term
from tagging.methods.evidence import Finding, Method
from tagging.methods.learning.choosing import Choice, Rival, choose
from tagging.methods.learning.examples import Example, Text
from tagging.methods.learning.judging import Trial, figures, rescored

GRAPH = Graph(1, {1: "Subject"}, {at: Node(at, str(at), 1, [], Term(str(at), str(at), "Subject")) for at in (1, 2)})


def example(name, **more):
    return Example(name, Text(name, ""), {1: True}, **more)


def test_only_known_truths_count_and_a_missed_one_lowers_recall():
    examples = [example("a", complete=True), example("b"), example("c")]
    found = figures(examples, {(0, 1): 0.9, (0, 2): 0.8, (1, 1): 0.3, (1, 2): 0.9})
    assert (found.precision, found.recall, found.f1) == pytest.approx((1 / 2, 1 / 3, 2 / 5))
    assert found.average_precision == pytest.approx((1 + 2 / 3) / 3)


def test_an_earlier_model_is_asked_only_about_families_that_it_has_not_seen():
    trial = Trial.of([example("old", group="chapter")], {(0, 1): 0.2})
    examples, asked = [example("sibling", group="chapter"), example("new"), example("old", group="chapter")], []

    def suggest(texts):
        asked.extend(it.title for it in texts)
        return [[Finding(1, Method.LEARNED, 0.7, 0, [])] for _ in texts]

    assert rescored(examples, trial, GRAPH, suggest) == ({(2, 1): 0.2, (1, 1): 0.7}, {1, 2})
    assert asked == ["new"]


GOOD, FAIR, BAD = {(0, 1): 0.9}, {(0, 1): 0.3}, {(0, 2): 0.9}


@pytest.mark.parametrize(
    ("new", "old", "plain", "choice"),
    [
        (GOOD, None, FAIR, Choice.NEW),
        (BAD, None, FAIR, Choice.NONE),
        (GOOD, GOOD, FAIR, Choice.NEW),
        (FAIR, GOOD, BAD, Choice.OLD),
        (FAIR, BAD, GOOD, Choice.NONE),
    ],
)
def test_the_best_of_the_new_the_old_and_none_is_chosen(new, old, plain, choice):
    examples = [example("a", complete=True)]
    rival = old and Rival("Model 1", Trial.of(examples, old), lambda texts: [])
    assert choose(examples, new, plain, rival, GRAPH)[0] == choice
