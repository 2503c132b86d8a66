"""The experts' pages, used as a browser without scripts would."""

from dataclasses import replace

import pytest
from django.contrib.auth.models import Permission

from ontology.changes import propose
from ontology.editing import with_label
from ontology.edits import Edit
from ontology.models import Change, Concept, ReviewPolicy
from ontology.planning import plan
from ontology.revisions import current_graph
from ontology.terms import Clause, Kind, Rule, Settings
from portal.pipeline import catch_up
from portal.workbench.effect import effect_of
from tagging.decisions import decide_tag
from tagging.models import Tag
from tests.fixtures.forms import fields_of, words_of
from tests.fixtures.library import add_concept, add_manual, edit_concept, find, section, term_of, titles

PAGES = "/admin/ontology/concept/"


@pytest.fixture
def fill(admin_client):
    def fill(url, values=(), opened=None, **more):
        response = admin_client.post(url, fields_of(opened or admin_client.get(url)) | dict(values) | more)
        catch_up()
        return response

    return fill


def editor(concept):
    return f"{PAGES}{concept.pk}/change/"


def test_saving_an_untouched_form_changes_nothing(site, fill):
    settings = {
        "grade": Settings(Kind.HIDDEN, "tagging", "exact", ("1,000 feet", "fill"), ("rebar",), ("a",), ("a/b",))
    }
    rule = Rule((Clause("slopes?", -2.5, True, "fill", 500, 3), Clause("cut")), 4, 1.5)
    more = {"definition": "One.\nTwo.", "automatic": False, "related": [add_concept("Cut").iri]}
    slope = add_concept("Slope", "grade", "FS", parents=[add_concept("Earth")], settings=settings, rule=rule, **more)
    changes = Change.objects.count()
    assert fill(editor(slope), save="").status_code == 302
    assert Change.objects.count() == changes


def test_a_concept_is_added_under_another(site, fill):
    culvert = add_concept("Culvert", facet="Structure")
    add_concept("Scour")
    fill(f"{PAGES}add/?broader={culvert.iri}", {"label-0-text": " Box  culvert", "label-1-text": "RCB"}, save="")
    box = term_of("Box culvert")
    assert (box.facet, box.broader, box.settings_of("RCB").kind) == ("Structure", [culvert.iri], Kind.ACRONYM)
    assert "already" in fill(f"{PAGES}add/?label=box+culvert&facet=Structure", save="").text


def test_the_effect_is_shown_before_saving_and_is_what_then_happens(either_engine, fill):
    text = (
        "# 1 Old\nA pipe.\n# 2 New\nLay a cross drain here.\n# 3 Both\nA pipe, a cross drain.\n# 4 No\nA cross drain."
    )
    add_manual("Hydraulics", text)
    add_manual("Draft", "# 1 Secret\nA cross drain.", publish=False)
    culvert = add_concept("Culvert", "pipe", parents=[add_concept("Structure")])
    decide_tag(section("No"), culvert, "no", None)
    page = fill(editor(culvert), {"label-1-text": "cross drain"})
    assert "Culvert: adds this tag to 1 section, removes it from 1" in words_of(page)
    assert "Structure finds 1 more and 1 fewer" in words_of(page)
    assert "Lay a <mark>cross drain</mark> here." in page.text
    assert titles(concepts=["Culvert"]) == ["Old", "Both"]
    fill(editor(culvert), opened=page, save="")
    assert titles(concepts=["Culvert"]) == ["New", "Both"]


def test_a_large_effect_is_estimated_from_a_sample(site, admin_user):
    add_manual(
        "Hydraulics", "".join(f"# {n} Part\nA {'storm drain' if n % 2 else 'drain storm'}.\n" for n in range(1, 401))
    )
    edit = with_label(term_of(add_concept("Sewer")), "storm drain")
    effect = effect_of(plan([edit], current_graph()), admin_user, effort=1)
    assert (effect.examined, effect.candidates, effect.is_estimate) == (100, 400, True)
    assert effect.tags[0].gained.count == pytest.approx(200, abs=40)


def test_a_move_and_a_definition_retag_nothing(site):
    add_manual("Hydraulics", "# 1 Policy\nA culvert.")
    culvert = add_concept("Culvert")
    tag = Tag.objects.get().pk
    edit_concept(culvert, broader=[add_concept("Structure").iri], definition="A pipe.")
    assert (titles(concepts=["Structure"]), Tag.objects.get().pk) == (["Policy"], tag)


def test_a_rule_is_previewed_and_applied(either_engine, fill):
    add_manual("Delivery", "# 1 Permits\nA wetland under section 404.\n# 2 Plants\nA wetland.")
    review = add_concept("Environmental review")
    lines = {"clause-0-text": "wetland", "clause-1-text": r"section 40\d", "clause-1-is_pattern": "on"}
    page = fill(editor(review), lines | {"clause-TOTAL_FORMS": 2, "threshold": 2})
    assert "adds this tag to 1 section" in words_of(page)
    assert "cannot be used" in words_of(fill(editor(review), {"clause-1-text": "(a"}, opened=page, save=""))
    fill(editor(review), opened=page, save="")
    assert titles(concepts=["Environmental review"]) == ["Permits"]


