"""The installed command, from an empty data folder. CI runs this on the built wheel too."""

import re

import requests

from tests.fixtures.library import word_file


def test_the_samples_are_served_safely(empty_site):
    assert empty_site.run("load_samples", "--if-empty").returncode == 0
    assert empty_site.run("load_samples", "--if-empty").stdout == ""
    with empty_site.serving() as site:
        assert site.url.startswith("http://127.0.0.1:")
        assert site.search(q="culvert", concept="Box culvert") == site.json(
            "search", "culvert", "--concept", "Box culvert"
        )
        assert site.search(q="culvert")["count"] > 30
        page = requests.get(f"{site.url}/search/?q=culvert").text
        for asset in re.findall(r'"(/static/[^"]+)"', page):
            assert requests.get(site.url + asset).ok, asset
        assert "URLconf" not in requests.get(f"{site.url}/nowhere/").text
        assert requests.get(site.url, headers={"Host": "other.example"}).status_code == 400
        assert "Sign out" in site.signed_in().get(f"{site.url}/admin/").text
        second = site.run("serve", "--port", site.url.rpartition(":")[2])
        assert "Cannot listen" in second.stderr
    with empty_site.serving() as site:
        assert "password" not in site.printed


def test_a_command_and_the_server_work_side_by_side(empty_site, tmp_path):
    (tmp_path / "terms.csv").write_text("facet,term,synonyms\nElement,Culvert,cross drain\n")
    with empty_site.serving() as site:
        site.json("import_manual", word_file(tmp_path / "a.docx", "# 1 Policy\nA cross drain."))
        (concept,) = site.json("import_ontology", tmp_path / "terms.csv")["concepts"]
        assert (concept["label"], concept["synonyms"], concept["broader"]) == ("Culvert", ["cross drain"], [])
        assert site.search(concept="Culvert")["count"] == 1
        librarian = site.signed_in()
        site.publish(librarian, site.upload(librarian, word_file(tmp_path / "b.docx", "# 1 Pumps\nA culvert.")))
        assert site.search(concept="Culvert")["count"] == 2
