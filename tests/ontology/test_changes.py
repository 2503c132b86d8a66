from dataclasses import replace

import pytest

from core.errors import Refusal
from core.models import HistoryEntry
from ontology.changes import approve, decline, propose, revert, submit
from ontology.editing import deprecating, merging, moving
from ontology.edits import Edit
from ontology.models import Change, Concept, ReviewPolicy
from ontology.planning import Conflict
from ontology.revisions import current_graph
from ontology.terms import Clause, Kind, Rule, Settings
from tagging.decisions import decide_tag
from tests.fixtures.library import add_concept, add_manual, edit_concept, make_change, section, term_of, titles


def parents(label):
    return [current_graph().term(iri).label for iri in term_of(label).broader]


def everything():
    return {iri: node.term for iri, node in current_graph().by_iri.items()}


def test_a_cycle_is_refused_with_its_path(site):
    top = add_concept("Structure")
    box = add_concept("Box culvert", parents=[add_concept("Culvert", parents=[top])])
    with pytest.raises(Refusal, match="Structure → Box culvert → Culvert → Structure"):
        edit_concept(top, broader=[box.iri])
    with pytest.raises(Refusal, match="Structure → Structure"):
        edit_concept(top, broader=[top.iri])


def test_the_children_of_a_deleted_concept_move_up_and_reverting_brings_it_back(site):
    culvert = add_concept("Culvert", parents=[add_concept("Structure")], related=[add_concept("Scour").iri])
    add_concept("Box culvert", parents=[culvert])
    before = everything()
    deletion = make_change([Edit(term_of(culvert), None)])
    assert (parents("Box culvert"), term_of("Scour").related) == (["Structure"], [])
    revert(deletion, None)
    assert everything() == before


def test_a_relation_holds_both_ways(site):
    scour, culvert = add_concept("Scour"), add_concept("Culvert")
    edit_concept(culvert, related=[scour.iri])
    assert term_of(scour).related == [culvert.iri]
    edit_concept(scour, related=[])
    assert term_of(culvert).related == []


def test_a_change_is_in_the_history(site, admin_user):
    change = edit_concept(add_concept("Culvert"), admin_user, synonyms=["cross drain"])
    entry = HistoryEntry.objects.latest("pk")
    assert (entry.who, entry.summary) == ("admin", "Changed the labels of “Culvert”")
    assert [(edit.before.synonyms, edit.after.synonyms) for edit in change.edits()] == [([], ["cross drain"])]
    assert edit_concept("Culvert", synonyms=["cross drain"]) is None


def test_edits_of_different_things_add_up_and_of_one_thing_conflict(site):
    opened = term_of(add_concept("Culvert", "pipe", "barrel"))
    edit_concept(
        "Culvert",
        synonyms=["pipe", "barrel", "conduit"],
        definition="One.",
        settings={"pipe": Settings(near=("road",))},
    )
    submit([Edit(opened, replace(opened, synonyms=["pipe", "cross drain"]))], None)
    assert (term_of("Culvert").synonyms, term_of("Culvert").definition) == (["pipe", "conduit", "cross drain"], "One.")
    with pytest.raises(Conflict, match="definition of “Culvert”"):
        submit([Edit(opened, replace(opened, definition="Two."))], None)
    with pytest.raises(Conflict, match="settings of “pipe”"):
        submit([Edit(opened, replace(opened, synonyms=["barrel"]))], None)
    with pytest.raises(Conflict):
        submit([Edit(opened, None)], None)


def test_reverting_keeps_later_changes_or_is_refused(site):
    add_concept("Culvert")
    first = edit_concept("Culvert", synonyms=["pipe"], definition="One.")
    second = edit_concept("Culvert", synonyms=["pipe", "conduit"], definition="Two.")
    edit_concept("Culvert", label="Road culvert")
    with pytest.raises(Conflict):
        revert(first, None)
    revert(second, None)
    revert(first, None)
    assert (term_of("Road culvert").synonyms, term_of("Road culvert").definition) == ([], "")


