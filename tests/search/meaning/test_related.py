import pytest
from django.contrib.auth.models import AnonymousUser
from django.template.loader import render_to_string

from manuals.catalogue import catalogue_for
from search.backends.base import SearchUnavailable
from search.meaning import vectors
from search.meaning.related import related_sections
from tests.fixtures.library import add_manual, section
from tests.fixtures.meaning import DRAINAGE, embed

PASSAGE = "A culvert on a salmon stream must let fish swim upstream under the highway."
PERMITS = f"# 1 Fish <Passage>\n{PASSAGE}\n# 2 Noise\nMeasure traffic noise at the nearest homes."


@pytest.fixture
def passage(either_engine, model):
    add_manual("Drainage", f"{DRAINAGE}\n# 3 Fish Ladders\n{PASSAGE}")
    add_manual("Permits", PERMITS)
    embed()
    return section("Aquatic Organism Passage")


def related(to):
    return related_sections(to, catalogue_for(AnonymousUser()).editions)


def test_only_close_sections_of_other_manuals_that_may_be_seen_are_related(passage):
    add_manual("Draft", f"# 1 Secret\n{PASSAGE}", publish=False)
    embed()
    assert related(passage) == [section("Fish <Passage>")]
    assert related(section("Contracts")) == []


def test_a_section_is_listed_once_however_many_editions_have_it(passage):
    add_manual("Permits", PERMITS, edition="2030", keep_earlier=True)
    embed()
    assert [other.item.title for other in related(passage)] == ["Fish <Passage>"]


def test_five_are_shown_in_two_queries_and_without_the_model(passage, settings, tmp_path, django_assert_num_queries):
    add_manual("Streams", "\n".join(f"# {n} Fish Passage {n}\n{PASSAGE}" for n in range(1, 9)))
    embed()
    settings.MODEL_FOLDER = tmp_path / "none"
    editions = catalogue_for(AnonymousUser()).editions
    assert passage.item.text
    assert passage.edition.manual_id
    with django_assert_num_queries(2):
        html = render_to_string("parts/related.html", {"related": related_sections(passage, editions)})
    assert html.count("<li>") == 5


def test_the_section_page_links_to_them(passage, client):
    page = client.get(passage.get_absolute_url()).text
    link = section("Fish <Passage>").get_absolute_url()
    assert f'<a href="{link}">1 Fish &lt;Passage&gt;</a> <small>in Permits</small>' in page


def test_there_are_none_while_search_is_down(passage, monkeypatch):
    def down(*_):
        raise SearchUnavailable

    monkeypatch.setattr(vectors, "nearest", down)
    assert related(passage) == []
