import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from portal.pipeline import catch_up
from records.extraction.fields import Field
from records.registers import import_register, prepare_import
from records.values.editing import save_field
from tests.fixtures.library import add_concept, add_manual, section, titles, word_file, work
from tests.fixtures.people import bearer, client_of, limit_to, person


def program(*roles):
    return client_of(None, headers=bearer(person(" ".join(roles), *roles)), enforce_csrf_checks=True)


@pytest.fixture
def librarian(site):
    add_concept("Box culvert", "box", parents=[add_concept("Culvert", definition="A conduit.")])
    add_manual("Drainage", "# 1 Crossings\nOld text.", edition="2020")
    add_manual("Drainage", "# 1 Crossings\nA culvert.\n## 1.1 Boxes\nA box culvert <b>.", edition="2024")
    return program("Librarian")


def test_a_program_walks_from_the_manuals_to_a_sections_text_and_concepts(librarian, client):
    (manual,) = client.get("/api/manuals").json()["results"]
    assert [(it["name"], it["in_force"]) for it in manual["editions"]] == [("2024", True), ("2020", False)]
    top, below = client.get(f"/api/manuals/{manual['slug']}").json()["sections"]
    found = client.get(f"/api/sections/{below['key']}").json()
    assert (found["number"], found["place"], found["html"]) == ("1.1", [top["key"]], "<p>A box culvert &lt;b&gt;.</p>")
    assert client.get(f"/api/sections/{top['key']}?edition={manual['editions'][1]['id']}").json()["text"] == "Old text."

    tag = client.get(f"/api/sections/{below['key']}/tags").json()["tags"][0]
    assert (tag["label"], tag["level"], tag["method"]) == ("Box culvert", "about", "phrase")
    assert client.get(f"/api/concepts/{tag['slug']}").json()["broader"] == ["culvert"]
    listed = client.get("/api/concepts?q=culv&page_size=1").json()
    assert (listed["count"], listed["results"][0]["definition"]) == (2, "A conduit.")


def test_a_decision_needs_a_token_with_the_permission_and_reaches_search(librarian, admin_client):
    path, body = f"/api/sections/{section('Boxes').item.key_id}/tags", {"concept": "box", "verdict": "no"}
    others = [it.post(path, body, "application/json").status_code for it in (admin_client, program("Expert"))]
    assert others == [401, 403]
    assert "no concept called" in librarian.post(path, body | {"concept": "x"}, "application/json").json()["detail"]
    tag = librarian.post(path, body, "application/json").json()["tags"][-1]
    assert (tag["label"], tag["level"], tag["method"]) == ("Box culvert", "rejected", "person")
    catch_up()
    assert titles(concepts=["Box culvert"]) == []
    assert "Box culvert" not in program("Reader").get(path).text


def test_tags_are_suggested_for_a_text(librarian):
    body = {"title": "Culverts", "text": "Clean the culvert. One is a box."}
    first, second = program("Reader").post("/api/suggest", body, "application/json").json()["tags"]
    assert (first["label"], first["level"], second["level"]) == ("Culvert", "about", "mentions")
    assert second["passages"] == [{"field": "text", "start": 28, "text": "box"}]
    assert librarian.post("/api/suggest", {"text": "a" * 500_001}, "application/json").status_code == 422


def test_a_manual_is_uploaded_and_its_job_followed(librarian, tmp_path):
    def upload(**form):
        with word_file(tmp_path / "a.docx", "# 1 Pumps\nText.").open("rb") as file:
            job = librarian.post("/api/manuals", {"files": file, **form}).json()
        assert job["state"] == "queued"
        work()
        assert program(str(job["id"])).get(f"/api/jobs/{job['id']}").status_code == 404
        return librarian.get(f"/api/jobs/{job['id']}").json()

    assert upload(title="Drafted")["state"] == "done"
    assert titles("pumps") == []
    assert upload(title="Stations", publish=True)["manual"] == "stations"
    assert titles("pumps") == ["Pumps"]
    limit_to(add_manual("Hidden", "# 1 Piers\nDeep."), "Others")
    assert "may not change" in upload(title="Hidden", publish=True, readers="everyone")["error"]
    assert titles("piers") == []
    assert "cannot be read" in librarian.post("/api/manuals", {"files": SimpleUploadedFile("a.exe", b"x")}).text


def test_records_are_uploaded_and_come_back_with_their_values(librarian, client):
    import_register(prepare_import(b"PIN,County\n20417,Alder\n20999,Basin\n", "p.csv", "Projects"), None)
    save_field(Field("PIN", register="Projects", column="PIN"), None)
    librarian.post("/api/records", {"files": SimpleUploadedFile("deed.txt", b"Deed, PIN 20417."), "collection": "D"})
    work()
    (listed,) = librarian.get("/api/records?collection=d").json()["results"]
    (value,) = librarian.get(f"/api/records/{listed['key']}").json()["values"]
    assert (value["field"], value["value"], value["looked_up"]) == ("PIN", "20417", {"County": "Alder"})
    assert client.get("/api/records").json()["count"] == 0
    assert client.get(f"/api/records/{listed['key']}").status_code == 404