@pytest.mark.parametrize("how", ["merge", "deprecate"])
def test_tags_decisions_children_and_addresses_follow_to_a_successor(either_engine, client, how):
    add_manual(
        "Hydraulics", "# 1 Said\nA cross drain.\n# 2 Decided\nNo word.\n# 3 Rejected\nA cross drain.\n# 4 Child\nA dip."
    )
    old, culvert = add_concept("Cross drain", definition="Under a road."), add_concept("Culvert")
    add_concept("Dip", parents=[old])
    decide_tag(section("Decided"), old, "yes", None)
    decide_tag(section("Rejected"), old, "no", None)
    before, pair = everything(), (term_of(old), term_of(culvert))
    change = make_change(merging(*pair, current_graph()) if how == "merge" else deprecating(*pair))

    assert titles(concepts=["Culvert"]) == titles(concepts=["cross-drain"]) == ["Decided", "Said", "Child"]
    assert client.get("/concepts/cross-drain/").url == "/concepts/culvert/"
    assert term_of(culvert).shown_synonyms == ["Cross drain"] * (how == "merge")
    assert term_of(culvert).definition == "Under a road." * (how == "merge")

    revert(change, None)
    make_change([])
    assert everything() == before
    assert (titles(concepts=["Cross drain"]), titles(concepts=["Culvert"])) == (["Decided", "Said", "Child"], [])


def test_undoing_a_decision_undoes_one_that_was_merged_in(site):
    add_manual("Hydraulics", "# 1 Decided\nNo word.")
    old, culvert = add_concept("Cross drain"), add_concept("Culvert")
    decide_tag(section("Decided"), old, "yes", None)
    make_change(deprecating(term_of(old), term_of(culvert)))
    decide_tag(section("Decided"), culvert, "withdrawn", None)
    make_change([])
    assert titles(concepts=["Culvert"]) == []


def test_decisions_outlast_deprecating_and_forbid_deleting(site):
    add_manual("Hydraulics", "# 1 Chapter\n## 1.1 Part\nNo word.\n# 2 Said\nA culvert.")
    culvert = add_concept("Culvert")
    decide_tag(section("Chapter"), culvert, "yes", None, for_chapter=True)
    with pytest.raises(Refusal, match="decisions on “Culvert”"):
        make_change([Edit(term_of(culvert), None)])
    make_change(deprecating(term_of(culvert), None))
    assert titles(concepts=["culvert"]) == []
    edit_concept(culvert, deprecated=False)
    assert titles(concepts=["culvert"]) == ["Chapter", "Part", "Said"]


def test_merging_into_a_descendant_makes_no_cycle(site):
    top = add_concept("Structure", parents=[add_concept("Asset")])
    add_concept("Box", parents=[add_concept("Culvert", parents=[top])])
    add_concept("Wall", parents=[top])
    make_change(merging(term_of(top), term_of("Box"), current_graph()))
    assert (parents("Box"), parents("Culvert"), parents("Wall")) == (["Culvert"], ["Asset"], ["Box"])


def test_a_branch_moves_to_another_facet_whole(site):
    culvert, pipe = add_concept("Culvert"), add_concept("Pipe")
    add_concept("Box", parents=[culvert])
    add_concept("Pipe culvert", parents=[culvert, pipe])
    make_change(moving(term_of(culvert), [], "Structure", current_graph()))
    assert set(Concept.objects.filter(facet__name="Structure").values_list("label", flat=True)) == {"Culvert", "Box"}


def test_every_setting_is_stored(site):
    settings = {"grade": Settings(Kind.HIDDEN, "tagging", "exact", ("percent",), ("rebar",), ("a",), ("a/b",))}
    rule = Rule((Clause("slopes?", 2, True, "fill", 500, 3),), 4, 1.5)
    slope = add_concept("Slope", "grade", settings=settings, rule=rule, automatic=False)
    assert (term_of(slope).settings, term_of(slope).rule, term_of(slope).automatic) == (settings, rule, False)


def test_a_pattern_that_could_take_for_ever_is_refused(site):
    with pytest.raises(Refusal, match="cannot be used"):
        add_concept("Slope", rule=Rule((Clause(r"(a+)\1", is_pattern=True),)))


def test_a_site_can_require_a_second_expert(site, admin_user, django_user_model):
    other, reader = (django_user_model.objects.create_user(name) for name in ("other", "reader"))
    culvert = term_of(add_concept("Culvert"))
    ReviewPolicy.objects.create(second_expert=True)
    change = edit_concept("Culvert", admin_user, synonyms=["pipe"])
    assert (change.state, term_of("Culvert").synonyms) == ("proposed", [])
    with pytest.raises(Refusal, match="Another expert"):
        approve(change, admin_user)
    assert (approve(change, other).state, term_of("Culvert").synonyms) == ("applied", ["pipe"])
    with pytest.raises(Refusal, match="applied already"):
        decline(change, other)

    suggestion = propose(
        [Edit(culvert, replace(culvert, synonyms=["conduit"]))], reader, origin=Change.Origin.SUGGESTION
    )
    assert approve(suggestion, other).state == "proposed"
    assert (approve(suggestion, admin_user).state, term_of("Culvert").synonyms) == ("applied", ["pipe", "conduit"])
