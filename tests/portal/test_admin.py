import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile

from core.jobs.queue import pipeline_job
from manuals.models import Manual, Section
from ontology.changes import approve
from ontology.models import Change, Concept
from tests.fixtures.library import add_concept, add_manual, find, titles, word_file, work


@pytest.fixture
def changes(site):
    """The address of every page that changes something."""
    concept, manual = add_concept("Culvert"), add_manual("Hydraulics", "# 1 Policy\nA culvert.\n# 2 Pumps")
    subjects = [("ontology/concept", concept.pk), ("ontology/facet", concept.facet_id), ("manuals/manual", manual.pk)]
    return [
        *(f"/admin/{model}/{end}/" for model, pk in subjects for end in ("add", f"{pk}/change", f"{pk}/delete")),
        "/admin/ontology/ontologyfile/import/",
        f"/admin/manuals/manual/{manual.pk}/add-files/",
        f"/admin/manuals/section/{Section.objects.first().pk}/delete/",
    ]


def test_every_change_needs_a_sign_in(changes, client):
    for url in changes:
        assert client.post(url, {"post": "yes"}).url.startswith("/admin/login/")


def test_every_change_needs_a_permission(changes, client, django_user_model):
    viewer = django_user_model.objects.create_user("viewer", is_staff=True)
    viewer.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    client.force_login(viewer)
    for url in changes:
        assert client.post(url, {"post": "yes"}).status_code == 403, url
        assert client.get(url).status_code == (200 if url.endswith("/change/") else 403), url


def test_every_admin_page_opens(changes, admin_client):
    lists = [url.removesuffix("add/") for url in changes if url.endswith("/add/")]
    histories = [url.replace("/change/", "/history/") for url in changes if url.endswith("/change/")]
    activity = ["/admin/core/job/", f"/admin/core/job/{pipeline_job().pk}/", "/admin/core/historyentry/"]
    for url in changes + lists + histories + activity:
        assert admin_client.get(url, follow=True).status_code == 200, url


def test_the_details_of_a_manual_can_be_edited(changes, admin_client):
    details = {
        "title": "Drainage",
        "short_names": "HM, M 23-03",
        "publisher": "The agency",
        "authority": "policy",
        "year": 2019,
    }
    admin_client.post(f"/admin/manuals/manual/{Manual.objects.get().pk}/change/", details)
    edition = find(manuals=["m 23-03"]).hits[0].edition
    assert (edition.manual.title, edition.manual.publisher, edition.year) == ("Drainage", "The agency", 2019)
    assert admin_client.get("/manuals/hydraulics/").status_code == 200


def test_chapters_and_manuals_can_be_added_and_deleted(changes, admin_client, tmp_path):
    manual = Manual.objects.get()
    with word_file(tmp_path / "three.docx", "# 3 Ditches\nText.").open("rb") as file:
        admin_client.post(f"/admin/manuals/manual/{manual.pk}/add-files/", {"uploads": file})
    work()
    admin_client.post(f"/admin/manuals/draft/{manual.editions.get(partial=True).pk}/changes/")
    admin_client.post(changes[-1])
    work()
    assert titles() == ["Pumps", "Ditches"]
    admin_client.post(
        "/admin/manuals/manual/", {"action": "delete_selected", "_selected_action": manual.pk, "post": "yes"}
    )
    work()
    assert (titles(), Section.objects.count(), list((tmp_path / "files" / "sources").iterdir())) == ([], 0, [])


def test_a_failed_upload_shows_its_cause(site, admin_client):
    response = admin_client.post("/admin/manuals/manual/add/", {"uploads": SimpleUploadedFile("a.pdf", b"Just text.")})
    work()
    assert "not a PDF" in admin_client.get(response.url).text
    assert not Manual.objects.exists()


def test_an_ontology_can_be_uploaded(changes, admin_client, admin_user):
    table = SimpleUploadedFile("terms.csv", b"term;synonyms\nPump station;pump\n")
    response = admin_client.post("/admin/ontology/ontologyfile/import/", {"file": table})
    work()
    assert "See the changes and apply them" in admin_client.get(response.url).text
    approve(Change.objects.get(state=Change.State.PROPOSED), admin_user)
    work()
    assert titles(concepts=["Pump station"]) == ["Pumps"]


def test_adding_a_manual_never_changes_another(site, admin_client, tmp_path):
    for text in ("# 1 Policy\nOne.", "# 1 Policy\nTwo."):
        with word_file(tmp_path / "manual.docx", text).open("rb") as file:
            admin_client.post("/admin/manuals/manual/add/", {"uploads": file})
        work()
    assert sorted(Section.objects.values_list("item__text", flat=True)) == ["One.", "Two."]


def test_a_facet_is_deleted_with_its_concepts(changes, admin_client):
    admin_client.post(f"/admin/ontology/facet/{Concept.objects.get().facet_id}/delete/", {"post": "yes"})
    work()
    assert ([facet.name for facet in find().facets], Concept.objects.count()) == (["Manual", "Chapter"], 0)
