import pytest
from django.contrib.auth.models import Permission, User
from django.utils import timezone

from core.jobs import runner
from core.models import HistoryEntry, Job
from manuals.models import Section
from search.models.usage import BestAnswer, SearchCount, SearchTest
from search.usage.best_answers import save_best_answer
from search.usage.test_searches import save_test_search
from tests.fixtures.library import add_manual, section

ADD = "/admin/search/bestanswer/add/"


@pytest.fixture
def keys(site):
    add_manual("Drainage", "# 1 Pipes\nSteel.\n# 2 Ditches\nGrass.\n# 3 Ponds\nDeep.")
    return [section(title).item.key_id for title in ("Pipes", "Ditches", "Ponds")]


def listed(response, name):
    return [option.key for option in response.context[name]]


def test_sections_are_chosen_from_results_another_search_and_an_address(keys, admin_client):
    pipes, ditches, ponds = keys
    assert listed(admin_client.get(ADD, {"query": "steel"}), "offered") == [pipes]
    page = admin_client.post(ADD, {"query": "steel", "sections": [pipes], "find": "grass"})
    assert (listed(page, "chosen"), listed(page, "offered")) == ([pipes], [ditches])
    address = f"https://manuals.example/sections/{ponds}/?q=deep"
    page = admin_client.post(ADD, {"query": "steel", "sections": keys[:2], "addresses": address, "first": ditches})
    assert listed(page, "chosen") == [ditches, pipes, ponds]
    assert not page.context["form"]["addresses"].value()
    assert not BestAnswer.objects.exists()

    admin_client.post(ADD, {"query": "steel", "sections": listed(page, "chosen"), "save": "Save"})
    answer = BestAnswer.objects.get()
    assert answer.section_keys == [ditches, pipes, ponds]
    assert "2 Ditches (Drainage)" in admin_client.get("/admin/search/bestanswer/").text
    assert admin_client.get(ADD, {"query": "Steels"}).url == f"/admin/search/bestanswer/{answer.pk}/change/"
    admin_client.post(f"/admin/search/bestanswer/{answer.pk}/delete/", {"post": "yes"})
    assert HistoryEntry.objects.last().summary == "Deleted the best answer for “steel”"


def test_a_wrong_address_or_a_drafts_is_named_and_the_ticks_are_kept(keys, admin_client):
    add_manual("Secret", "# 1 Tolls\nHigh.", publish=False)
    draft = Section.objects.get(item__title="Tolls").item.key_id
    for address in ("3-2.1", f"/sections/{draft}/"):
        form = {"query": "steel", "sections": [keys[0], draft, "\0"], "addresses": address, "save": "Save"}
        page = admin_client.post(ADD, form)
        assert f"“{address}” is not the address of a section" in page.text
        assert listed(page, "chosen") == keys[:1]
        assert "Tolls" not in page.text
    assert "at least one section" in admin_client.post(ADD, {"query": "steel", "save": "Save"}).text
    assert not BestAnswer.objects.exists()


def test_the_report_links_each_search_to_its_remedies(site, admin_client):
    SearchCount.objects.create(day=timezone.localdate(), query="<b>r&d", searches=1, empty=1)
    page = admin_client.get("/admin/search/searchcount/", {"list": "empty", "days": "never"}).text
    assert "&lt;b&gt;r&amp;d" in page
    for link in ("synonymrule/add/?terms", "bestanswer/add/?query", "searchtest/add/?query"):
        assert f'href="/admin/search/{link}=%3Cb%3Er%26d"' in page


@pytest.fixture
def staff(keys, client):
    save_best_answer(BestAnswer(pk=1), "steel", keys, None)
    save_test_search(SearchTest(pk=1), "grass", keys, None)
    user = User.objects.create_user("clerk", is_staff=True)
    client.force_login(user)
    return lambda codename: user.user_permissions.add(Permission.objects.get(codename=codename))


@pytest.mark.parametrize("model", ["bestanswer", "searchtest"])
def test_each_page_needs_its_permission(staff, client, keys, model):
    base, form = f"/admin/search/{model}/", {"query": "pond", "sections": keys, "save": "Save"}
    for page in (base, f"{base}1/change/", f"{base}1/history/"):
        assert client.get(page).status_code == 403
    staff(f"view_{model}")
    for page in (base, f"{base}1/change/", f"{base}1/history/"):
        assert client.get(page).status_code == 200
    for page, action in (("1/change/", "change"), ("1/delete/", "delete"), ("add/", "add")):
        assert client.post(base + page, form).status_code == 403
        staff(f"{action}_{model}")
        assert client.post(base + page, form).status_code == 302


def test_the_report_and_the_causes_of_scores_need_their_permissions(staff, client):
    runner.run(Job.objects.get(kind="score_tests").pk)
    assert client.get("/admin/search/searchcount/").status_code == 403
    staff("view_searchcount")
    assert client.get("/admin/search/searchcount/").status_code == 200
    staff("view_searchtest")
    cause = HistoryEntry.objects.last().summary
    assert cause not in client.get("/admin/search/searchtest/").text
    staff("oversee")
    assert cause in client.get("/admin/search/searchtest/").text
