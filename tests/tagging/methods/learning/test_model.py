import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology.graph import Graph, Node
from ontology.terms import Clause, Rule, Settings, Term
from tagging.methods.evidence import Method
from tagging.methods.learning import predicting
from tagging.methods.learning.examples import Example, Text
from tagging.methods.learning.fitting import fit
from tagging.methods.learning.model import Model
from tagging.methods.learning.predicting import Predictor
from tagging.methods.tagger import Tagger
from tests.fixtures.subjects import JARGON, labelled, text_on

ID = {label: at for at, label in enumerate(JARGON, 1)}
GRAPH = Graph(1, {1: "Subject"}, {at: Node(at, str(at), 1, [], Term(it, it, "Subject")) for it, at in ID.items()})


def complete(count, seed=0):
    return [Example(title, Text(title, text), {ID[it]: True}, True) for title, text, it in labelled(count, seed)]


def background(count=120):
    return [Example(title, Text(title, text)) for title, text, _ in labelled(count, "background")]


def trained(examples, graph=GRAPH):
    return fit(examples, graph, Tagger().revised(graph.nodes))


def predictor(model, graph=GRAPH):
    return Predictor(model, graph, Tagger().revised(graph.nodes))


def found(model, text, graph=GRAPH, title=""):
    return {graph.nodes[it.concept].label: it for it in next(predictor(model, graph).suggest([Text(title, text)]))}


def match_scores(findings):
    return [{it.concept: it.score for it in some if it.method != Method.LEARNED} for some in findings]


@pytest.fixture(scope="module")
def model():
    return trained(complete(180))[0]


def test_a_text_gets_its_subject_without_naming_it_and_a_passing_mention_scores_low(model):
    text = text_on("Scour", "new", named=False, passing=["Noise"])
    findings = found(model, text)
    scour, noise = findings["Scour"], findings["Noise"]
    assert (scour.method, noise.method) == (Method.LEARNED, Method.PHRASE)
    assert scour.score > 0.8 > 0.1 > noise.score
    assert scour.passages
    for passage in scour.passages:
        assert text[passage["start"] :].startswith(passage["text"])
        assert passage["text"] in JARGON["Scour"]
    assert scour.reasons[0].startswith("The words that weigh most: ")
    assert any(f"It is like “{title}”" in scour.reasons[1] for title, _, it in labelled(180) if it == "Scour")


def test_labels_that_have_nothing_to_do_with_the_texts_do_not_look_learnable():
    examples = complete(180)
    order = np.random.default_rng(0).permutation(180)
    _, trial, _ = trained(
        [replace(it, verdicts=examples[other].verdicts) for it, other in zip(examples, order, strict=True)]
    )
    assert np.mean([trial.scores.get(pair, 0) for pair, true in trial.truths.items() if true]) < 0.15


def test_a_chapter_is_never_scored_by_what_was_learned_from_its_own_sections():
    chapter = [
        Example(f"s{at}", Text("", text_on("Tunnel", at, named=False)), {ID["Tunnel"]: True}, group="chapter")
        for at in range(20)
    ]
    others = [it for it in background() if "adit" not in it.text.text and "portal" not in it.text.text]
    model, trial, _ = trained(chapter + others)
    assert trial.by_concept(GRAPH) == {ID["Tunnel"]: [(0, True)] * 20}
    assert 0.3 < found(model, text_on("Tunnel", "new", named=False))["Tunnel"].score < 0.5


@pytest.mark.parametrize(
    "verdicts",
    [{"Culvert": True}, {"Culvert": True, "Scour": True}, {"Culvert": False, "Scour": False}, dict.fromkeys(ID, False)],
)
@pytest.mark.parametrize("count", [3, 240])
def test_one_sided_decisions_leave_the_scores_of_phrases_alone(verdicts, count):
    judged = [
        Example(title, Text(title, text), {ID[it]: verdicts[it]} if it in verdicts else {})
        for title, text, it in labelled(count)
    ]
    texts, tagger = [it.text for it in complete(40, "new")], Tagger().revised(GRAPH.nodes)
    findings = list(predictor(trained(judged + background())[0]).suggest(texts))
    assert match_scores(findings) == match_scores(tagger.find(*it) for it in texts)
    assert all(it.score < 0.5 for some in findings for it in some if it.method == Method.LEARNED)


def test_confirmed_and_rejected_matches_teach_one_concept_its_sense_and_leave_the_others_alone():
    judged = [
        Example(f"{it} {at}", Text("", text_on(it, at, False, ["Signal"])), {ID["Signal"]: it == "Signal"})
        for it in ("Signal", "Survey")
        for at in range(15)
    ]
    model = trained(judged + background())[0]
    right, wrong = (found(model, text_on(it, "new", False, ["Signal", "Noise"])) for it in ("Signal", "Survey"))
    assert right["Signal"].score > 0.5 > 0.2 > wrong["Signal"].score
    plain = Tagger().revised(GRAPH.nodes).find("", text_on("Survey", "new", False, ["Signal", "Noise"]))
    assert wrong["Noise"].score == next(it.score for it in plain if it.concept == ID["Noise"])


