import csv
import datetime
import io
import json

import openpyxl
import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.management import CommandError, call_command

from core.errors import Refusal
from manuals.catalogue import catalogue_for
from manuals.models import Manual
from ontology.models import Concept
from ontology.revisions import current_graph
from tagging.bulk.rehearsing import rehearse
from tagging.models import Batch
from tagging.references.matching import match
from tagging.references.sheets import Entry, read_sheet
from tests.fixtures.library import add_concept, add_manual, edit_concept, section, titles

HYDRAULICS = """
# 4 Channels
## 4-1 Ditches
Table 4-3. Slopes of ditches
## 4-2 Linings
## 4-6 Riprap
# 5 Pavement
## 5-4 Gutters
# 6 Storm Drains
## 6-2 Inlets
### 6-2.1 Grates
## 6-45 Outfalls
# Glossary
"""
DESIGN = """
# 1 Policy
## 1.3 Waivers
# 2 Process
# 3 Geometry
## 3.1 Curves
## 3.2 Grades
## 3.10 Ramps
## 3.20 Tapers
## 3.30 Medians
# 1610 Barriers
## 1610.03 Selection
### 1610.03(1) Guardrail
### 1610.03(2) Cable
## 1610.04 Terminals
"""
CITATIONS = {
    "HM Chapter 6; Design Manual 1610.03(2)": "Storm Drains, Inlets, Grates, Outfalls, Cable",
    "HM Ch. 5 and Section 6-2": "Pavement, Gutters, Inlets, Grates",
    "HM 4-6": "Riprap",
    "HM Chapters 5-6": "Pavement, Gutters, Storm Drains, Inlets, Grates, Outfalls",
    "HM 4-1–4-2": "Ditches, Linings",
    "HM 4-6 to 6-2": "Riprap, Pavement, Gutters, Storm Drains, Inlets, Grates",
    "HM Chapter 6, Section 2": "Inlets, Grates",
    "HM Chapter 5, Pavement; Glossary of HM": "Pavement, Gutters, Glossary",
    "HM Table 4-3": "Ditches",
    "Design Manual 3.1-3.10": "Curves, Grades, Ramps",
    "Design Manual 1610.03(1)-(2)": "Guardrail, Cable",
    "Design Manual Ch. 1-2": "Policy, Waivers, Process",
    "Design Manual Section 2": "Process",
}
FAULTS = {
    "HM Chapter 4-6": "“4-6 Riprap” in “4 Channels” or a range",
    "Design Manual 1-3": "“1.3 Waivers” in “1 Policy” or a range",
    "HM 5-6": "no section 5-6",
    "HM 6.2": "Is 6-2 meant?",
    "HM Chapter 9": "no chapter 9",
    "HM Chapter 5, Section 6-2": "Chapter 5 has no section 6-2",
    "HM Chapter 5, Storm Drains": "that is “5 Pavement”",
    "HM Chapters 6 to 4": "backwards",
    "HM p. 12": "Pages move",
    "HM (1999) Chapter 4": "no “1999” edition",
    "Design Manual 1610.03(7)": "no section 1610.03(7)",
    "Bridge Design Manual 3.1": "No manual here is called “Bridge Design Manual”",
    "Chapter 4": "does not name its manual",
    "TBD": "cites nothing",
}


@pytest.fixture
def library(site):
    add_manual("Hydraulics Manual", HYDRAULICS, edition="2024")
    add_manual("Design Manual", DESIGN)
    Manual.objects.filter(title="Hydraulics Manual").update(short_names="HM")
    return add_concept("Hydraulic report", "Drainage study")


def matched(*entries):
    return match(entries, current_graph(), catalogue_for(AnonymousUser()), {})


def outcome(cell, manual="", concept="Hydraulic report"):
    """The titles that gain the concept, the reasons, and the notes."""
    from core.models import Item

    found = matched(Entry(2, "", concept, [cell], manual))
    gained = [item for it in rehearse(found.wishes, current_graph()).effects for item in it.gained]
    names = Item.objects.filter(pk__in=gained).order_by("collection", "section__position")
    return ", ".join(map(str, names)), " ".join(it.outcome for it in found.problems), [it.note for it in found.noted]


def run(path, *options):
    call_command("import_references", path, "--json", *options, stdout=(out := io.StringIO()))
    return json.loads(out.getvalue())


def test_citations_lead_to_their_sections(library):
    assert {cell: outcome(cell) for cell in CITATIONS} == {cell: (it, "", []) for cell, it in CITATIONS.items()}
    assert outcome("Design Manual")[0].count(",") == 13


def test_what_is_in_doubt_tags_nothing_and_has_its_reason(library):
    for cell, reason in FAULTS.items():
        gained, reasons, _ = outcome(cell)
        assert (gained, reason in reasons) == ("", True), (cell, reasons)
    assert outcome("HM Chapter 5, Roadside Policy, Chapter 4")[0] == ""


def test_what_is_not_taken_as_written_is_noted(library):
    gained, _, (note,) = outcome("Design Manual 1610.04(b)")
    assert (gained, "part of" in note) == ("Terminals", True)
    found = matched(Entry(2, "", "Hydraulic report", ["DM 3.2"]))
    assert found.resolved[0].outcome == "Design Manual › 3.2 Grades"
    assert "by its initials" in found.sources["dm-"].remark


