import io
import random

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from core.errors import Refusal
from portal import background
from portal.pipeline import catch_up
from records.extraction.fields import Field
from records.extraction.files import read_ontology
from records.extraction.ready import READY
from records.models import Gap, RecordModel, Register, StoredField
from records.registers import delete_register, import_register, prepare_import
from records.types.deciding import choose_type
from records.types.starting import start_content_types
from records.values.editing import delete_field, import_fields, save_field
from records.values.schema import current_schema
from tests.fixtures.forms import words_of
from tests.fixtures.judging import questions_in
from tests.fixtures.library import add_concept, add_manual, counts, edit_concept, find, titles
from tests.fixtures.records import add_record, add_records, find_records, record_titles

QUEUE, FIELDS = "/admin/records/foundvalue/", "/admin/records/storedfield/"
PIN = Field("PIN", register="Projects", column="PIN", expected=True)


def add_projects(county="Alder"):
    import_register(
        prepare_import(f"PIN,Route,County\n20417,SR-12,{county}\n20418,US-89,Basin\n".encode(), "p.csv", "Projects"),
        None,
    )
    catch_up()


@pytest.fixture
def pin(site):
    add_projects()
    return save_field(PIN, None)


def decide(client, record, field, **words):
    page = client.post(f"{record.get_absolute_url()}values/", {"field": field.pk, **words}, follow=True)
    catch_up()
    return page


def test_records_are_filtered_by_values_and_by_what_the_register_brings(either_engine, pin):
    add_records({"One": "PIN 20417 culvert", "Two": "PIN 20418 culvert", "Three": "PIN: 020417"})
    assert counts(find_records("culvert")) == dict.fromkeys(["20417", "20418", "SR-12", "US-89", "Alder", "Basin"], 1)
    chosen = find_records(value=["county:alder"])
    assert [it.title for it in chosen.records] == ["One", "Three"]
    assert counts(chosen) == {"Alder": 2, "Basin": 1, "20417": 2, "SR-12": 2}
    assert record_titles(value=["-County:Alder"]) == ["Two"]
    assert record_titles(value=["County:Alder", "Route:US-89"]) == []
    add_projects("Cedar")
    assert record_titles(value=["County:Cedar"]) == ["One", "Three"]


def test_sections_are_filtered_by_cited_standard(either_engine):
    add_manual("Manual", "# 1 Pipe\nUse AASHTO M294.\n# 2 Law\nSee 23 CFR 650.")
    save_field(READY["citation"], None)
    catch_up()
    assert titles(value=["Cited standard or law:AASHTO M 294"]) == ["Pipe"]
    assert counts(find("law"))["23 CFR 650"] == 1


def test_nothing_of_a_record_reaches_a_visitor_who_is_not_signed_in(either_engine, pin, client, admin_client):
    add_manual("Manual", "# 1 Pipe\nA culvert.")
    record = add_record("Zanzibar deed", "PIN 20417 culvert zanzibar")
    while background.run_next():
        pass
    paths = [
        "/",
        "/search/?q=culvert",
        "/search/?q=zanzibaz",
        "/search/?in=records",
        "/search/export/?in=records",
        "/api/search?in=records",
        "/api/search?q=culvert",
        "/sitemap.xml",
    ]
    paths += [record.get_absolute_url() + end for end in ("", "file/")]
    for path in paths:
        page = client.get(path, follow=True)
        assert not any(it in page.text.casefold() for it in ("zanzibar", "alder", "20417")), path
    assert client.get("/api/search?value=County:Alder").json()["warnings"] == [
        "There is no value called “County: Alder”."
    ]
    client.force_login(User.objects.create_user("engineer"))
    assert client.get("/api/search?in=records").json()["results"][0]["title"] == "Zanzibar deed"
    assert "Zanzibar deed" in client.get("/search/?in=records&value=County:Alder").text
    for path in (QUEUE, FIELDS, "/admin/records/register/"):
        assert client.get(path).status_code == 302

    admin_client.post(
        f"/admin/records/recordset/{record.record_set_id}/change/", {"name": "Public", "readers": "everyone"}
    )
    client.logout()
    assert client.get(record.get_absolute_url()).status_code == 200


def test_a_slip_waits_for_a_person_whose_choice_can_be_undone(pin, admin_client):
    add_records({"Slip": "PIN: 20419", "Fine": "PIN 20417"})
    [question] = questions_in(admin_client, QUEUE)
    assert "Slip" in words_of(admin_client.get(f"{QUEUE}missing/"))
    chosen = admin_client.get(QUEUE).context["questions"][0].evidence["choices"][1]["text"]
    admin_client.post(QUEUE, {"question": question, "answer": "2"})
    assert (questions_in(admin_client, QUEUE), Gap.objects.count()) == ([], 0)
    assert "has changed" in words_of(admin_client.post(QUEUE, {"question": question, "answer": "1"}, follow=True))
    catch_up()
    assert "Slip" in record_titles(value=[f"PIN:{chosen}"])
    admin_client.post(QUEUE, {"answer": "undo"})
    assert questions_in(admin_client, QUEUE) == [question]


def test_a_correction_outlasts_a_new_text_and_its_field(pin, admin_client):
    record = add_record("One", "PIN 20417")
    decide(admin_client, record, pin, verdict="typed", typed="020418")
    add_record("One", "PIN 20417, revised")
    assert set(counts(find_records())) == {"20418", "US-89", "Basin"}
    delete_field(pin, None)
    catch_up()
    assert counts(find_records()) == {}
    save_field(PIN, None)
    catch_up()
    assert record_titles(value=["County:Basin"]) == ["One"]
    decide(admin_client, record, pin, verdict="withdrawn", text="20418")
    assert record_titles(value=["County:Alder"]) == ["One"]


