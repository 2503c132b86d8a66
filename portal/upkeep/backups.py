"""A backup is a zip: `milepost.json`, a file of JSON lines for each table, and the file store. It has no index."""

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import IO, Any

from django.apps import apps
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from core import pending
from core.errors import Refusal
from core.jobs.attempt import Watcher
from core.models import HistoryEntry, Item, Pending
from core.storage import files_under
from portal.site_setup import set_up_database
from portal.upkeep.tables import last_ids, lines_of, load, set_last_id, snapshot, tables_of
from search import indexing

FORMAT = 1
MANIFEST = "milepost.json"
LEFT_OUT = ("django_session", "portal_knock")


def write_backup(out: IO[bytes], watcher: Watcher) -> dict[str, Any]:
    """The site can be in use. Gives the manifest."""
    tables = {name: it for name, it in tables_of(apps).items() if name not in LEFT_OUT}
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        # The files come first, so that one which is deleted after the snapshot is there. The newer ones follow.
        copied = _add_files(archive, list(files_under("")), watcher)
        with snapshot():
            copied |= _add_files(archive, [it for it in files_under("") if it not in copied], watcher)
            for done, (name, table) in enumerate(tables.items()):
                watcher(done / len(tables), f"Copying {table._meta.verbose_name_plural}")
                with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
                    member.writelines(lines_of(table))
            manifest = {
                "format": FORMAT,
                "version": version("milepost"),
                "made": timezone.now().isoformat(),
                "items": Item.objects.count(),
                "files": len(copied),
                "migrations": MigrationExecutor(connection).loader.graph.leaf_nodes(),
                "last_ids": {name: last for name, last in last_ids(tables.values()).items() if name in tables},
            }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def _add_files(archive: zipfile.ZipFile, names: list[str], watcher: Watcher) -> set[str]:
    """Stored as they are, since most are compressed already."""
    for done, name in enumerate(names):
        watcher(done / len(names), "Copying the files")
        entry = zipfile.ZipInfo(f"files/{name}", timezone.localtime().timetuple()[:6])
        with (
            suppress(FileNotFoundError),  # it has been deleted meanwhile
            default_storage.open(name) as file,
            archive.open(entry, "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(file, member)
    return set(names)


def restore_backup(path: Path, watcher: Watcher) -> dict[str, Any]:
    """Into a site that has nothing yet, on any database and search engine. The pipeline must then catch up."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _manifest_of(archive)
            _check_is_unused()
            _restore_files(archive, watcher)
            _restore_tables(archive, manifest, watcher)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError) as error:
        raise Refusal(f"{path.name} is not a backup of Milepost, or it is damaged ({error}).") from error
    call_command("migrate", verbosity=0, interactive=False)
    set_up_database()
    pending.queue(Pending.Stage.INDEX, Item.objects.order_by("pk").values_list("pk", flat=True))
    return manifest


def _manifest_of(archive: zipfile.ZipFile) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(archive.read(MANIFEST))
    known = MigrationExecutor(connection).loader.graph.nodes
    if manifest["format"] > FORMAT or any(tuple(it) not in known for it in manifest["migrations"]):
        raise Refusal(f"This backup is from Milepost {manifest['version']}, which is newer. Upgrade first.")
    return manifest


def _check_is_unused() -> None:
    """`serve` may have been started, and made its first account."""
    tables = connection.introspection.table_names()
    kinds = ((HistoryEntry, 0), (Item, 0), (User, 1))
    if any(model._meta.db_table in tables and model._default_manager.count() > most for model, most in kinds):
        raise Refusal(
            "This site is in use, and restoring would replace it. Restore into a new data folder or database."
        )
    if indexing.indexed_count():
        raise Refusal(
            "The search index is not empty, and may be another site's. If it is not, run `milepost clear_index`."
        )


def _restore_files(archive: zipfile.ZipFile, watcher: Watcher) -> None:
    members = [it for it in archive.infolist() if it.filename.startswith("files/") and not it.is_dir()]
    for done, member in enumerate(members):
        watcher(done / len(members), "Restoring the files")
        name = PurePosixPath(member.filename.removeprefix("files/"))
        if name.is_absolute() or ".." in name.parts:
            raise zipfile.BadZipFile(f"{member.filename} is outside the file store")
        with archive.open(member) as content:
            default_storage.save(str(name), File(content))


def _restore_tables(archive: zipfile.ZipFile, manifest: dict[str, Any], watcher: Watcher) -> None:
    """With the schema that the backup has. Later migrations then run on it, as in any upgrade."""
    nodes = [(app, name) for app, name in manifest["migrations"]]
    _migrate_to(nodes)
    tables = tables_of(MigrationExecutor(connection).loader.project_state(nodes).apps)
    with transaction.atomic(), connection.cursor() as cursor:
        for name in tables:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
        for done, (name, table) in enumerate(it for it in tables.items() if it[0] not in LEFT_OUT):
            watcher(done / len(tables), f"Restoring {table._meta.verbose_name_plural}")
            with archive.open(f"tables/{name}.jsonl") as member:
                load(table, member)
        for name, last in manifest["last_ids"].items():
            set_last_id(name, last)
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")  # or it would plan for empty tables until it got round to that itself


def _migrate_to(nodes: Iterable[tuple[str, str]]) -> None:
    """Back, where the empty site has been set up by a later release, and then forward."""
    graph = MigrationExecutor(connection).loader.graph
    wanted = {step for node in nodes for step in graph.forwards_plan(node)}
    for node in sorted(graph.nodes.keys() - wanted):
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations
        if undone := [(graph.nodes[it], True) for it in graph.backwards_plan(node) if it in applied]:
            executor.migrate([], undone)
    MigrationExecutor(connection).migrate(list(nodes))
