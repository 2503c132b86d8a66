import csv
import io
import random

import pytest
from django.contrib.auth.models import AnonymousUser, Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from ontology.changes import require_second_expert
from ontology.editing import deprecating
from ontology.models import Change, Concept
from ontology.revisions import current_graph
from portal.pipeline import catch_up
from portal.workbench.bulk import choosing
from tagging import exporting
from tagging.bulk import rehearsing
from tagging.bulk.outline import outline_of, picked
from tagging.bulk.rehearsing import Wish, rehearse
from tagging.decisions import Verdict, decide, decide_tag, undo_batch
from tagging.methods.levels import counted_under
from tagging.models import Batch, Decision
from tagging.resolving import levels_of
from tests.fixtures.forms import fields_of, words_of
from tests.fixtures.library import add_concept, add_manual, make_change, section, term_of, titles

PAGES = "/admin/tagging/draftbatch/"
TEXT = """
# 5 Pavement
Water runs along the gutter to a culvert.
# 6 Drains
Pipes carry water under the street.
## 6.1 Inlets
Water enters through openings in the kerb.
### 6.1.1 Grates
Bars keep leaves out of the <b>pipe</b>.
## 6.2 Outfalls
A culvert lets the water go.
"""
CHAPTER = {"Drains", "Inlets", "Grates", "Outfalls"}


@pytest.fixture
def manual(site):
    add_concept("Culvert"), add_concept("Storm sewer")
    return add_manual("Hydraulics Manual", TEXT, edition="2024")


def tagged(label="Storm sewer"):
    catch_up()
    return set(titles(concepts=[label]))


def choose(client, url, tick=(), untick=(), **actions):
    data = {name: [term_of(it).iri for it in labels] for name, labels in actions.items()}
    data |= {name: [section(it).item.key_id for it in its] for name, its in (("tick", tick), ("untick", untick))}
    return client.post(url, data, follow=True)


def in_tree(client, **choices):
    return choose(client, f"{PAGES}manual/{section('Drains').edition_id}/", **choices)


def url_of(page):
    return page.wsgi_request.get_full_path()


def press(client, page, button="apply", **values):
    form = fields_of(page, "//form[.//*[@name='apply' or @name='create']]")
    return client.post(url_of(page), form | {button: ""} | values, follow=True)


def counts(page):
    """Gain, lose, have, lack, left out, and contrary."""
    rows = html.fromstring(page.text).xpath("//table[contains(@class, 'counts')]/tbody/tr")
    return [[int(cell.text_content()) for cell in row.xpath("td")] for row in rows]


def test_a_chapter_tag_with_an_exception_covers_later_sections_and_editions(either_engine, manual, admin_client):
    page = in_tree(admin_client, tick=["Drains"], untick=["Inlets"], add=["Storm sewer"], remove=["Culvert"])
    assert counts(page) == [[2, 0, 0, 2, 2, 0], [0, 1, 0, 3, 2, 0]]
    assert not Batch.objects.exists()
    press(admin_client, page, name="Drains")
    assert (tagged(), tagged("Culvert")) == ({"Drains", "Outfalls"}, {"Pavement"})
    assert (Batch.objects.get().who, Decision.objects.count()) == ("admin", 4)
    tree = words_of(admin_client.get(f"{PAGES}manual/{section('Drains').edition_id}/"))
    assert "not Culvert" in tree
    assert "exception from Storm sewer" in tree
    later = TEXT.replace(" 6", " 7") + "## 7.3 Manholes\nA shaft gives access."
    add_manual("Hydraulics Manual", later, edition="2026")
    assert tagged() == {"Drains", "Outfalls", "Manholes"}


def test_an_exception_leaves_the_section_as_it_was(manual, admin_client):
    press(admin_client, in_tree(admin_client, tick=["Drains"], untick=["Outfalls"], add=["Culvert"]))
    assert "Outfalls" in tagged("Culvert")  # by its words
    press(admin_client, in_tree(admin_client, tick=["Drains"], add=["Storm sewer"]))
    page = in_tree(admin_client, tick=["Drains"], untick=["Inlets"], remove=["Storm sewer"])
    press(admin_client, admin_client.get(url_of(page) + "?override=1"))
    assert tagged() == {"Inlets", "Grates"}


def test_a_standing_tag_can_be_given_an_exception_or_taken_back(manual, admin_client):
    press(admin_client, in_tree(admin_client, tick=["Drains"], add=["Culvert"]))
    press(admin_client, in_tree(admin_client, tick=["Drains"], untick=["Grates"], add=["Culvert"]))
    assert tagged("Culvert") == {"Pavement", *CHAPTER} - {"Grates"}
    press(admin_client, in_tree(admin_client, tick=["Inlets"], withdraw=["Culvert"]))
    assert tagged("Culvert") == {"Pavement", "Drains", "Outfalls"}
    press(admin_client, in_tree(admin_client, tick=["Drains"], withdraw=["Culvert"]))
    assert tagged("Culvert") == {"Pavement", "Outfalls"}