def test_a_record_can_be_said_to_have_no_value(pin, admin_client):
    decide(admin_client, add_record("One", "PIN 20417"), pin, verdict="no")
    assert (counts(find_records()), Gap.objects.count()) == ({}, 0)


def test_fields_follow_a_records_type_and_the_types_name(site):
    start_content_types(None)
    save_field(Field("Parcel", content_types=("deed",), expected=True), None)
    other = add_records({"Deed": "Deed\nThe grantor conveys parcel 12.", "Other": "About parcel 13."})[1]
    assert record_titles(value=["Parcel:12", "Parcel:13"]) == ["Deed"]
    edit_concept("Deed", label="Conveyance")
    choose_type(other, current_schema().graph.named("Conveyance")[0], None)
    catch_up()
    assert record_titles(value=["Parcel:12", "Parcel:13"]) == ["Deed", "Other"]


def test_a_field_can_look_up_a_facet_and_follows_its_labels(site):
    add_concept("Box culvert")
    save_field(Field("Structure", facet="element"), None)
    add_record("One", "Structure: RCB")
    assert record_titles(value=["Structure:Box culvert"]) == []
    edit_concept("Box culvert", synonyms=["RCB"])
    assert record_titles(value=["Structure:Box culvert"]) == ["One"]


def test_a_register_that_a_field_needs_is_not_deleted(pin):
    with pytest.raises(Refusal, match="fields refer to it"):
        delete_register(Register.objects.get(), None)


def sent(client, path, **values):
    form = html.fromstring(client.get(path).text).forms[-1]
    return dict(form.form_values()) | values


def test_a_field_is_tried_before_it_is_saved_and_nobody_overwrites_another(site, admin_client):
    form = sent(
        admin_client, f"{FIELDS}add/", name="Permit", text="Under <b>K-77 we dig", **{"pattern-0-text": r"K-\d+"}
    )
    page = admin_client.post(f"{FIELDS}add/", form | {"try": ""})
    assert "&lt;b&gt;<mark>K-77</mark>" in page.text
    assert not StoredField.objects.exists()
    assert "cannot be used" in words_of(admin_client.post(f"{FIELDS}add/", form | {"pattern-0-text": "(K"}))
    admin_client.post(f"{FIELDS}add/", form)
    path = f"{FIELDS}{StoredField.objects.get().pk}/"
    first, second = sent(admin_client, path, name="Licence"), sent(admin_client, path, most="3")
    admin_client.post(path, first)
    assert "Someone has changed" in words_of(admin_client.post(path, second))
    assert [(it.name, it.patterns[0].text) for it in current_schema().fields.values()] == [("Licence", r"K-\d+")]


def test_fields_and_groups_are_shared_as_a_file(pin, admin_client):
    import_fields(read_ontology(b"fields: [{name: Start, kind: date}, {name: End, kind: date}]"), None)
    admin_client.post(
        f"{FIELDS}groups/add/", {"name": "Term", "members": "Start: 1\nEnd", "constraints": "Start before End"}
    )
    ontology = current_schema().ontology
    assert str(ontology.groups[0].constraints[0]) == "Start before End"
    import_fields(read_ontology(admin_client.get(f"{FIELDS}fields.yaml").content), None)
    assert current_schema().ontology == ontology
    with pytest.raises(Refusal, match="in the group"):
        delete_field(StoredField.objects.get(name="End"), None)


def test_exported_values_stay_text(site):
    save_field(Field("Owner"), None)
    add_record("One", "Owner: =1+1")
    call_command("export_values", stdout=(out := io.StringIO()))
    assert ",Owner,'=1+1," in out.getvalue()


def test_a_field_is_learned_from_what_people_typed(site, admin_client):
    chance, field = random.Random(0), save_field(Field("Gang"), None)
    crews = {f"Order {at}": f"K{chance.randrange(100, 999)}" for at in range(41)}
    *records, _ = add_records(
        {title: f"It replaces M{chance.randrange(999)}.\nCrew {crew} does the work." for title, crew in crews.items()}
    )
    for record in records:
        admin_client.post(
            f"{record.get_absolute_url()}values/", {"field": field.pk, "verdict": "typed", "typed": crews[str(record)]}
        )
    assert "Too few" not in words_of(admin_client.get(f"{QUEUE}quality/")).split("Recall")[1]
    admin_client.post(f"{QUEUE}train/")
    while background.run_next():
        pass
    assert RecordModel.objects.get().in_use
    assert "Order 40" in record_titles(value=[f"Gang:{crews['Order 40']}"])
    assert "is in use" in words_of(admin_client.get(f"{QUEUE}quality/"))


def test_no_pages_queries_grow_with_its_rows(pin, admin_client):
    def queries():
        for path in (QUEUE, f"{QUEUE}missing/", "/search/?in=records", "/admin/records/record/"):
            admin_client.get(path)
            with CaptureQueriesContext(connection) as made:
                assert admin_client.get(path).status_code == 200
            yield len(made)

    add_records({"Slip": "PIN: 20419", "Fine": "PIN 20417"})
    before = list(queries())
    add_records({f"More {at}": f"PIN: 2041{at}" for at in range(9)})
    assert list(queries()) == before
