import json
import zipfile
from contextlib import nullcontext

import pytest
from django.core.management import call_command

from core.models import Item
from manuals.editing import delete_manual
from tests.fixtures.furnishing import furnish_findings, furnish_manual, furnish_records, furnish_shared
from tests.fixtures.library import add_manual
from tests.fixtures.people import bearer, client_of, limit_to, person
from tests.fixtures.services import agency_site
from tests.fixtures.sites import Site

# Restoring indexes everything, and adds the roles if they are missing.
MOVED_ON = ("tables/core_job.jsonl", "tables/core_pending.jsonl", "tables/auth_group.jsonl")


def contents(path):
    def parsed(cell):
        """PostgreSQL writes JSON in its own way."""
        try:
            return json.loads(cell) if isinstance(cell, str) and cell[:1] in "[{" else cell
        except ValueError:
            return cell

    with zipfile.ZipFile(path) as archive:
        found = {name: archive.read(name) for name in archive.namelist() if name not in ("milepost.json", *MOVED_ON)}
    return {
        name: sorted(([*map(parsed, json.loads(line))] for line in data.splitlines()), key=lambda row: str(row[0]))
        if name.startswith("tables/")
        else data
        for name, data in found.items()
    }


def rewritten(path, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(copy := path.with_name("changed.zip"), "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, json.dumps(change(json.loads(data))) if name == "milepost.json" else data)
    return copy


def test_a_site_moves_to_postgresql_and_solr_and_back_with_all_that_people_made(site, tmp_path):
    owner = person("ann", "Administrator")
    furnish_shared("“façade”", owner)
    manual = furnish_manual("“façade”", owner)
    furnish_records("deed", owner)
    limit_to(manual, "Bridges")
    last = add_manual("Deleted", "# 1 Gone\nText.")
    furnish_findings(owner, "pond", [manual])
    delete_manual(add_manual("Deleted too", "# 1 Gone\nText."), None)
    delete_manual(last, None)
    token, highest = bearer(owner), Item.objects.latest("pk").pk
    expected = client_of(None).get("/api/search?concept=Culvert", headers=token).json()
    call_command("backup", first := tmp_path / "first.zip")
    assert first.stat().st_mode & 0o077 == 0

    backups = [first]
    for name in ("agency", "embedded"):
        (folder := tmp_path / name).mkdir()
        with agency_site(folder) if name == "agency" else nullcontext(Site(folder)) as other:
            done = other.run("restore", backups[-1])
            assert done.returncode == 0, done.stderr
            backups.append(folder / "again.zip")
            other.run("backup", backups[-1])
            assert contents(backups[-1]) == contents(first)
            assert other.json("search", "--concept", "Culvert") == expected
            assert expected["count"] > 0
            (folder / "new.md").write_text("# New\n\nText.")
            other.json("import_manual", "new.md")
            assert other.sql("SELECT id FROM core_item WHERE title = 'New'")[0][0] > highest + 1
            assert "in use" in other.run("restore", first).stderr


@pytest.fixture
def backup(site, tmp_path):
    add_manual("Drainage", "# 1 Pipes\nSteel.")
    call_command("backup", tmp_path / "a.zip")
    return tmp_path / "a.zip"


def test_a_backup_of_an_earlier_schema_is_migrated_even_in_a_site_that_was_set_up(backup, empty_site):
    def earlier(manifest):
        nodes = dict(manifest["migrations"]) | {"account": "0005_emailaddress_idx_upper_email"}
        return manifest | {"migrations": list(nodes.items())}

    assert empty_site.json("search")["count"] == 0
    done = empty_site.run("restore", rewritten(backup, earlier))
    assert done.returncode == 0, done.stderr
    assert empty_site.run("migrate", "--check").returncode == 0
    assert empty_site.json("search", "steel")["count"] == 1


def test_a_backup_that_is_newer_or_damaged_is_refused_and_a_good_one_still_goes_in(backup, empty_site):
    newer = rewritten(backup, lambda it: it | {"migrations": [["core", "9999_later"]], "version": "9"})
    assert "Milepost 9, which is newer" in empty_site.run("restore", newer).stderr
    data = bytearray(backup.read_bytes())
    data[data.index(b"tables/manuals_section.jsonl") + 80] ^= 0xFF
    newer.write_bytes(data)
    assert "it is damaged" in empty_site.run("restore", newer).stderr
    assert "Restored 1 " in empty_site.run("restore", backup).stdout

    for file in empty_site.folder.glob("home/milepost.sqlite3*"):
        file.unlink()
    assert "index is not empty" in empty_site.run("restore", backup).stderr
    empty_site.run("clear_index", "--noinput")
    assert "Restored 1 " in empty_site.run("restore", backup).stdout
