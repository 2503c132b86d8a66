import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from ontology.exporting import FORMATS
from ontology.models import Change, Concept, Facet
from portal import background
from tests.fixtures.library import add_concept, term_of
from tests.ontology.test_reasoning import CULVERTS, PREFIXES, needs_java

PAGE = "/admin/ontology/ontologyfile/"


@pytest.fixture
def post(site, admin_client):
    """Gives the page that it leads to, once the work is done."""

    def post(url, **data):
        response = admin_client.post(url, data)
        while background.run_next():
            pass
        return admin_client.get(response.url).text

    return post


@pytest.fixture
def upload(post):
    return lambda text: post(PAGE + "import/", file=SimpleUploadedFile("terms.dat", text.encode()))


def proposal(action):
    return reverse(f"admin:ontology_change_{action}", args=[Change.objects.get(state=Change.State.PROPOSED).pk])


def test_an_import_shows_its_changes_and_what_it_skips_before_it_changes_anything(upload, post, admin_client, settings):
    add_concept("Culvert")
    progress = upload("facet,term,synonyms,owner\nElement,Culvert,cross drain,\nChannel,Ditch,,Roads\n")
    assert "1 concept added, 1 updated" in progress
    assert proposal("change") in progress
    preview = admin_client.get(proposal("change")).text
    assert all(text in preview for text in ("cross drain", "Ditch", "Columns that were not read: “owner”"))
    assert (Concept.objects.count(), Facet.objects.count(), term_of("Culvert").synonyms) == (1, 1, [])
    assert not list(settings.MEDIA_ROOT.glob("uploads/*"))
    post(proposal("approve"))
    assert (term_of("Ditch").facet, term_of("Culvert").synonyms) == ("Channel", ["cross drain"])


def test_a_declined_import_does_not_count_as_the_files_last_version(upload, post):
    add_concept("Culvert")
    upload("term\nCulvert\nDitch\n")
    post(proposal("decline"))
    assert "1 concept added" in upload("term\nCulvert\nDitch\n")


def test_a_file_that_cannot_be_read_says_why(upload):
    assert "terms.dat is a PDF" in upload("%PDF-1.7")
    assert not Change.objects.exists()


@pytest.mark.parametrize("form", FORMATS)
def test_a_download_has_nothing_new_when_it_is_uploaded(post, admin_client, form):
    add_concept("Culvert", "cross drain")
    download = admin_client.post(PAGE + "export/", {"format": form})
    assert download["Content-Disposition"].endswith(f'{FORMATS[form].suffix}"')
    assert "has nothing new" in post(PAGE + "import/", file=SimpleUploadedFile("copy", download.content))


@needs_java
def test_inferred_parents_wait_for_approval(upload, post):
    upload(PREFIXES + CULVERTS)
    post(proposal("approve"))
    assert "The ontology is consistent" in post(PAGE + "check/")
    assert term_of("Box Culvert").iri not in term_of("Cattle Pass").broader
    post(proposal("approve"))
    assert term_of("Box Culvert").iri in term_of("Cattle Pass").broader


def test_without_java_the_page_says_so(site, admin_client, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "The check needs Java" in admin_client.get(PAGE).text


@pytest.mark.parametrize(("permissions", "status"), [([], 403), (["view_concept"], 200)])
def test_who_may_view_concepts_may_export_them_and_no_more(site, client, django_user_model, permissions, status):
    user = django_user_model.objects.create_user("viewer", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    client.force_login(user)
    assert client.get(PAGE).status_code == client.post(PAGE + "export/", {"format": "skos"}).status_code == status
    assert {client.post(PAGE + action).status_code for action in ("import/", "check/", "1/leave-out/")} == {403}