def test_an_earlier_decision_is_overridden_only_on_request_and_comes_back_with_undo(manual, admin_client):
    old = add_concept("Sewer")
    decide_tag(section("Inlets"), old, Verdict.NO, None, for_chapter=True)
    make_change(deprecating(term_of(old), term_of("Storm sewer")))
    page = in_tree(admin_client, tick=["Drains"], add=["Storm sewer"])
    assert counts(page) == [[2, 0, 0, 2, 0, 2]]
    assert "Rejected, for a chapter, by command line" in words_of(page)
    page = admin_client.get(url_of(page) + "?override=1")
    assert counts(page) == [[4, 0, 0, 0, 0, 2]]
    batch = press(admin_client, page)
    assert tagged() == CHAPTER
    admin_client.post(url_of(batch), {"undo": ""})
    assert tagged() == set()
    assert "Undone by admin" in words_of(admin_client.get("/admin/tagging/batch/"))
    admin_client.post(url_of(batch), {"restore": ""})
    assert tagged() == CHAPTER


def test_a_decision_made_after_the_preview_is_not_overridden(manual, admin_client):
    page = admin_client.get(url_of(in_tree(admin_client, tick=["Drains"], add=["Storm sewer"])) + "?override=1")
    decide_tag(section("Grates"), Concept.objects.get(label="Storm sewer"), Verdict.NO, None)
    assert "something has changed" in words_of(press(admin_client, page))
    assert tagged() == set()


def test_sending_the_form_twice_applies_it_once(manual, admin_client):
    page = in_tree(admin_client, tick=["Drains"], add=["Storm sewer"])
    assert url_of(press(admin_client, page)) == url_of(press(admin_client, page))
    assert Batch.objects.count() == 1


def test_every_result_is_tagged_as_it_was_previewed(either_engine, manual, admin_client, monkeypatch):
    monkeypatch.setattr(choosing, "RESULTS_AT_ONCE", 3)
    link = html.fromstring(admin_client.get("/search/?q=water&page=1").text).xpath("//a[.='Tag these results']/@href")
    page = choose(admin_client, link[0], add=["Storm sewer"])
    add_manual("Later", "# 1 Ponds\nStill water.")
    press(admin_client, page)
    assert tagged() == {"Pavement", "Drains", "Inlets", "Outfalls"}


def test_too_many_sections_and_unclear_choices_are_refused(manual, admin_client, monkeypatch):
    assert "only one of" in words_of(in_tree(admin_client, tick=["Drains"], add=["Culvert"], remove=["Culvert"]))
    assert "Tick at least" in words_of(in_tree(admin_client, add=["Culvert"]))
    assert "Choose from 1" in words_of(in_tree(admin_client, tick=["Drains"]))
    monkeypatch.setattr(choosing, "MOST_SECTIONS", 3)
    monkeypatch.setattr(rehearsing, "MOST_SECTIONS", 3)
    assert "this search has 4" in words_of(choose(admin_client, f"{PAGES}results/?q=water", add=["Culvert"]))
    assert "3 sections at most" in words_of(in_tree(admin_client, tick=["Drains"], add=["Culvert"]))


def test_the_preview_is_what_happens_whatever_was_decided_before(manual):
    add_concept("Gutter", parents=[Concept.objects.get(label="Storm sewer")])
    graph, outline, chance = current_graph(), outline_of(manual.latest_edition), random.Random(1)
    keys, items = [it.key for it in outline], [it.item for it in outline]

    def state():
        return {item: counted_under(levels, graph) for item, levels in levels_of(items, graph).items()}

    for _ in range(150):
        picks, left_out = picked(outline, chance.sample(keys, 2), chance.sample(keys, 1))
        verdicts = [Verdict.YES, Verdict.NO, Verdict.WITHDRAWN]
        wishes = [Wish(it, chance.choice(verdicts), picks, left_out) for it in chance.sample(sorted(graph.nodes), 2)]
        before, rehearsal = state(), rehearse(wishes, graph, override=chance.random() < 0.5)
        batch, after = decide(rehearsal.choices, None), state()
        for it in rehearsal.effects:
            concept, covered = it.concept.id, it.gained + it.lost + it.having + it.lacking
            assert {item for item in covered if concept in after[item]} == {*it.gained, *it.having}
            assert {item for item in covered if concept in before[item]} == {*it.lost, *it.having}
            kept = set() if rehearsal.overrides else set(it.contrary)
            against = {Verdict.YES: it.lacking + it.lost, Verdict.NO: it.having + it.gained}.get(it.verdict, ())
            assert set(against) <= kept | set(it.left_out)
        if chance.random() < 0.2:
            undo_batch(batch, None)
            assert state() == before


def upload(client, text):
    return client.post(f"{PAGES}references/", {"file": SimpleUploadedFile("list.csv", text.encode())}, follow=True)