def test_the_form_names_a_cycle(site, fill):
    culvert = add_concept("Culvert")
    box = add_concept("Box", parents=[culvert])
    assert "Culvert → Box → Culvert" in fill(editor(culvert), broader=box.iri, save="").text


def test_two_experts_never_overwrite_each_other_in_silence(site, admin_client, fill):
    culvert = add_concept("Culvert")
    opened = admin_client.get(editor(culvert))
    fill(editor(culvert), {"label-1-text": "cross drain"}, definition="Theirs.", save="")
    refused = fill(editor(culvert), {"label-1-text": "pipe"}, opened=opened, definition="Mine.", save="")
    assert "Someone has changed the definition" in refused.text
    assert (term_of(culvert).definition, "Theirs." in refused.text) == ("Theirs.", True)
    fill(editor(culvert), opened=refused, save="")
    assert (term_of(culvert).definition, set(term_of(culvert).synonyms)) == ("Mine.", {"cross drain", "pipe"})


def test_a_suggestion_is_edited_and_approved(site, fill, django_user_model):
    culvert = add_concept("Culvert")
    change = propose([with_label(term_of(culvert), "crossdrane")], django_user_model.objects.create_user("reader"))
    fill(f"{editor(culvert)}?change={change.pk}", {"label-1-text": "cross drain"}, save="")
    change.refresh_from_db()
    assert (change.state, term_of(culvert).synonyms) == ("applied", ["cross drain"])


def test_approving_in_the_editor_needs_every_permission_that_the_proposal_needs(site, client, django_user_model):
    culvert, user = add_concept("Culvert"), django_user_model.objects.create_user("expert", is_staff=True)
    change = propose([Edit(term_of(culvert), replace(term_of(culvert), facet="Structure"))], None)
    url = f"{editor(culvert)}?change={change.pk}"
    user.user_permissions.set(Permission.objects.filter(codename="change_concept"))
    client.force_login(user)
    fields = fields_of(client.get(editor(culvert))) | {"definition": "A pipe.", "save": ""}
    assert client.post(url, fields).status_code == 403
    user.user_permissions.add(Permission.objects.get(codename="add_facet"))
    assert client.post(url, fields).status_code == 302


def test_with_a_second_expert_required_no_page_changes_a_concept(site, fill):
    culvert, pipe = add_concept("Culvert"), add_concept("Pipe")
    ReviewPolicy.objects.create(second_expert=True)
    before = term_of(culvert)
    fill(editor(culvert), definition="A pipe.", save="")
    for how in ("merge", "deprecate", "delete"):
        fill(f"{PAGES}{culvert.pk}/{how}/", successor=pipe.iri, save="")
    assert (term_of(culvert), Change.objects.filter(state="proposed").count()) == (before, 4)


def test_a_concept_is_merged_restored_and_deleted(site, fill):
    add_manual("Hydraulics", "# 1 Policy\nA cross drain.")
    old, culvert = add_concept("Cross drain"), add_concept("Culvert")
    assert "Culvert: adds this tag to 1" in words_of(fill(f"{PAGES}{old.pk}/merge/", successor=culvert.iri))
    fill(f"{PAGES}{old.pk}/merge/", successor=culvert.iri, save="")
    assert (term_of(old).successor, titles(concepts=["Culvert"])) == (culvert.iri, ["Policy"])
    fill(f"{PAGES}{old.pk}/restore/", save="")
    assert not term_of(old).deprecated
    fill(f"{PAGES}{old.pk}/delete/", save="")
    assert list(Concept.objects.all()) == [culvert]


def test_a_label_means_one_thing_in_each_manual(site, fill, admin_client):
    for title in ("Culverts", "Drains", "Networks"):
        add_manual(title, f"# 1 {title} one\nAn inlet.\n# 2 {title} two\n## 2.1 {title} part\nAn inlet.")
    entrance, structure = add_concept("Culvert entrance", "inlet"), add_concept("Drainage structure", "inlets")
    assert "Tags each of them" in admin_client.get(f"{PAGES}shared/").text
    url, chapter = f"{PAGES}meanings/?label=inlet", f"networks/{section('Networks two').item.key_id}"
    meanings = {
        "in *": structure.iri,
        "in culverts": entrance.iri,
        "in networks": "none",
        f"in {chapter}": structure.iri,
    }
    fill(url, meanings, chapters=chapter, save="")
    assert titles(concepts=["Culvert entrance"]) == ["Culverts one", "Culverts part"]
    assert titles(concepts=["Drainage structure"]) == ["Drains one", "Drains part", "Networks part"]
    assert {name: [value] for name, value in meanings.items()}.items() <= fields_of(admin_client.get(url)).items()
    assert "Told apart" in admin_client.get(f"{PAGES}shared/").text


