"""Manuals and records that are only for some."""

import io
import json

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from manuals.models import Manual
from manuals.places import place_name
from records.models import RecordSet
from tagging.methods.evidence import LIKENESS
from tagging.models import Tag
from tests.fixtures.library import add_concept, add_manual, counts, find, section, titles, word_file, work
from tests.fixtures.people import client_of, group, limit_to, person
from tests.fixtures.records import add_record, record_titles


def seen_by(name):
    return titles(user=name and User.objects.get(username=name))


def test_a_limit_holds_at_once_for_every_edition_and_count(either_engine):
    add_concept("Culvert")
    add_manual("Open", "# 1 Ditches\nA culvert.")
    bridges = add_manual("Bridges", "# 1 Piers\nA culvert.")
    person("ann", "Bridge office"), person("bob", "Reader"), person("cy", "Administrator")
    limit_to(bridges)
    assert (seen_by(None), seen_by("bob")) == (["Ditches"], ["Ditches", "Piers"])
    limit_to(bridges, "Bridge office")
    add_manual("Bridges", "# 1 Abutments\nA culvert.", edition="2030")
    assert [seen_by(it) for it in ("bob", "ann", "cy")] == [["Ditches"], *[["Ditches", "Abutments"]] * 2]
    assert counts(find(user=User.objects.get(username="bob"))) == {"Culvert": 1, "Open": 1}

    group("Bridge office").delete()
    assert [seen_by(it) for it in ("ann", "cy")] == [["Ditches"], ["Ditches", "Abutments"]]


def test_a_librarian_limits_a_manual_from_its_upload_on_but_cannot_shut_themselves_out(site, tmp_path):
    ann, ours, theirs = client_of(person("ann", "Librarian", "Ours")), group("Ours").pk, group("Theirs").pk
    with word_file(tmp_path / "a.docx", "# 1 Piers\nDeep.").open("rb") as file:
        ann.post("/admin/manuals/manual/add/", {"uploads": file, "title": "Bridges", "groups": ours})
    work()
    assert "Bridges" in ann.get("/admin/manuals/draft/").text
    assert "Bridges" not in client_of(person("bob", "Librarian")).get("/admin/manuals/draft/").text

    page, form = f"/admin/manuals/manual/{Manual.objects.get().pk}/change/", {"title": "B", "authority": "policy"}
    assert "none of these groups" in ann.post(page, form | {"groups": theirs}).text
    assert "Tick the groups" in ann.post(page, form | {"readers": "groups"}).text
    assert ann.post(page, form | {"readers": "everyone"}).status_code == 302
    assert Manual.objects.get().readership.level == "everyone"


def test_commands_limit_what_they_import_and_see_everything(site, tmp_path):
    group("Bridge office")
    path = word_file(tmp_path / "a.docx", "# 1 Piers\nDeep.")
    with pytest.raises(CommandError, match="no group called “brige”"):
        call_command("import_manual", path, "--group", "brige")
    call_command("import_manual", path, "--title", "Bridges", "--group", "bridge OFFICE")
    call_command("import_manual", word_file(tmp_path / "b.docx", "# 2 Decks\nWide."), "--title", "Bridges")
    call_command("search", "--json", stdout=(out := io.StringIO()))
    assert (titles(), json.loads(out.getvalue())["count"]) == ([], 2)

    (tmp_path / "deeds").mkdir()
    (tmp_path / "deeds" / "a.txt").write_text("A deed.")
    call_command("import_records", tmp_path / "deeds", "--group", "Bridge office")
    assert record_titles() == []


def test_an_upload_never_changes_who_reads_a_collection_or_reaches_a_hidden_one(site):
    limit_to(add_record("Deed", "A deed.", "Deeds").record_set, "Ours")

    def upload(client, **more):
        form = {"uploads": SimpleUploadedFile("a.txt", b"Text."), "collection": "deeds", **more}
        return client.post("/admin/records/recordset/add/", form)

    ann = client_of(person("ann", "Librarian", "Ours"))
    assert "That name is taken" in upload(client_of(person("bob", "Librarian"))).text
    assert "its readers are: Ours" in upload(ann, readers="everyone").text
    assert upload(ann, groups=group("Ours").pk).status_code == 302
    assert RecordSet.objects.get().collection.readership.level == "groups"


def test_what_is_shared_does_not_name_a_limited_section(site, client):
    concept, bridges = add_concept("Culvert"), add_manual("Bridges", "# 1 Zanzibar\nDeep.")
    add_manual("Open", "# 1 Ditches\nA culvert.")
    Tag.objects.update(reasons=[LIKENESS.format("“Zanzibar”")])
    why, place = f"/tags/{section('Ditches').pk}/{concept.slug}/", f"bridges/{section('Zanzibar').item.key_id}"
    assert "Zanzibar" in client.get(why).text
    assert place_name(place) == "Bridges › 1 Zanzibar"
    limit_to(bridges, "Bridge office")
    assert "It is like other texts" in client.get(why).text
    assert place_name(place) == place