def test_numbers_that_a_spreadsheet_changed_are_recovered_or_listed(library):
    for cell in ("2027-06-02", "2-Jun", "6/2/2027", "02.06.2027", "2027-06-02T00:00:00"):
        gained, _, (note,) = outcome(cell, "HM")
        assert (gained, "date" in note) == ("Inlets, Grates", True), cell
    assert outcome("Jun-45", "HM")[0] == outcome("1945-06-01", "HM")[0] == "Outfalls"
    assert outcome("3.3", "Design Manual")[0] == "Medians"
    assert outcome("2.0", "Design Manual")[0] == "Process"
    assert outcome("1610.0399999999", "Design Manual")[0] == outcome("1610,04", "Design Manual")[0] == "Terminals"
    assert outcome("1.3", "Design Manual") == ("Waivers", "", [])
    assert outcome("§ 3.1", "Design Manual") == ("Curves", "", [])
    for cell, reason in {"3.1": "“3.10 Ramps”", "1,3": "a list", "2027-09-09": "No section fits"}.items():
        gained, reasons, _ = outcome(cell, "Design Manual")
        assert (gained, reason in reasons) == ("", True)


def test_a_concept_is_found_by_label_synonym_or_iri_and_never_guessed(library):
    for name in ("HYDRAULIC  REPORTS", "drainage study", library.iri):
        assert outcome("HM 4-1", concept=name)[0] == "Ditches"
    add_concept("Pipe"), add_concept("Pipe", facet="Material")
    assert "Several concepts" in outcome("HM 4-1", concept="pipe")[1]
    edit_concept(library, deprecated=True)
    assert "deprecated" in outcome("HM 4-1")[1]
    rows = [Entry(2, "", name, ["HM 4-1"]) for name in ("Site plan", "site plans", "urn:x:1", "Hydraulic report")]
    assert list(matched(*rows).missing.values()) == ["Site plan"]


def test_a_workbook_is_read_as_people_save_it():
    book = openpyxl.Workbook()
    for row in (
        ["Deliverables list"],
        [],
        ["Ref no.", "Deliverable Name", "Manual", "Manual References"],
        [1, "Hydraulic report", "HM", datetime.date(2027, 6, 2)],
        [2, None, "DM", 3.10],
    ):
        book.active.append(row)
    book.save(file := io.BytesIO())
    assert read_sheet(file.getvalue(), "list.xlsx").entries == [
        Entry(4, "Sheet", "Hydraulic report", ["2027-06-02"], "HM"),
        Entry(5, "Sheet", "Hydraulic report", ["3.1"], "DM", continues=True),
    ]


def test_columns_are_found_or_named():
    assert read_sheet(b"Term;Chapter;Section\nA;3;2\n", "a.csv").entries[0].cells == ["Chapter 3, Section 2"]
    assert read_sheet(b"What,Where\nA,HM 3\n", "a.csv", "What", "WHERE").entries == [Entry(2, "", "A", ["HM 3"])]
    for data, cause in {b"What,Where\nA,B": "“concept”", b"Term,Where\nA,B": "“references”", b"": "empty"}.items():
        with pytest.raises(Refusal, match=cause):
            read_sheet(data, "a.csv")


def test_references_to_a_stated_edition_are_held_by_key(library, tmp_path):
    text = "# {} Pumps\nA wet well holds the water until the pumps start.\n# {} Weirs\nA crest sets the level upstream."
    add_manual("Works Manual", text.format(1, 2), edition="2019")
    add_manual("Works Manual", "# 1 Scope\nWhat this book covers.\n" + text.format(2, 3), edition="2024")
    (path := tmp_path / "list.csv").write_text("Concept,References\nHydraulic report,Works Manual Chapter 2\n")
    assert run(path, "--dry-run")["resolved"][0]["sections"] == "Works Manual › 2 Pumps"
    assert not Batch.objects.exists()
    assert run(path, "--edition", "Works Manual=2019")["editions"] == {"Works Manual": "Works Manual, 2019 edition"}
    assert (titles(concepts=["Hydraulic report"]), section("Weirs").number) == (["Weirs"], "3")
    with pytest.raises(CommandError, match="no “2001” edition"):
        run(path, "--edition", "Works Manual=2001")


def test_the_command_creates_concepts_and_its_unresolved_rows_can_be_imported(library, tmp_path):
    path, rest = tmp_path / "list.csv", tmp_path / "rest.csv"
    path.write_text("Concept,References\nSite plan,HM 4-1; Green Book 3.2\n")
    assert run(path, "--create-under", "Deliverable", "--dry-run")["gained"] == 1
    assert Concept.objects.count() == 1
    run(path, "--create-under", "Deliverable", "--unresolved", rest)
    (row,) = csv.DictReader(rest.read_text(encoding="utf-8-sig").splitlines())
    assert (row["Row"], row["References"]) == ("2", "Green Book 3.2")
    assert run(rest, "--manual", "Green Book=Design Manual")["unresolved"] == []
    assert set(titles(concepts=["Site plan"])) == {"Ditches", "Grades"}
