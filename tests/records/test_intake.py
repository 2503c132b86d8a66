import io
import json
import os
import zipfile
from email.message import EmailMessage

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from core.errors import Refusal
from core.models import Item
from portal import background
from records import intake
from records.models import Record, RecordSet
from records.reading import worker
from records.reading.files import read_record
from records.storing import delete_record_set
from tests.fixtures.library import word_file
from tests.fixtures.records import record_titles


@pytest.fixture
def folder(site, tmp_path):
    (folder := tmp_path / "Deeds" / "old").mkdir(parents=True)
    (folder / "a.txt").write_bytes("Deed of\xa0café\r\nPIN 1".encode("cp1252"))
    (folder.parent / "b.txt").write_text("Second deed\nPIN 2")
    return folder.parent


def take_in(folder, *options):
    call_command("import_records", folder, "--json", *options, stdout=(out := io.StringIO()))
    return {name: it for name, it in json.loads(out.getvalue()).items() if it and name != "summary"}


def test_bad_files_and_copies_are_listed_and_the_others_are_read(folder):
    word_file(folder / "c.docx", "# Easement\nA strip of land.")
    (folder / "copy.txt").write_text("Second deed\nPIN 2")
    (folder / "reflowed.txt").write_text("Second deed PIN 2")
    (folder / "damaged.pdf").write_bytes(b"%PDF-1.7 nothing")
    (folder / "empty.txt").touch()
    (folder / "mail.msg").write_bytes(b"x")
    (folder / "~$c.docx").write_bytes(b"x")
    result = take_in(folder)
    assert (result["added"], result["duplicates"], result["unreadable"]) == (4, 1, 3)
    assert result["left_out"]["copy.txt"] == "The same file as b.txt."
    assert ".eml" in result["left_out"]["mail.msg"]
    assert record_titles("café") == ["Deed of café"]
    assert record_titles("strip") == ["Easement"]
    assert Record.objects.get(name="reflowed.txt").wording == Record.objects.get(name="b.txt").wording


def test_a_second_run_reads_only_what_changed_and_keys_last(folder):
    take_in(folder)
    before = Record.objects.get(name="b.txt")
    (folder / "b.txt").write_text("Corrected deed")
    assert take_in(folder) == {"changed": 1, "unchanged": 1}
    assert Record.objects.get(name="b.txt").item.key_id == before.item.key_id
    assert not default_storage.exists(before.original)
    assert record_titles("corrected") == ["Corrected deed"]
    key = before.item.key_id
    delete_record_set(RecordSet.objects.get(), None)
    assert not Item.objects.exists()
    take_in(folder)
    assert Record.objects.get(name="b.txt").item.key_id == key


def test_a_long_intake_goes_on_in_slices(folder, monkeypatch):
    for at in range(70):
        (folder / f"more {at}.txt").write_text(f"Note {at}")
    monkeypatch.setattr(intake, "SLICE", 0)
    assert take_in(folder) == {"added": 72}


def test_another_folder_of_the_same_name_does_not_replace_records(folder, tmp_path):
    take_in(folder)
    (other := tmp_path / "elsewhere" / "Deeds").mkdir(parents=True)
    (other / "b.txt").write_text("Another deed")
    with pytest.raises(CommandError, match="--collection"):
        take_in(other)
    assert take_in(other, "--collection", "More deeds") == {"added": 1}


def test_a_file_that_hangs_its_reader_costs_only_itself(tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "stuck.txt")
    (tmp_path / "fine.txt").write_text("Fine")
    reader = worker.Worker()
    with monkeypatch.context() as patched:
        patched.setattr(worker, "MOST_SECONDS", 0.5)
        with pytest.raises(Refusal, match="took more than"):
            reader.read(tmp_path / "stuck.txt")
    assert reader.read(tmp_path / "fine.txt")[0].text == "Fine"
    reader.close()


def test_an_email_has_its_headers_and_attachments(tmp_path):
    message = EmailMessage()
    message["From"], message["Subject"] = "desk@example.org", "Déviation"
    message.set_content("<p>See the <b>deed</b>.</p>", subtype="html")
    message.add_attachment(
        word_file(tmp_path / "d.docx", "A strip of land.").read_bytes(),
        "application",
        "octet-stream",
        filename="d.docx",
    )
    message.add_attachment(b"x", "application", "octet-stream", filename="plan.dwg")
    (tmp_path / "m.eml").write_bytes(message.as_bytes())
    read = read_record(tmp_path / "m.eml")
    assert read.title == "Déviation"
    assert read.text.startswith(
        "From: desk@example.org\nSubject: Déviation\n\nSee the deed.\n\nAttachment: d.docx\nA strip"
    )
    assert read.warnings == ["plan.dwg was not read. This type of file cannot be read."]


def test_a_transcript_loses_its_times(tmp_path):
    (tmp_path / "t.srt").write_bytes(
        b"1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>Good</i>\r\nevening\r\n\r\n"
        b"2\r\n00:00:02,000 --> 00:00:03,000\r\n12\r\n"
    )
    assert read_record(tmp_path / "t.srt").text == "Good evening\n12"


def test_an_upload_keeps_a_zips_folders_and_the_originals(site, admin_client):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("../Deeds/a.html", "<h1>Deed</h1><p>Land<script>alert(1)</script></p>")
        archive.writestr("plan.dwg", "x")
    files = [SimpleUploadedFile("all.zip", packed.getvalue()), SimpleUploadedFile("b.txt", b"<b>Minutes")]
    admin_client.post("/admin/records/recordset/add/", {"uploads": files, "collection": "Uploads"})
    while background.run_next():
        pass
    page, plain = Record.objects.get(name="../Deeds/a.html"), Record.objects.get(name="b.txt")
    assert "alert(1)" not in admin_client.get(page.get_absolute_url()).text
    assert "<b>Minutes" not in admin_client.get(plain.get_absolute_url()).text
    assert admin_client.get(f"{page.get_absolute_url()}file/")["Content-Disposition"].startswith("attachment")
    assert "plan.dwg" in admin_client.get(f"/admin/records/recordset/{page.record_set_id}/change/").text
    assert default_storage.listdir("uploads") == ([], [])
    admin_client.post(
        "/admin/records/record/", {"action": "delete_selected", "_selected_action": plain.pk, "post": "yes"}
    )
    assert [it.name for it in Record.objects.all()] == [page.name]
