from datetime import date
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from core.errors import Refusal
from core.models import Pending
from manuals.changes import changes_between
from manuals.editions import decide_match, describe_edition
from manuals.models import Draft, Memo, Publication
from manuals.publishing import publish_edition, take_back
from portal.pipeline import catch_up
from tagging.decisions import decide_tag
from tests.fixtures.library import add_concept, add_manual, counts, find, section, titles

OLD = """
    # 1 Policy
    Follow this manual.
    ## 1.1 Liners
    A culvert may be lined with a sleeve when its invert has worn through but the barrel is still round.
    # 3 Planning
    Start early with the culvert.
    ## 3.1 Cover
    Cover should be 12 inches.
    ## 3.2 Stakes
    Wooden stakes mark the ends of every culvert until the work has been accepted by the engineer.
"""
NEW = """
    # 1 Policy
    Follow this manual.
    # 2 Planning
    Start early with the culvert.
    ## 2.1 Cover
    Cover shall be 24 inches.
    ## 2.2 Liners
    A culvert may be lined with a sleeve when its invert has worn through but the barrel is still round.
    ## 2.3 Pumps
    Avoid them.
"""


def add(text, edition, **options):
    return add_manual("Hydraulics", text, edition=edition, **options)


def draft():
    return Draft.objects.get(collection__status="draft")


def test_decisions_and_chapter_tags_follow_a_section(either_engine):
    culvert, drainage = add_concept("Culvert"), add_concept("Drainage")
    add(OLD, "2023")
    decide_tag(section("Planning"), drainage, "yes", None, for_chapter=True)
    decide_tag(section("Cover"), drainage, "no", None)
    decide_tag(section("Planning"), culvert, "no", None)
    add(NEW, "2025")
    assert titles(concepts=["Drainage"]) == ["Planning", "Liners", "Pumps"]
    assert titles(concepts=["Culvert"]) == ["Liners"]


def test_the_librarian_sees_removals_and_changing_tags_before_publishing(site, admin_client):
    drainage = add_concept("Drainage")
    add(OLD, "2023")
    decide_tag(section("Planning"), drainage, "yes", None, for_chapter=True)
    decide_tag(section("Stakes"), drainage, "no", None)
    add(NEW, "2025", publish=False)
    page = admin_client.get(f"/admin/manuals/draft/{draft().pk}/changes/").text
    assert "Left behind</span> the rejection of “Drainage”" in page
    assert "2.2 Liners gains the tag “Drainage” for its subsections too" in page
    (note,) = publish_edition(draft(), None)
    assert note.startswith("“3.2 Stakes” has no successor")


def test_a_match_can_be_corrected(site, admin_client):
    add(OLD, "2023")
    stakes, cover = (section(title).item.key_id for title in ("Stakes", "Cover"))
    add(NEW, "2025", publish=False)
    ours = {it.item.title: it.pk for it in draft().sections.all()}
    url = f"/admin/manuals/draft/{draft().pk}/match/{ours['Pumps']}/"
    assert "3.2 Stakes" in admin_client.get(url).text
    admin_client.post(url, {"key": stakes})
    decide_match(draft(), ours["Cover"], "", None)
    publish_edition(draft(), None)
    assert section("Pumps").item.key_id == stakes
    assert section("Cover").item.key_id != cover


def test_two_editions_in_force_show_each_section_once(either_engine):
    add_concept("Culvert")
    add(OLD, "2023")
    add(NEW, "2025", keep_earlier=True)
    results = find("culvert")
    shown = {hit.title: (hit.edition.name, [other.name for other in hit.also_in]) for hit in results.hits}
    assert shown == {"Liners": ("2025", ["2023"]), "Planning": ("2025", ["2023"]), "Stakes": ("2023", [])}
    assert counts(results) == {"Culvert": 3, "Hydraulics": 3, "Hydraulics, 2023": 3, "Hydraulics, 2025": 2}


def test_publishing_and_taking_back_never_wait_for_the_index(either_engine):
    add(OLD, "2023")
    add(NEW, "2025", publish=False)
    assert (titles("12"), titles("24")) == (["Cover"], [])
    publish_edition(draft(), None)
    assert (titles("12"), titles("24"), titles("12", edition=["2023"])) == ([], ["Cover"], ["Cover"])
    take_back(Publication.objects.first(), None)
    assert (titles("12"), titles("24"), draft().name) == (["Cover"], [], "2025")
    assert not Pending.objects.filter(stage="index").exists()


def test_effective_dates_order_the_editions(site):
    add(OLD, "Blue")
    manual = add(NEW, "Red", keep_earlier=True)
    for name, year in (("Red", 2020), ("Blue", 2024)):
        edition = manual.editions.get(name=name)
        edition.effective = date(year, 7, 1)
        describe_edition(edition, None)
    catch_up()
    assert find("cover").hits[0].edition.name == "Blue"


