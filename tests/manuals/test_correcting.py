import pytest

from core.errors import Refusal
from manuals.correcting import Content, correct_section, delete_section, move_section, write_section
from manuals.models import EditReview
from manuals.reading.plain import cleaned, text_of
from portal.pipeline import catch_up
from tests.fixtures.library import add_concept, add_manual, find, section, titles

MANUAL = (
    "# 1 Policy\nFollow it.\n## 1.1 Cover\nUse 12 inches over a pype.\n# 2 Ditches\nMow them.\n## 2.1 Slopes\nFlat."
)
FIXED = Content("1.1", "Cover", "<p>Use 12 inches over a culvert.</p>")


@pytest.fixture
def manual(site):
    add_concept("Culvert")
    return add_manual("Hydraulics", MANUAL, edition="2023")


def outline():
    catch_up()
    return ["/".join([*(above.title for above in hit.ancestors), hit.title]) for hit in find().hits]


def test_a_correction_is_retagged_searched_and_declared(manual, admin_client, client):
    url = f"/admin/manuals/section/{section('Cover').pk}/edit/"
    opened = admin_client.get(url).context["form"].initial
    html = "<p>Use <b>12</b> inches over a culvert.<script>alert(1)</script></p>"
    assert admin_client.post(url, opened | {"html": html}).status_code == 302
    catch_up()
    assert (titles(concepts=["Culvert"]), titles("pype")) == (["Cover"], [])
    page = client.get(section("Cover").get_absolute_url()).text
    assert ["has corrected this text" in page, "<strong>12</strong>" in page, "alert(1)" in page] == [True, True, False]
    assert "<del>pype</del>" in admin_client.get(url.replace("edit", "history")).text
    assert "Someone else has changed" in admin_client.post(url, opened).text

    admin_client.post(url, admin_client.get(f"{url}?version=imported").context["form"].initial)
    assert section("Cover").imported is None


def test_a_correction_carries_over_while_the_source_text_is_unchanged(manual):
    correct_section(section("Cover"), FIXED, None)
    add_manual("Hydraulics", MANUAL.replace("1.1", "1.4"), edition="2024")
    assert (section("Cover").number, titles("culvert"), EditReview.objects.count()) == ("1.4", ["Cover"], 0)
    add_manual("Hydraulics", MANUAL.replace("12", "24"), edition="2025")
    assert section("Cover").item.text == "Use 24 inches over a pype."
    assert EditReview.objects.get().cause == "The source text has changed."


def test_a_correction_that_the_source_has_taken_up_needs_no_review(manual):
    correct_section(section("Cover"), FIXED, None)
    add_manual("Hydraulics", MANUAL.replace("pype", "culvert"), edition="2024")
    assert (section("Cover").imported, EditReview.objects.count()) == (None, 0)


def test_a_review_can_be_settled(manual, admin_client):
    correct_section(section("Cover"), FIXED, None)
    add_manual("Hydraulics", "# 1 Policy\nFollow it.", name="manual.docx")
    url = f"/admin/manuals/editreview/{EditReview.objects.get().pk}/change/"
    assert "does not have this section" in admin_client.get(url).text
    admin_client.post(url)
    assert EditReview.objects.get().settled


def test_sections_can_be_written_moved_and_deleted(manual):
    write_section(section("Policy"), "inside", Content("1.2", "Local practice", "<p>A culvert.</p>"), None)
    move_section(section("Ditches"), section("Cover"), "after", None)
    assert outline() == ["Policy", "Policy/Cover", "Policy/Ditches", "Policy/Ditches/Slopes", "Policy/Local practice"]
    assert titles(concepts=["Culvert"]) == ["Local practice"]
    with pytest.raises(Refusal, match="not into itself"):
        move_section(section("Ditches"), section("Slopes"), "inside", None)
    delete_section(section("Ditches"), None)
    correct_section(section("Policy"), Content("1", "Rules", section("Policy").html), None)
    assert outline() == ["Rules", "Rules/Cover", "Rules/Local practice"]


def test_nothing_done_by_hand_is_dropped_in_silence_by_a_new_edition(manual):
    written = write_section(section("Cover"), "after", Content("", "Local practice", "<p>Ask us.</p>"), None)
    move_section(section("Cover"), section("Ditches"), "inside", None)
    delete_section(section("Slopes"), None)
    add_manual("Hydraulics", MANUAL, edition="2024")
    assert outline() == ["Policy", "Policy/Local practice", "Policy/Cover", "Ditches", "Ditches/Slopes"]
    assert section("Local practice").item.key_id == written.item.key_id
    assert sorted(review.edit.kind for review in EditReview.objects.all()) == ["deleted", "moved"]


def test_edited_html_gives_the_text_that_a_reader_would():
    html = (
        "<h2>Size</h2><p>10<sup>3</sup>&nbsp;ft &lt; 5</p><table><tr><td><p>A</p></td><td></td><td>5</td></tr></table>"
    )
    assert text_of(cleaned(html)) == "Size\n10³ ft < 5\nA\t\t5"
