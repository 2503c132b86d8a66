"""The contract, on two nodes of SolrCloud, and a site that loses them."""

import pytest
import requests
from haystack import connections

from tests.fixtures.cloud import solr_cloud
from tests.fixtures.library import use_engine
from tests.fixtures.long_manuals import long_manual, send_manual
from tests.fixtures.services import agency_site
from tests.fixtures.sites import eventually
from tests.search.test_contract import *  # noqa: F403
from tests.search.test_queries import test_meaning_finds_other_words_and_obeys_filters  # noqa: F401


@pytest.fixture(scope="module")
def cloud(tmp_path_factory):
    with solr_cloud(tmp_path_factory.mktemp("cloud")) as cloud:
        cloud.shared = cloud.new_collection("contract")
        yield cloud


@pytest.fixture(params=["cloud"])
def either_engine(site, cloud):
    use_engine(ENGINE="search.backends.solr.SolrEngine", URL=cloud.shared)
    connections["default"].get_backend().clear()


def test_search_outlives_one_node_and_the_site_outlives_both(cloud, tmp_path):
    with agency_site(tmp_path, cloud.new_collection("site")) as site, site.serving(), site.celery_worker():
        program = site.program()
        send_manual(site, program, "First", long_manual("first", 50))
        eventually(lambda: site.search(q="culvert").get("count") == 50)

        cloud.nodes[0].kill()
        assert [site.search(q=f"culvert {at}")["results"][0]["title"] for at in range(20, 40)] == [
            f"Matter {at}" for at in range(20, 40)
        ]
        send_manual(site, program, "Second", long_manual("second", 50))
        eventually(lambda: site.search(q="culvert")["count"] == 100)
        site.settle()

        cloud.nodes[1].kill()
        job = send_manual(site, program, "Third", long_manual("third", 50)).json()
        eventually(lambda: site.sql("SELECT 1 FROM core_job WHERE kind = 'pipeline' AND state = 'failed'"))
        statuses = {
            it: requests.get(site.url + it).status_code for it in ("/search/?q=a", "/manuals/third/", "/health/")
        }
        assert statuses == {"/search/?q=a": 503, "/manuals/third/": 200, "/health/": 200}
        assert requests.get(f"{site.url}/health/all/").json()["search"] == "failing"

        for node in cloud.nodes:
            node.start()
        eventually(lambda: program.get(f"{site.url}/api/jobs/{job['id']}").json()["state"] == "done")
        eventually(cloud.is_whole)
        assert [site.search(q="culvert")["count"] for _ in range(10)] == [150] * 10
        assert site.json("verify") == {"drift": []}