def test_a_replaced_chapter_can_be_compared_and_taken_back(site, client):
    manual = add(OLD, "2023")
    add_manual("Hydraulics", "# 3 Planning\nStart early.\n## 3.1 Cover\nCover shall be 24 inches.", name="three.docx")
    assert "Sections: 1 removed, 2 changed." in client.get(f"/manuals/{manual.slug}/changes/").text
    assert '<del><b class="weighty">12' in client.get(f"{section('Cover').get_absolute_url()}changes/").text
    with pytest.raises(Refusal, match="Only the last"):
        take_back(Publication.objects.last(), None)
    take_back(Publication.objects.first(), None)
    catch_up()
    assert titles() == ["Policy", "Liners", "Planning", "Cover", "Stakes"]
    publish_edition(draft(), None)
    catch_up()
    assert (titles("24"), titles("stakes")) == (["Cover"], [])


def test_what_changed_in_a_manual(site, client):
    add(OLD, "2023")
    manual = add(NEW, "2025")
    new, old = (edition.sections.all() for edition in manual.editions.all())
    found = {
        name: [str(getattr(it, "new", it)) for it in kind] for name, kind in vars(changes_between(old, new)).items()
    }
    assert found == {
        "added": ["2.3 Pumps"],
        "removed": ["3.2 Stakes"],
        "moved": ["2.2 Liners"],
        "changed": ["2.1 Cover"],
        "renumbered": ["2 Planning", "2.1 Cover", "2.2 Liners"],
    }
    page = client.get(f"/manuals/{manual.slug}/changes/").text
    assert 'Shall, should or may</span> <span class="flag">Numbers' in page
    feed = ElementTree.fromstring(client.get(f"/manuals/{manual.slug}/feed/").content)
    assert [entry.findtext("{*}title") for entry in feed.findall("{*}entry")] == ["2025 edition", "2023 edition"]


def test_only_the_section_that_left_its_place_has_moved(site):
    add("# 1 Alpha\n# 2 Beta\n# 3 Gamma\n# 4 Delta", "2023")
    new, old = (
        edition.sections.all() for edition in add("# 1 Delta\n# 2 Alpha\n# 3 Beta\n# 4 Gamma", "2025").editions.all()
    )
    assert [change.new.title for change in changes_between(old, new).moved] == ["Delta"]


def test_a_superseded_page_says_so_and_keeps_to_its_edition(site, client):
    add(OLD, "2023")
    old = section("Cover")
    add(NEW, "2025")
    page = client.get(old.pinned_url).text
    assert f'<a href="{old.get_absolute_url()}">Read the current version</a>' in page
    assert f'?edition={old.edition_id}"><small>Next</small> 3.2 Stakes' in page
    assert "Hydraulics (2023 edition), Section 3.1, “Cover”." in page


def test_a_memo_is_shown_until_an_edition_incorporates_it(site, admin_client, client):
    edition = add(OLD, "2023").latest_edition
    form = {"edition": edition.pk, "title": "Memo 24-01", "date": "2024-03-05", "sections": "Section 3.1, 9.9"}
    assert "9.9: This edition has no such section" in admin_client.post("/admin/manuals/memo/add/", form).text
    admin_client.post(
        "/admin/manuals/memo/add/", form | {"sections": "3.1", "file": SimpleUploadedFile("m.pdf", b"%PDF")}
    )
    memo, url = Memo.objects.get(), section("Cover").get_absolute_url()
    assert "Memo 24-01</a>, March 5, 2024" in client.get(url).text
    assert b"".join(client.get(f"{memo.get_absolute_url()}file/").streaming_content) == b"%PDF"
    add(NEW, "2025")
    assert "Amended by" in client.get(url).text
    add(NEW + "More.", "2026", publish=False)
    admin_client.post(f"/admin/manuals/draft/{draft().pk}/changes/", {"name": "2026", "memos": [memo.pk]})
    assert "Amended by" not in client.get(url).text
    assert "Amended by" in client.get(f"{url}?edition={edition.pk}").text


def test_policy_is_a_facet_and_a_chapter_can_be_searched(either_engine):
    manual = add(OLD, "2023")
    manual.authority = "policy"
    manual.save()
    add_manual("Handbook", "# 1 Advice\nA culvert.")
    found = counts(find("culvert", authority=["policy"]))
    assert (found["Agency policy"], found["Reference"], "Handbook" in found) == (3, 1, False)
    assert set(titles("culvert", within=[section("Planning").item.key_id])) == {"Planning", "Stakes"}


def test_the_history_of_an_edition_that_is_not_there_is_not_found(site, admin_client):
    assert admin_client.get("/admin/manuals/edition/x/history/").status_code == 404
