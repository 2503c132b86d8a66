"""Running sites whose workers are killed, whose Redis stops, whose disk fills, and in which people write at once."""

import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
import requests

from tests.fixtures.long_manuals import long_manual, send_manual
from tests.fixtures.services import agency_site
from tests.fixtures.sites import Site, eventually

SECTIONS = 4000  # enough to be shared between workers
QUICK = {"MILEPOST_LEASE_SECONDS": "6"}


@contextmanager
def in_use(site):
    """With one short edition of a manual."""
    with site.serving():
        site.api, site.admin = site.program(), site.signed_in()
        send_manual(site, site.api, "Drainage", long_manual("old", 10), edition="2020").raise_for_status()
        yield site


@pytest.fixture(scope="module", params=["embedded", "agency"])
def running(request, tmp_path_factory):
    """The tests below follow each other on it."""
    folder = tmp_path_factory.mktemp(request.param)
    with ExitStack() as stack:
        site = (
            Site(folder, **QUICK) if request.param == "embedded" else stack.enter_context(agency_site(folder, **QUICK))
        )
        stack.enter_context(in_use(site))
        for _ in range(2 * (request.param == "agency")):
            stack.enter_context(site.celery_worker())
        site.settle()
        yield site


def kill_worker(site, condition):
    """Of the job that meets the condition. It is stopped first, so that the job is sure to be under way."""

    def caught():
        running = f"SELECT worker FROM core_job WHERE state = 'running' AND {condition}"
        for (worker,) in site.sql(running):
            os.kill(process := int(worker.split()[-1]), signal.SIGSTOP)
            is_still = (worker,) in site.sql(running)
            os.kill(process, signal.SIGKILL if is_still else signal.SIGCONT)
            return is_still
        return False

    eventually(caught, 0.01)


def add_concept(site, label):
    page = site.submit(site.admin, f"/admin/ontology/concept/add/?label={label}", save="")
    assert "being retagged" in page.text


def owing(stage):
    return f"kind = 'pipeline' AND EXISTS (SELECT 1 FROM core_pending WHERE stage = '{stage}')"


def assert_whole(site):
    site.settle()
    assert site.json("verify") == {"drift": []}
    assert not site.sql("SELECT title, error FROM core_job WHERE state != 'done'")


def test_an_import_outlives_its_worker_and_the_old_edition_stays_live(running):
    send_manual(running, running.api, "Drainage", long_manual("new", SECTIONS), edition="2030")
    kill_worker(running, "kind = 'import_manual' AND step LIKE 'Reading%'")
    assert running.search(q="old")["count"] == 10
    kill_worker(running, "kind = 'import_manual' AND attempt > 2 AND lost_attempts = 1")  # as it stores the sections
    assert running.search(q="old")["count"] == 10
    running.settle()
    assert [running.search(q=it, exact=1)["count"] for it in ("old", "new")] == [0, SECTIONS]
    assert running.sql("SELECT COUNT(*) FROM manuals_section") == [(SECTIONS + 10,)]


def test_a_retagging_outlives_its_worker_and_is_shared_where_there_are_two(running):
    (terms := running.folder / "terms.csv").write_text("facet,term\nElement,Ditch\n")
    running.json("import_ontology", terms)
    add_concept(running, "Culvert")
    if "REDIS_URL" in running.environment:
        at_work = "SELECT DISTINCT worker FROM core_job WHERE state = 'running' AND kind IN ('pipeline', 'help')"
        eventually(lambda: len(running.sql(at_work)) == 2, 0.01)
    kill_worker(running, owing("tag"))
    running.settle()
    assert running.search(concept="Culvert")["count"] == SECTIONS
    assert running.sql("SELECT COUNT(*) FROM tagging_tag") == [(SECTIONS + 10,)]


def test_a_bulk_tag_outlives_its_worker(running):
    (ditch,) = running.api.get(f"{running.url}/api/concepts?q=Ditch").json()["results"]
    preview = running.submit(running.admin, "/admin/tagging/draftbatch/results/?q=new", add=ditch["iri"])
    running.submit(running.admin, preview.url.removeprefix(running.url), apply="")
    kill_worker(running, owing("index"))
    assert_whole(running)
    assert running.search(concept="Ditch")["count"] == SECTIONS
    assert running.sql("SELECT COUNT(*) FROM tagging_decision") == [(SECTIONS,)]