def test_the_meanings_table_leads_to_each_manuals_uses_and_names_context_words(site, admin_client):
    add_manual("Culverts", "# 1 One\nAn inlet.")
    add_concept("Culvert entrance", "inlet", settings={"inlet": Settings(near=("barrel",))})
    page = admin_client.get(f"{PAGES}meanings/?label=inlet")
    assert "/search/?q=%22inlet%22&amp;manual=culverts&amp;exact=1" in page.text
    assert "Wherever it means Culvert entrance, it must also be near one of: barrel." in page.text


def test_an_untouched_form_shows_where_the_concept_is_applied(site, fill):
    slope = add_concept("Slope")
    add_manual("Roads", "# 1 Hill\nA steep slope.\n# 2 Steel\nUse rebar.")
    shown = fill(editor(slope))
    assert "Now applied automatically to 1 section<" in shown.text
    assert "A steep <mark>slope</mark>." in shown.text
    assert "Now applied" not in fill(editor(slope), definition="A rise.").text


def test_search_obeys_the_settings_of_labels(either_engine):
    add_manual(
        "Roads",
        "# 1 Hill\nA steep grade.\n# 2 Steel\nUse Grade 60 rebar.\n# 3 Bank\nA slope.\n"
        "# 4 Typo\nA sloap.\n# 5 Fall\nA fall.\n# 6 Pitch\nA pitch.",
    )
    settings = {
        "grade": Settings(not_near=("rebar",)),
        "sloap": Settings(Kind.HIDDEN),
        "fall": Settings(use="search"),
        "pitch": Settings(use="tagging"),
    }
    add_concept("Slope", *settings, settings=settings)
    assert titles(concepts=["Slope"]) == ["Pitch", "Hill", "Bank", "Typo"]
    assert set(titles("slope")) == {"Hill", "Bank", "Typo", "Fall"}
    assert find("slope").reading.synonyms == [("slope", ["grade", "fall"])]
    assert find("grade 60 rebar").reading.synonyms == []


def test_pasted_text_is_explained(site, fill):
    add_concept("Preliminary engineering", "PE")
    bearing = add_concept("Bearing")
    tried = words_of(fill(f"{PAGES}try/", text="The pe will bear it.", expected=bearing.iri))
    assert "“PE” did not match “pe”: the label is case-sensitive" in tried
    assert "“Bearing” did not match “bear”: plurals match, but no other endings" in tried
    unsaved = words_of(fill(editor(bearing), {"label-1-text": "rocker", "trial-text": "Two rockers."}))
    assert "Bearing“rockers”" in unsaved


def test_the_tree_counts_sections_opens_to_a_concept_and_is_searched(either_engine, admin_client, monkeypatch):
    monkeypatch.setattr("portal.workbench.concepts.tree.LEVEL", 1)
    add_manual("Hydraulics", "# 1 One\nA box.\n# 2 Two\nA box and an arch.")
    culvert = add_concept("Culvert")
    add_concept("Arch", parents=[culvert])
    box = add_concept("Box", "RCB", parents=[culvert])

    def rows(query):
        return words_of(admin_client.get(f"{PAGES}?{query}"), "tree").replace("Add narrower than", "·")

    assert rows("") == "Culvert · Culvert 2 2 narrower than Culvert Show the 2 narrower"
    assert rows(f"under={culvert.pk}") == "Arch · Arch 1 1 more"
    assert rows(f"under={culvert.pk}&skip=1") == "Box RCB · Box 2"
    assert "Box RCB" in rows(f"show={box.pk}")
    assert rows("q=rc") == "Box RCB Element › Culvert · Box 2 1 more"


def test_pickers_offer_concepts_and_the_places_that_may_be_seen(site, admin_client):
    add_manual("Hydraulics", "# 1 Culverts")
    add_manual("Secret", "# 1 Culverts", publish=False)
    add_concept("Box culvert", parents=[add_concept("Culvert")])

    def offered(url):
        return [it["text"] for it in admin_client.get(PAGES + url).json()["results"]]

    assert offered("lookup/?term=culv") == ["Culvert (Element)", "Box culvert (Element › Culvert)"]
    assert offered("places/?term=culv") == offered("places/?term=hydr+culv") == ["Hydraulics › 1 Culverts"]


def test_one_who_may_only_look_changes_nothing(site, client, django_user_model):
    culvert, viewer = add_concept("Culvert"), django_user_model.objects.create_user("viewer", is_staff=True)
    client.force_login(viewer)
    assert client.get(PAGES).status_code == 403
    viewer.user_permissions.set(Permission.objects.filter(codename="view_concept"))
    assert {client.get(PAGES + it).status_code for it in ("", "try/", "shared/", f"{culvert.pk}/change/")} == {200}
    changing = [
        "add/",
        "meanings/?label=x",
        *(f"{culvert.pk}/{it}/" for it in ("change", "merge", "deprecate", "restore", "delete")),
    ]
    assert {client.post(PAGES + it, {"save": ""}).status_code for it in changing} == {403}
