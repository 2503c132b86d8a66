"""The agency deployment, on real PostgreSQL, Redis, Celery and Solr."""

import json
import os
import shutil
import subprocess

import pytest
import requests
from django.conf import settings

from tests.fixtures.services import agency_site


@pytest.fixture
def site(tmp_path):
    with agency_site(tmp_path) as site:
        yield site


def test_an_upload_goes_through_a_celery_worker_to_solr(site, tmp_path):
    site.json("import_ontology", settings.ASSETS / "samples" / "ontology.owl")
    with site.serving():
        librarian = site.signed_in()
        job = site.upload(librarian, settings.ASSETS / "samples" / "manuals" / "sample-project-delivery-manual.pdf")
        assert "Waiting for a worker" in job.text
        assert site.search()["count"] == 0
        with site.celery_worker():
            site.publish(librarian, job)
        found = site.search(q="culvert", concept="Environmental review")
        assert found["results"][0]["manual"] == "Sample Project Delivery Manual"
        in_solr = requests.get(f"{site.environment['SOLR_URL']}/select", {"q": "*:*"}).json()["response"]["numFound"]
        assert in_solr == site.search()["count"] > found["count"]
    assert not list((tmp_path / "home").glob("index*")) + list((tmp_path / "home").glob("*.sqlite3"))


def test_the_compose_file_is_valid_and_publishes_only_the_web_port():
    if not shutil.which("docker-compose"):
        pytest.skip('docker-compose is not on PATH: scripts/services install && eval "$(scripts/services env)"')
    command = ["docker-compose", "config", "--format", "json"]
    output = subprocess.check_output(command, cwd=settings.ASSETS, env=os.environ | {"POSTGRES_PASSWORD": "x"})
    services = json.loads(output)["services"]
    assert services.keys() == {"web", "worker", "postgres", "redis", "solr"}
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert all(service["healthcheck"]["test"] and service["volumes"] for service in services.values())
    assert {"DATABASE_URL", "REDIS_URL", "SOLR_URL"} <= services["worker"]["environment"].keys()
