import pytest

from core.models import Collection
from manuals.models import Section, SourceFile
from tests.fixtures.library import add_concept, add_manual

HOSTILE = "<img src=x onerror=alert(1)>"


def test_a_section_shows_its_place_its_neighbours_and_its_tags(site, client):
    add_concept("Culvert", "cross drain")
    add_manual(
        "Hydraulics", "# 1 Policy\n## 1.1 Scope\nAll cross drains.\n### 1.1.1 Exceptions\n# 2 Pumps\n## 2.1 Sumps"
    )
    page = client.get(Section.objects.get(number="1.1").get_absolute_url()).text
    for part in ("Previous</small> 1 Policy", "Next</small> 1.1.1 Exceptions", "“cross drains”", "/concepts/culvert/"):
        assert part in page
    assert "Pumps" in page
    assert "Sumps" not in page


def test_text_from_files_and_people_stays_text(site, client, admin_client):
    add_concept(HOSTILE, facet=HOSTILE)
    manual = add_manual(HOSTILE, f"# 1 {HOSTILE}\n## 1.1 {HOSTILE}\n{HOSTILE}", name=HOSTILE)
    urls = ["/", manual.get_absolute_url(), Section.objects.last().get_absolute_url(), f"/search/?q={HOSTILE}"]
    for url in [*urls, f"/search/?concept={HOSTILE}", f"/admin/manuals/manual/{manual.pk}/change/"]:
        page = admin_client.get(url).text
        assert "&lt;img src=x" in page
        assert "<img src=x" not in page


def test_a_draft_has_no_page_and_no_file(site, client):
    manual = add_manual("Hydraulics", "# 1 Policy")
    Collection.objects.update(status=Collection.Status.DRAFT)
    for subject in (manual, Section.objects.get(), SourceFile.objects.get()):
        assert client.get(subject.get_absolute_url()).status_code == 404
    assert "Hydraulics" not in client.get("/").text


@pytest.mark.parametrize("page", ["0", "-1", "x", "99", "9" * 5000, "²"])
def test_any_page_number_leads_to_results(site, client, page):
    add_manual("Hydraulics", "# 1 Policy")
    assert "1 section" in client.get("/search/", {"page": page}, follow=True).text


def test_a_query_past_the_limit_is_refused(site, client):
    for url in ("/search/", "/api/search"):
        response = client.get(url, {"q": "culvert " * 200})
        assert response.status_code == 400
        assert "1,000 characters" in response.text


def test_the_api_answers_as_its_schema_says(site, client):
    from portal.api.search import SearchResults

    add_concept("Box culvert", parents=[add_concept("Culvert")])
    add_manual("Hydraulics", "# 1 Policy\nA box culvert.\n# 2 Pumps")
    answer = client.get("/api/search", {"q": "", "concept": "Culvert", "manual": "Hydraulics"}).json()
    assert SearchResults(**answer).model_dump() == answer
    assert [result["title"] for result in answer["results"]] == ["Policy"]
    assert answer["facets"][0]["values"][0]["children"][0]["label"] == "Box culvert"
    assert "/api/search" in client.get("/api/openapi.json").json()["paths"]
