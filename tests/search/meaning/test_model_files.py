"""Fetching the model, and what the commands and the admin say about it."""

import socket

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from search.meaning import embedding, model_files
from tests.fixtures.library import add_manual
from tests.fixtures.meaning import DRAINAGE, FISH, by_meaning, embed
from tests.fixtures.sites import Site


@pytest.fixture
def fetchable(site, model_folder, settings, tmp_path):
    settings.MODEL_FOLDER = tmp_path / "model"
    add_manual("Drainage", DRAINAGE)


def test_one_command_fetches_the_model_and_embeds_the_sections(either_engine, fetchable):
    call_command("fetch_model")
    assert by_meaning(FISH)[0] == "Aquatic Organism Passage"


def test_a_model_that_is_there_is_left_alone_and_embedding_can_be_left_to_the_workers(fetchable, monkeypatch):
    model_files.fetch()
    monkeypatch.delattr(model_files, "fetch")
    call_command("fetch_model", no_wait=True)
    assert embedding.owed().count() == 4


def test_a_folder_that_cannot_be_written_is_named(fetchable, settings):
    settings.MODEL_FOLDER.write_text("a file")
    with pytest.raises(CommandError, match="MILEPOST_MODEL"):
        call_command("fetch_model")


def test_a_hub_that_cannot_be_reached_is_only_a_warning_if_the_model_is_optional(tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        site = Site(tmp_path, HF_ENDPOINT=hub, HF_HUB_CACHE=str(tmp_path / "cache"), MILEPOST_MODEL="", no_proxy="*")
        runs = site.run("fetch_model", "--optional"), site.run("fetch_model")
    assert [run.returncode for run in runs] == [0, 1]
    for run in runs:
        [message] = run.stderr.splitlines()
        assert "search works on words alone" in message


def test_embedding_without_the_model_says_what_to_run(site):
    with pytest.raises(CommandError, match="milepost fetch_model"):
        call_command("embed")


def test_the_admin_says_how_far_search_by_meaning_is_ready(fetchable, admin_client):
    def page():
        return admin_client.get(reverse("admin:search_vector_changelist")).text

    assert "search works on words alone" in page()
    model_files.fetch()
    assert "0 of 4 sections (0%)" in page()
    assert "in the background" in page()
    embed()
    assert "4 of 4 sections (100%)" in page()
    assert "milepost embed" not in page()


def test_the_status_page_needs_its_permission(site, client, django_user_model):
    client.force_login(django_user_model.objects.create_user("clerk", is_staff=True))
    assert client.get(reverse("admin:search_vector_changelist")).status_code == 403
