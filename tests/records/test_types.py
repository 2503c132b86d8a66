import random
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ontology.edits import Edit
from ontology.planning import plan
from ontology.revisions import current_graph
from ontology.terms import Clause, Rule
from portal import background
from portal.pipeline import catch_up
from portal.workbench.effect import effect_of
from records.models import RecordModel
from records.types.deciding import choose_type
from records.types.finding import rules_of
from records.types.starting import start_content_types
from tagging.models import Tag
from tests.fixtures.forms import words_of
from tests.fixtures.judging import questions_in
from tests.fixtures.library import add_concept, add_manual, edit_concept, term_of
from tests.fixtures.records import add_record, add_records, record_titles, types_by_title

PAGE, QUEUE = "/admin/records/recordmodel/", "/admin/records/recordmodel/queue/"
DEED, UNSURE = "Deed\nThe grantor conveys.", "Notes of a meeting\nAttendees: all"


@pytest.fixture
def typed(site):
    start_content_types(None)


def test_points_for_and_against_count_only_near_the_start(typed):
    lines = [
        ("Maintenance Agreement", 10, 1000),
        ("M A I N T E N A N C E A G R E E M E N T", 10, 1000),
        ("from:", -5, 700),
        ("Inspector's Daily Report", -5, 600),
    ]
    add_concept(
        "Upkeep",
        facet="Content type",
        rule=Rule(tuple(Clause(text, points, within=within) for text, points, within in lines), 10),
    )
    texts = {
        "plain": "MAINTENANCE AGREEMENT, moved from the file",
        "spaced": "M A I N T E N A N C E   A G R E E M E N T",
        "two lines": "M A I N T E N A N C E\nA G R E E M E N T",
        "email": "From: a\nAbout the maintenance agreement",
        "report": "Inspector’s Daily Report on the maintenance agreement",
        "late": "word " * 250 + "maintenance agreement",
    }
    add_records(texts)
    assert sorted(record_titles(concept=["Upkeep"])) == ["plain", "spaced", "two lines"]
    assert types_by_title()["late"] == ["Other"]


def test_a_mention_makes_no_type_and_sections_get_none(typed):
    add_manual("Manual", "# 1 Deed\nThe deed names the grantor and the grantee.")
    add_record("Mail", "From: a\nTo: b\nSubject: The agreement\nIt was entered into by and between us.")
    assert types_by_title() == {"Mail": ["Email"]}
    assert Tag.objects.count() == 1


def test_a_changed_rule_is_previewed_and_then_reaches_every_record(typed, admin_user):
    add_records({"One": DEED, "Two": "Conveyance of land"})
    term = term_of("Deed")
    rule = replace(term.rule, clauses=(*term.rule.clauses, Clause("conveyance", 10)))
    effect = effect_of(plan([Edit(term, replace(term, rule=rule))], current_graph()), admin_user)
    assert [(it.label, it.gained.count, it.lost.count) for it in effect.tags] == [("Deed", 1, 0), ("Other", 0, 1)]
    edit_concept("Deed", rule=rule)
    assert types_by_title() == {"One": ["Deed"], "Two": ["Deed"]}


def test_a_persons_choice_displaces_the_others_and_outlasts_a_new_text(typed, admin_client):
    record = add_record("One", DEED)
    for name in ("Minutes", "Email"):
        admin_client.post(f"/decisions/{record.pk}/", {"concept": name, "verdict": "yes"})
    assert [it.concept.label for it in admin_client.get(record.get_absolute_url()).context["tags"].every] == ["Email"]
    add_record("One", DEED + " The grantee pays.")
    assert types_by_title() == {"One": ["Email"]}


def test_a_doubtful_record_waits_for_one_key(typed, admin_client):
    add_records({"One": DEED, "Two": UNSURE})
    assert types_by_title()["Two"] == []
    [question] = questions_in(admin_client, QUEUE)
    assert "no choice number 2" in words_of(
        admin_client.post(QUEUE, {"question": question, "answer": "2"}, follow=True)
    )
    for answer, result in (("1", "Minutes"), ("none", "Other")):
        admin_client.post(QUEUE, {"question": question, "answer": answer})
        assert questions_in(admin_client, QUEUE) == []
        catch_up()
        assert types_by_title()["Two"] == [result]
        admin_client.post(QUEUE, {"answer": "undo"})
        catch_up()


def test_a_model_that_disagrees_with_a_rule_must_be_very_sure(typed):
    graph = current_graph()
    rules, (deed, minutes) = (
        rules_of(graph, graph.type_facets[0]),
        (graph.named(it)[0].id for it in ("Deed", "Minutes")),
    )

    def chosen(chance):
        return [
            (it.concept, it.is_doubtful) for it in rules.choose(*rules.tally(DEED), {minutes: chance, deed: 1 - chance})
        ]

    assert chosen(0.3) == [(deed, False)]
    assert chosen(0.8) == [(minutes, True), (deed, True)]
    assert chosen(0.97) == [(minutes, False)]


def written(kind, chance):
    words = {
        "Deed": "parcel acre easement boundary",
        "Minutes": "motion seconded chair adjourned",
        "Other": "menu lunch",
    }
    return " ".join(chance.choices([*words[kind].split(), "the", "road", "county"], k=30))


def train(client):
    client.post(f"{PAGE}train/")
    while background.run_next():
        pass
    return RecordModel.objects.latest("pk")


def test_types_are_learned_from_folders_and_a_worse_model_is_not_adopted(typed, admin_client):
    chance = random.Random(0)
    records = add_records(
        {f"{kind}/{at}": written(kind, chance) for kind in ("Deed", "Minutes", "Other") for at in range(25)}
    )
    admin_client.post(f"{PAGE}label/", {"folders": ""})
    good = train(admin_client)
    add_records({kind: written(kind, chance) for kind in ("Deed", "Minutes", "Other")})
    assert all(types_by_title()[kind] == [kind] for kind in ("Deed", "Minutes", "Other"))

    page = admin_client.get(PAGE)
    assert "Naive Bayes" in page.text
    label, truth, cells, *_ = page.context["matrix"][0]
    opened = admin_client.get(f"{PAGE}cell/?is={truth}&guessed={truth}").context["records"]
    assert [it.name.split("/")[0] for it in opened] == [label] * dict(cells)[truth]

    tested = {it[0] for it in good.report["tested"]}
    for record in (it for it in records if it.item.key_id not in tested):
        choose_type(record, current_graph().named(chance.choice(["Deed", "Minutes", "Other"]))[0], None)
    assert "not adopted" in train(admin_client).outcome
    assert RecordModel.objects.get(in_use=True) == good


def test_a_table_gives_types_and_names_the_rows_that_it_cannot(typed, admin_client):
    add_records({"a/One": "x", "a/Two": "y", "b/Two": "z"})
    table = SimpleUploadedFile("t.csv", b"File;Type\none.TXT;deeds\nTwo.txt;Deed\nb\\Two.txt;Poem\n")
    page = admin_client.post(f"{PAGE}label/", {"file": table}, follow=True)
    assert "Several records have the file, so give its folders too: line 3" in page.text
    assert "There is no such type: line 4" in page.text
    catch_up()
    assert record_titles(concept=["Deed"]) == ["a/One"]
