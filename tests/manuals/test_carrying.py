"""What librarians did by hand, through publishing that does not go in a straight line."""

import pytest

from core.models import HistoryEntry
from manuals.correcting import Content, correct_section, delete_section, move_section, write_section
from manuals.memos import save_memo
from manuals.models import Draft, EditReview, Memo, Publication, Section
from manuals.publishing import publish_edition, take_back
from tagging.decisions import decide_tag
from tests.fixtures.library import add_concept, add_manual, section

PIPES = "# 1 Pipes\nLay them.\n## 1.1 Cover\nUse 12 inches over a pype.\n## 1.2 Joints\nSeal them all.\n"
DITCHES = "# 2 Ditches\nMow them.\n## 2.1 Slopes\nKeep them flat.\n"
PUMPS = "# 3 Pumps\nAvoid pumps wherever the water can be led away by gravity.\n"


def add(text, edition="", **options):
    return add_manual("Hydraulics", text, edition=edition, **options)


def correct(title, html, number=None):
    correct_section(section(title), Content(number or section(title).number, title, html), None)


def causes():
    return list(EditReview.objects.filter(settled=False).values_list("cause", flat=True))


@pytest.fixture
def chapters(site):
    add(PIPES, "2023", name="pipes.docx")
    add(DITCHES, name="ditches.docx")


def take_last_back():
    return take_back(Publication.objects.first(), None)


def test_publishing_again_keeps_what_was_corrected_in_the_new_edition(chapters):
    correct("Cover", "<p>Use 12 inches over a pipe.</p>")
    write_section(section("Cover"), "after", Content("", "Local", "<p>Ask us.</p>"), None)
    add(PIPES + DITCHES, "2024")
    correct("Cover", "<p>Use 18 inches over a pipe.</p>")
    correct("Local", "<p>Ask the district.</p>")
    publish_edition(take_last_back(), None)
    assert [section(it).item.text for it in ("Cover", "Local")] == ["Use 18 inches over a pipe.", "Ask the district."]
    assert causes() == []


def test_publishing_again_brings_what_was_corrected_in_the_meantime(chapters):
    correct("Cover", "<p>Use 21 inches over a pipe.</p>")
    write_section(section("Cover"), "after", Content("", "Local", "<p>Ask us.</p>"), None)
    add(PIPES + DITCHES, "2024")
    draft = take_last_back()
    correct("Cover", "<p>Use 12 inches over a pype.</p>")
    correct("Local", "<p>Ask the district.</p>")
    publish_edition(draft, None)
    assert [section(it).item.text for it in ("Cover", "Local")] == ["Use 12 inches over a pype.", "Ask the district."]
    assert (section("Cover").imported, causes()) == (None, [])


def test_a_correction_lasts_through_editions_and_replaced_chapters(chapters):
    correct("Cover", "<p>Use 12 inches over a pipe.</p>")
    add(PIPES.replace("Lay", "Bed"), name="pipes.docx")
    add(PIPES.replace("Lay", "Bury"), name="pipes.docx")
    add(PIPES + DITCHES, "2024")
    add(PIPES + DITCHES + PUMPS, "2025")
    assert (section("Cover").item.text, causes()) == ("Use 12 inches over a pipe.", [])


def picture(name, title="Cover", **where):
    found = Section.objects.filter(item__title=title, **where).get()
    found.html += f'<figure><img src="pictures/{name}.png" alt=""></figure>'
    found.save()


def test_a_correction_does_not_bring_back_a_figure_that_was_revised(chapters):
    picture("old")
    correct("Cover", section("Cover").html.replace("pype", "pipe"))
    add(PIPES + DITCHES, "2024", publish=False)
    picture("new", edition__name="2024")
    publish_edition(Draft.objects.get(name="2024"), None)
    assert ["a pipe" in section("Cover").html, "new.png" in section("Cover").html] == [True, True]
    assert "old.png" not in section("Cover").html


def test_a_correction_that_would_hide_a_new_figure_goes_to_review(chapters):
    correct("Cover", "<p>Use 12 inches over a pipe.</p>")
    add(PIPES + DITCHES, "2024", publish=False)
    picture("new", edition__name="2024")
    publish_edition(Draft.objects.get(name="2024"), None)
    assert ("new.png" in section("Cover").html, causes()) == (True, ["Its figures have changed."])


def test_a_move_among_siblings_that_is_undone_goes_to_review(chapters):
    move_section(section("Joints"), section("Cover"), "before", None)
    add(PIPES + DITCHES, "2024")
    assert causes() == ["The new text has it in another place."]


@pytest.mark.parametrize(("text", "name"), [(PIPES, "pipes.docx"), (DITCHES, "ditches.docx")])
def test_a_move_between_chapters_goes_to_review_when_either_is_replaced(chapters, text, name):
    move_section(section("Joints"), section("Ditches"), "inside", None)
    add(text, name=name)
    assert len(causes()) == 1


def test_one_edit_waits_for_review_once(chapters):
    delete_section(section("Joints"), None)
    for _ in range(2):
        add(PIPES, name="pipes.docx")
    assert causes() == ["The new text has it again."]


def test_nothing_waits_for_review_of_chapters_that_were_taken_back(chapters, admin_client):
    correct("Cover", "<p>Use 12 inches over a pipe.</p>")
    add(PIPES.replace("12", "24"), name="pipes.docx")
    draft = take_last_back()
    assert "The source text has changed" not in admin_client.get("/admin/manuals/editreview/").text
    publish_edition(draft, None)
    assert causes() == ["The source text has changed."]


def test_an_edition_added_between_two_shares_keys_with_both(chapters):
    add(PIPES + DITCHES + PUMPS, "2025")
    add(PIPES + PUMPS, "2024")
    assert len(set(Section.objects.filter(item__title="Pumps").values_list("item__key"))) == 1


@pytest.mark.parametrize("order", [("2024", "2025"), ("2025", "2024")])
def test_two_drafts_share_keys_whichever_is_published_first(chapters, order):
    for name in order:
        add(PIPES + DITCHES + PUMPS, name, publish=False)
    for name in order:
        publish_edition(Draft.objects.get(name=name), None)
    assert len(set(Section.objects.filter(item__title="Pumps").values_list("item__key"))) == 1
    assert section("Pumps").edition.name == "2025"


def test_a_memo_is_not_incorporated_by_an_edition_that_was_taken_back(chapters, client):
    memo = Memo(edition=section("Cover").edition, title="Memo 7", date="2023-06-01")
    memo.incorporated_in = add(PIPES, "2024").latest_edition
    save_memo(memo, [section("Cover").item.key_id], None)
    take_last_back()
    add(PIPES, "2025")
    assert "Memo 7" in client.get(section("Cover").get_absolute_url()).text


def test_deleting_says_what_is_left_behind_and_keeps_the_text_in_sight(chapters, admin_client):
    decide_tag(section("Slopes"), add_concept("Drainage"), "yes", None)
    url = f"/admin/manuals/section/{section('Ditches').pk}/delete/"
    assert "Drainage" in admin_client.get(url).text
    admin_client.post(url)
    entry = admin_client.get(f"/admin/core/historyentry/{HistoryEntry.objects.latest('pk').pk}/change/").text
    assert ["Mow them." in entry, "Keep them flat." in entry] == [True, True]