def test_two_librarians_and_an_expert_write_at_once_while_a_backup_is_made(running, tmp_path):
    sections = running.api.get(f"{running.url}/api/manuals/drainage").json()["sections"][:20]
    sessions = [running.program(), running.api]

    def librarian(session, concept):
        for it in sections:
            decision = {"concept": concept, "verdict": "no"}
            session.post(f"{running.url}/api/sections/{it['key']}/tags", json=decision).raise_for_status()

    def expert():
        for at in range(5):
            add_concept(running, f"Matter {at + 21}0")

    with ThreadPoolExecutor(4) as people:
        backup = people.submit(running.run, "backup", tmp_path / "live.zip")
        tasks = [people.submit(librarian, *it) for it in zip(sessions, ("Culvert", "Ditch"), strict=True)]
        for task in (people.submit(expert), *tasks):
            task.result()
    assert_whole(running)
    counts = [running.search(concept=it)["count"] for it in ("Culvert", "Ditch", "Matter 210", "Matter 250")]
    assert counts == [SECTIONS - 20, SECTIONS - 20, 1, 1]

    assert backup.result().returncode == 0, backup.result().stderr
    copy = Site(tmp_path)
    assert copy.run("restore", "live.zip").returncode == 0
    assert copy.sql("PRAGMA foreign_key_check") == []
    ((decided,),) = copy.sql("SELECT COUNT(*) FROM tagging_decision WHERE verdict = 'no'")
    assert copy.sql("SELECT COUNT(*) FROM tagging_batch") == [(1 + decided,)]


@pytest.mark.parametrize("running", ["agency"], indirect=True)
def test_work_waits_while_redis_is_down_and_goes_on_when_it_is_back(running):
    running.redis.kill()
    assert send_manual(running, running.api, "Bridges", long_manual("pier", 10)).json()["state"] == "queued"
    assert running.search(q="culvert")["count"] >= 10
    assert requests.get(f"{running.url}/health/all/").json()["redis"] == "failing"
    running.redis.start()
    eventually(lambda: running.search(q="pier", exact=1)["count"] == 10)
    assert requests.get(f"{running.url}/health/all/").status_code == 200


@pytest.fixture
def small_disk(tmp_path):
    as_root, home = ["sudo", "-n"] * (os.name == "posix" and os.geteuid() > 0), tmp_path / "home"
    home.mkdir()
    mount = [*as_root, "mount", "-t", "tmpfs", "-o", "size=100m", "none", home]
    if not shutil.which(mount[0]) or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted here")
    yield home
    subprocess.run([*as_root, "umount", "--lazy", home], check=True)


def test_a_full_disk_loses_nothing_and_the_job_goes_on_when_there_is_room(small_disk, tmp_path, capfd):
    with in_use(Site(tmp_path, **QUICK)) as site:
        site.settle()
        ((worker,),) = site.sql("SELECT worker FROM core_job WHERE kind = 'import_manual'")
        (worker := psutil.Process(int(worker.split()[-1]))).suspend()
        job = send_manual(site, site.api, "Drainage", long_manual("new", 2000), edition="2030").json()["id"]
        with suppress(OSError), (small_disk / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(bytes(2**20))
        worker.resume()

        eventually(lambda: "full" in capfd.readouterr().err)
        refused = send_manual(site, site.api, "Bridges", long_manual("pier", 100))
        assert (refused.status_code, "disk is full" in refused.text) == (507, True)
        assert requests.get(f"{site.url}/search/?q=old").text.count("<mark>old") == 10
        assert requests.get(f"{site.url}/health/all/").json()["disk"] == "failing"

        (small_disk / "filler").unlink()
        ((state, error),) = eventually(
            lambda: site.sql(f"SELECT state, error FROM core_job WHERE id = {job} AND state IN ('done', 'failed')")
        )
        if state == "failed":  # unless not even that could be stored, and it was taken up again by itself
            assert "disk is full" in error
            site.post(site.admin, f"/admin/core/job/{job}/", {"retry": ""})
        assert_whole(site)
        assert site.search(q="new", exact=1)["count"] == 2000
        assert len(list((small_disk / "files").rglob("original*"))) == 2
