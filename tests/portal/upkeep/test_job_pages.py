import errno
import os
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from core.jobs.uploads import keep_upload
from core.models import Job
from core.storage import files_under
from manuals import importing
from manuals.models import Manual, SourceFile
from portal.upkeep.tidying import tidy
from tests.fixtures.library import work
from tests.fixtures.people import client_of, person


@pytest.fixture
def ann(site):
    return client_of(person("ann", "Librarian", "Expert"))


def upload(client, content=b"# Pipes\n\nSteel."):
    return client.post("/admin/manuals/manual/add/", {"uploads": SimpleUploadedFile("a.md", content)}).url


def test_a_job_that_failed_is_tried_again_with_its_file(ann, monkeypatch):
    def full(*args):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(importing, "make_draft", full)
        page = upload(ann)
        work()
    assert "disk is full" in ann.get("/admin/core/job/").text
    assert client_of(person("bob", "Librarian")).post(page, {"retry": ""}).status_code == 404
    ann.post(page, {"retry": ""})
    assert "under way already" in ann.post(page, {"retry": ""}, follow=True).text
    work()
    assert "Check and publish the draft" in ann.get(page).text


def test_a_job_that_is_cancelled_as_it_runs_stores_nothing(ann, monkeypatch):
    page, read_file = upload(ann), importing.read_file

    def cancel_meanwhile(*args):
        ann.post(page, {"cancel": ""})
        return read_file(*args)

    with monkeypatch.context() as patch:
        patch.setattr(importing, "read_file", cancel_meanwhile)
        work()
    assert "ann cancelled it" in ann.get(page).text
    assert not Manual.objects.exists()
    ann.post(page, {"retry": ""})
    work()
    assert Manual.objects.count() == 1


def test_a_refused_file_is_not_kept_or_tried_again(ann):
    pages = [
        upload(ann, b"\0\0"),
        ann.post("/admin/ontology/ontologyfile/import/", {"file": ContentFile(b"<", "a.owl")}).url,
    ]
    work()
    assert [
        ("Upload the file again" in text, 'name="retry"' in text) for text in (ann.get(it).text for it in pages)
    ] == [(True, False)] * 2
    assert list(files_under("")) == []


def test_what_a_stopped_job_or_a_preview_left_is_cleared_away_after_a_while(ann):
    page, long_ago = upload(ann), timezone.now() - timedelta(days=8)
    ann.post(page, {"cancel": ""})
    old, new = keep_upload(ContentFile(b"x")), keep_upload(ContentFile(b"x"))
    os.utime(default_storage.path(f"{old}/file"), (0, 0))
    SourceFile.objects.update(added=long_ago)
    tidy()
    assert set(files_under("")) == {f"{new}/file", SourceFile.objects.get().original}
    Job.objects.update(changed=long_ago)
    tidy()
    assert list(files_under("")) == [f"{new}/file"]
    assert "no longer kept" in ann.post(page, {"retry": ""}, follow=True).text


def test_jobs_that_no_worker_takes_are_noticed(ann, client):
    upload(ann)
    assert client.get("/health/all/").json() == dict.fromkeys(["database", "search", "workers", "disk"], "ok")
    Job.objects.update(changed=timezone.now() - timedelta(minutes=3))
    assert (client.get("/health/all/").status_code, client.get("/health/").status_code) == (503, 200)
    assert "no worker has taken one" in ann.get("/admin/core/job/").text


def test_a_file_that_is_cut_short_never_gets_its_name(site):
    class Failing(ContentFile):
        def chunks(self):
            yield b"half"
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        default_storage.save("records/1/a", Failing(b""))
    assert list(files_under("")) == []
