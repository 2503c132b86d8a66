import io

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from tests.fixtures.library import add_concept, add_manual, section


def test_the_name_look_pages_and_menu_are_edited_in_the_admin(site, admin_client, client):
    url, logo = admin_client.get("/admin/portal/site/").url, io.BytesIO()
    Image.new("RGB", (900, 300), "white").save(logo, "JPEG")
    form = {
        "name": "State DOT",
        "colour": "#ffee00",
        "home_heading": "Our manuals",
        "help_text": "<p>Call us.</p>",
        "home_text": "<p onclick=x>Welcome.</p>",
        "menu-TOTAL_FORMS": 1,
        "menu-INITIAL_FORMS": 0,
        "menu-0-label": "Intranet",
        "menu-0-address": "javascript:x",
        "menu-0-position": 3,
    }
    refused = admin_client.post(url, form).text
    assert ["Choose a darker one" in refused, "Start with /" in refused] == [True, True]
    valid = {"colour": "#1a3e72", "menu-0-address": "/in/", "new_logo": SimpleUploadedFile("a.jpg", logo.getvalue())}
    admin_client.post(url, form | valid)
    home = client.get("/").text
    for part in (
        "State DOT</title>",
        "<h1>Our manuals",
        "<p>Welcome.</p>",
        '<a href="/in/">Intranet',
        "/colours.css?v=",
    ):
        assert part in home
    assert "#1a3e72" in client.get("/colours.css").text
    assert Image.open(io.BytesIO(client.get("/logo.png").content)).size == (360, 120)
    assert "Call us." in client.get("/help/").text


def test_a_concept_has_a_page_and_a_place_in_the_glossary(site, client):
    structure, scour = add_concept("Structure"), add_concept("Scour")
    culvert = add_concept(
        "Culvert", "Drain pipe", parents=[structure], definition="A pipe under a road.", related=[scour.iri]
    )
    add_concept("Box culvert", parents=[culvert])
    add_manual("Hydraulics", "# 1 Boxes\nA box culvert.")
    add_manual("Roadside", "# 1 Mowing\nMow at each culvert, then the next culvert.")
    page = client.get("/concepts/culvert/").text
    expected = [
        "A pipe under a road.",
        "Drain pipe",
        "Structure",
        "Box culvert",
        "Scour",
        "Hydraulics",
        "1 Boxes",
        "Roadside",
    ]
    places = [page.index(part) for part in expected]
    assert places == sorted(places)
    assert '<dt>Drain pipe</dt><dd>See <a href="/concepts/culvert/">' in client.get("/glossary/?letter=d").text
    assert client.get(section("Mowing").get_absolute_url()).text.count("A pipe under a road.") == 1


def test_a_section_page_costs_the_same_in_a_long_manual(site, client):
    def cost(title, sections):
        add_manual(title, "\n".join(f"# {n} {title} {n}\nSee Section {n + 1} on the culvert." for n in range(sections)))
        url = section(f"{title} {sections // 2}").get_absolute_url()
        client.get(url)
        with CaptureQueriesContext(connection) as queries:
            return client.get(url).text.count("<li>"), len(queries)

    add_concept("Culvert")
    add_manual("Another", "# 1 In which related sections are looked for")
    assert cost("Short", 100) == cost("Long", 1000)
