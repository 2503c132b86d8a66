import pytest

from core.errors import Refusal
from manuals.chapters import Chapter, ChapterFile, reading_order
from manuals.correcting import delete_section
from manuals.models import Section
from portal.pipeline import catch_up
from tests.fixtures.library import add_manual, titles


def keys(manual):
    return dict(manual.latest_edition.sections.values_list("item__title", "item__key"))


def test_a_chapter_is_added_in_its_place(site):
    add_manual("Hydraulics", "# 10 Pumps\n## 10.1 Sumps", name="pumps.docx")
    add_manual("hydraulics", "# 2 Culverts", name="culverts.docx")
    assert titles() == ["Culverts", "Pumps", "Sumps"]


def test_a_replaced_chapter_keeps_its_keys_and_the_rest_stays(site):
    add_manual("Hydraulics", "# 1 Policy", name="one.docx")
    manual = add_manual("Hydraulics", "# 2 Culverts\n## 2.1 Cover\n12 inches\n## 2.2 Liners", name="two.docx")
    before = keys(manual)
    add_manual("Hydraulics", "# 2 Culverts\n## 2.1 Size\n## 2.2 Cover\n24 inches", name="two-revised.docx")
    assert titles() == ["Policy", "Culverts", "Size", "Cover"]
    assert (titles("24"), titles("12")) == (["Cover"], [])
    assert keys(manual)["Cover"] == before["Cover"]
    assert keys(manual)["Size"] not in before.values()


def test_files_that_each_start_at_one_do_not_replace_each_other(site):
    add_manual("Hydraulics", "# 1 Policy", name="ch1.docx")
    add_manual("Hydraulics", "# 1 Culverts", name="ch2.docx")
    assert titles() == ["Policy", "Culverts"]


def test_a_new_edition_supersedes_the_last_and_takes_its_keys(site, client):
    manual = add_manual("Hydraulics", "# 3 Planning\nStart early.\n# 4 Gone", edition="2023")
    before = keys(manual)
    add_manual("Hydraulics", "# 2 Planning\nStart earlier.", edition="2025")
    assert titles() == ["Planning"]
    assert (keys(manual)["Planning"], manual.latest_edition.year) == (before["Planning"], 2025)
    assert "Start earlier" in client.get(f"/sections/{before['Planning']}/").text
    assert "This text is superseded" in client.get(f"/sections/{before['Gone']}/").text
    with pytest.raises(Refusal, match="has been superseded"):
        add_manual("Hydraulics", "# 1 Late", edition="2023")


def test_a_deleted_chapter_goes_from_the_search(site):
    add_manual("Hydraulics", "A cover.\n# 1 Policy\n## 1.1 Scope\n# 2 Culverts")
    for title in ("Policy", "Front matter"):
        delete_section(Section.objects.get(item__title=title), None)
    catch_up()
    assert titles() == ["Culverts"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([("ch10.pdf", ""), ("ch2.pdf", "")], [1, 0]),
        ([("a.pdf", "Chapter 9"), ("b.pdf", "Chapter 5")], [1, 0]),
        ([("appendix-b.pdf", ""), ("appendix-a.pdf", ""), ("preface.pdf", ""), ("ch1.pdf", "1")], [2, 3, 1, 0]),
        ([("intro.docx", "1"), ("culverts.docx", "1")], [0, 1]),
    ],
)
def test_files_are_put_in_reading_order(files, expected):
    assert reading_order([ChapterFile(name, name, [Chapter(number, "", 0)]) for name, number in files]) == expected


def test_a_revised_chapter_replaces_its_part_of_a_whole_manual(site):
    manual = add_manual("Drainage", "Cover.\n# 1 Policy\n# 2 Ditches\n## 2.1 Depth\n1 foot\n# 3 Pumps", name="all.pdf")
    before = keys(manual)
    add_manual("Drainage", "# 2 Ditches and Swales\n## 2.1 Depth\n2 feet", name="ch2 rev.docx")
    assert titles() == ["Front matter", "Policy", "Ditches and Swales", "Depth", "Pumps"]
    assert keys(manual)["Depth"] == before["Depth"]
    assert manual.latest_edition.sections.get(number="2.1").item.text == "2 feet"


def test_a_stock_file_name_replaces_no_other_chapter(site):
    add_manual("Drainage", "# 6 Pumps", name="text.docx")
    add_manual("Drainage", "# 5 Inlets", name="text.docx")
    assert titles() == ["Inlets", "Pumps"]


def test_files_that_are_numbered_within_themselves_keep_their_sections(site):
    add_manual("Drainage", "# 1 Introduction\n# 2 Culverts\n# 3 Fish", name="a.docx")
    add_manual("Drainage", "# 1 Introduction\n# 2 Pumps\n# 3 Sumps", name="b.docx")
    assert len(titles()) == 6


def test_an_older_edition_does_not_supersede_a_later_one(site):
    add_manual("Drainage", "# 1 New", edition="2020")
    add_manual("Drainage", "# 1 Old", edition="2015")
    assert (titles(), titles(edition=["2015"])) == (["New"], ["Old"])