def test_judged_suggestions_let_it_apply_learned_tags():
    judged = [
        Example(title, Text(title, text_on(it, title, False)), {ID[it]: True, ID[it] % len(ID) + 1: False})
        for title, _, it in labelled(180)
    ]
    assert found(trained(judged)[0], text_on("Noise", "new", False))["Noise"].score > 0.5


@pytest.mark.parametrize("change", [{"automatic": False}, {"deprecated": True}, None])
def test_a_concept_that_is_manual_deprecated_or_deleted_gets_no_learned_tag(model, change):
    graph = GRAPH.with_terms({"Scour": change and replace(GRAPH.term("Scour"), **change)})
    assert "Scour" not in found(model, text_on("Scour", "new"), graph)


def test_what_was_learned_for_a_merged_concept_goes_to_its_successor(model):
    graph = GRAPH.with_terms({"Scour": replace(GRAPH.term("Scour"), deprecated=True, successor="Culvert")})
    assert found(model, text_on("Scour", "new", named=False), graph)["Culvert"].score > 0.5


def test_a_concept_added_after_training_is_found_by_its_label_and_its_rule(model):
    terms = [Term("a", "Ferry", "Subject"), Term("b", "Marine", "Subject", rule=Rule((Clause("vessel"),)))]
    findings = found(model, "A ferry is a vessel.", GRAPH.with_terms({it.iri: it for it in terms}), "Ferries")
    assert (findings["Ferry"].method, findings["Marine"].method) == (Method.PHRASE, Method.RULE)


@pytest.mark.parametrize(
    ("label", "written", "links"),
    [
        ("Channel lining", "lined channels", True),
        ("Rainfall distribution", "distribution of the rainfall", True),
        ("Route optimization", "route optimisation", True),
        ("Exceedance probability", "exceedence probability", True),
        ("Rainfall distribution", "distribution, rainfall", False),
        ("Section 404 permit", "section 401 permit", False),
        ("Rational method", "ratio method", False),
    ],
)
def test_key_phrases_link_by_lemma_and_fuzzy_match(label, written, links):
    model = trained([Example("a", Text("", "Some words."), {1: True})])[0]
    graph = GRAPH.with_terms({"x": Term("x", label, "Subject")})
    finding = found(model, f"Check the {written}. Then the {written}.", graph).get(label)
    assert bool(finding) == links
    if links:
        assert finding.passages[0] == {"field": "text", "start": 10, "text": written}
        assert finding.reasons == [f"The key phrase “{written}” is close to a label of “{label}”."]


def test_a_key_phrase_does_not_get_round_the_conditions_on_a_label():
    model = trained([Example("a", Text("", "Some words."), {1: True})])[0]
    term = Term("x", "Channel lining", "Subject", settings={"Channel lining": Settings(near=("riprap",))})
    assert not found(model, "A channel lining. The channel lining.", GRAPH.with_terms({"x": term}))


def test_a_stored_model_holds_no_pickle_and_scores_alike_in_any_batches(model, monkeypatch):
    data, texts = model.to_bytes(), [it.text for it in complete(30, "new")]
    assert all(it.dtype != object for it in np.load(io.BytesIO(data), allow_pickle=False).values())
    together = list(predictor(model).suggest(texts))
    monkeypatch.setattr(predicting, "BATCH_TEXTS", 1)
    for one, other in zip(predictor(Model.from_file(io.BytesIO(data))).suggest(texts), together, strict=True):
        assert {it.concept: it.score for it in one} == pytest.approx({it.concept: it.score for it in other}, abs=2e-4)


def test_a_file_with_a_pickle_is_refused():
    np.savez(file := io.BytesIO(), json=np.array([{}], object))
    with pytest.raises(ValueError, match="allow_pickle"):
        Model.from_file(io.BytesIO(file.getvalue()))


pieces = st.sampled_from([*JARGON, *JARGON["Scour"].split(), " ", " of ", "\n", "-", ". ", "é", "10³", "\t"])
some_text = st.lists(pieces | st.text(max_size=3), max_size=12).map(" ".join)


@settings(max_examples=40)
@given(st.lists(st.builds(Text, some_text, some_text, st.just(())), max_size=3))
def test_every_match_is_returned_once_and_the_best_come_first(model, texts):
    tagging = predictor(model)
    for text, findings in zip(texts, tagging.suggest(texts), strict=True):
        assert match_scores([findings])[0].keys() == {it.concept for it in tagging.tagger.find(*text)}
        assert len({it.concept for it in findings}) == len(findings)
        assert [it.score for it in findings] == sorted(
            (it.score for it in findings if 0 <= it.score <= 1), reverse=True
        )
        for passage in (passage for it in findings if it.method == Method.LEARNED for passage in it.passages):
            assert getattr(text, passage["field"])[passage["start"] :].startswith(passage["text"])


def test_examples_without_a_word_can_be_trained_on():
    assert found(trained([Example("a", Text("", "—"), {1: True})])[0], "A culvert.").keys() == {"Culvert"}