def test_references_are_previewed_completed_and_applied_as_one_batch(manual, admin_client):
    page = upload(admin_client, "Deliverable;References\nSite plan;HM 6.1\nStorm sewer;=Green Book Ch. 5\nCulvert;HM 9")
    assert "0 citations resolved" in words_of(page)
    page = press(admin_client, page, "create", facet="Deliverable", **{"edition-greenbook-": manual.latest_edition.pk})
    assert "2 citations resolved" in words_of(page)
    download = admin_client.get(url_of(page) + "unresolved/").getvalue().decode()
    assert download.splitlines()[1:] == [",4,Culvert,HM 9,This edition has no section 9."]
    press(admin_client, page), press(admin_client, page)
    assert (tagged("Site plan"), tagged()) == ({"Inlets", "Grates"}, {"Pavement"})
    assert (Batch.objects.get().name, term_of("Site plan").facet) == ("References from list.csv", "Deliverable")


def test_missing_concepts_wait_for_a_second_expert_once(manual, admin_client):
    require_second_expert(True, None)
    page = upload(admin_client, "Concept,References\nSite plan,HM 6.1")
    assert "await a second expert" in words_of(press(admin_client, page, "create", facet="Element"))
    press(admin_client, page, "create", facet="Element")
    assert Change.objects.filter(state="proposed").count() == 1


def test_the_pages_need_their_permissions(manual, admin_client, client, django_user_model):
    theirs = in_tree(admin_client, tick=["Drains"], add=["Culvert"])
    batch = url_of(press(admin_client, in_tree(admin_client, tick=["Drains"], add=["Culvert"])))
    draft = add_manual("Secret", "# 1 Plans\nA culvert.", publish=False).editions.get()
    readers = ["/search/?q=water", manual.get_absolute_url(), section("Drains").get_absolute_url()]
    user = django_user_model.objects.create_user("viewer", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename="view_batch"))
    client.force_login(user)
    for end in ("", f"manual/{manual.latest_edition.pk}/", "results/", "1/", "references/", "references/1/", "export/"):
        assert client.get(PAGES + end).status_code == client.post(PAGES + end).status_code == 403, end
    assert (client.get(batch).status_code, client.post(batch, {"undo": ""}).status_code) == (200, 403)
    assert not any(PAGES in client.get(url).text for url in readers)

    user.user_permissions.add(Permission.objects.get(codename="add_decision"))
    assert all(PAGES in client.get(url).text for url in readers)
    assert client.get(url_of(theirs)).status_code == client.get(f"{PAGES}manual/{draft.pk}/").status_code == 404
    assert "Secret" not in admin_client.get(f"{PAGES}export/?superseded=1").getvalue().decode()
    page = upload(client, "Concept,References\nSite plan,HM 6.1")
    assert client.post(url_of(page), {"create": "", "facet": "Element", "missing": "Site plan"}).status_code == 403


def test_no_page_asks_more_for_a_longer_manual(manual, admin_client):
    def queries(title):
        tree = f"{PAGES}manual/{section(title).edition_id}/"
        keys = section(title).edition.sections.values_list("item__title", flat=True)
        preview = url_of(choose(admin_client, tree, tick=[it for it in keys if it[0] in "DZ"], add=["Storm sewer"]))
        with CaptureQueriesContext(connection) as made:
            press(admin_client, admin_client.get(preview)), admin_client.get(tree)
        return len(made)

    add_manual("Long", "\n".join(f"# {n} Z{n}\n## {n}.1 Y{n}\n### {n}.1.1 X{n}\nText." for n in range(1, 30)))
    assert queries("Drains") >= queries("Z1")


def test_the_export_has_every_tag_with_its_source(manual, admin_client, monkeypatch, tmp_path):
    monkeypatch.setattr(exporting, "SECTIONS_AT_ONCE", 2)
    press(admin_client, in_tree(admin_client, tick=["Inlets"], add=["Storm sewer"]), name="=1+1")
    decide_tag(section("Outfalls"), Concept.objects.get(label="Culvert"), Verdict.NO, None)
    rows = list(csv.DictReader(admin_client.get(f"{PAGES}export/").getvalue().decode("utf-8-sig").splitlines()))
    assert [[it[name] for name in ("Section", "Concept", "Method", "Person", "Batch")] for it in rows] == [
        ["5 Pavement", "Culvert", "phrase", "", ""],
        ["6.1 Inlets", "Storm sewer", "chapter tag", "admin", "'=1+1"],
        ["6.1.1 Grates", "Storm sewer", "chapter tag", "admin", "'=1+1"],
        ["6.2 Outfalls", "Culvert", "person", "command line", ""],
    ]
    assert (rows[3]["Level"], rows[3]["Facet"], 0 < float(rows[3]["Score"]) < 1) == ("rejected", "Element", True)
    call_command("export_tags", stdout=(out := io.StringIO()))
    assert list(csv.DictReader(out.getvalue().splitlines())) == rows
    call_command("export_tags", tmp_path / "tags.csv")
    with pytest.raises(CommandError, match="there already"):
        call_command("export_tags", tmp_path / "tags.csv")
    add_manual("Hydraulics Manual", TEXT, edition="2026")
    assert [len(list(exporting.tag_rows(AnonymousUser(), superseded=it))) for it in (False, True)] == [4, 8]
