"""Storing texts that have been read as records."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from core import history, pending
from core.errors import Refusal
from core.limiting import limit
from core.models import Collection, Item, Key, Pending, Readership
from core.storage import delete_folder
from core.text.wording import wording_hash
from core.visibility import Access
from manuals.keys import new_key
from records.catalogue import visible_sets
from records.models import Record, RecordSet
from records.models.records import LONGEST_NAME, original_path, originals_folder

BATCH = 500
FILE_FIELDS = ("sha256", "size", "modified", "wording", "html", "warnings")


@dataclass(slots=True)
class NewRecord:
    name: str  # which tells it from the others in its set
    title: str
    text: str
    html: str = ""
    sha256: str = ""
    size: int = 0
    modified: int = 0
    wording: str = ""  # of the text; it is worked out if it is not given
    warnings: list[str] = field(default_factory=list)


@transaction.atomic
def record_set_named(name: str, user: User | None = None, access: Access | None = None) -> RecordSet:
    """The one with this name, or a new one. Without `access`, a new one needs a sign-in, and another stays as it is."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"A collection of records needs a name of 1 to {LONGEST_NAME} characters.")
    found = RecordSet.objects.filter(name__iexact=name).first()
    if found and user and found not in visible_sets(user):
        raise Refusal("That name is taken. Choose another for the collection.")
    if found and user and access and access != (present := Access.of(found.collection.readership)):
        raise Refusal(f"“{found}” exists, and its readers are: {present}. Choose the same, or change that on its page.")
    if not found:
        readership = Readership.objects.create(level=Readership.Level.SIGNED_IN)
        collection = Collection.objects.create(status=Collection.Status.IN_FORCE, readership=readership)
        found = RecordSet.objects.create(name=name, collection=collection)
        history.record(user, found, f"Added the collection of records “{name}”")
    if access:
        limit(found, found.collection.readership, access, user)
    return found


def lock_set(record_set: RecordSet) -> None:
    """Changes to one set take turns."""
    if not RecordSet.objects.select_for_update().filter(pk=record_set.pk).values_list("pk"):
        raise Refusal(f"The collection “{record_set}” has been deleted.")


@transaction.atomic
def store_records(record_set: RecordSet, new: Sequence[NewRecord]) -> list[Record]:
    """The records, in the same order. One whose name the set has already takes that one's place and key."""
    lock_set(record_set)
    return [record for at in range(0, len(new), BATCH) for record in _store(record_set, new[at : at + BATCH])]


def _store(record_set: RecordSet, new: Sequence[NewRecord]) -> list[Record]:
    latest = {it.name: it for it in new}
    stored = record_set.records.filter(name__in=latest).select_related("item").only("name", "record_set", "item")
    items = {record.name: record.item for record in stored}
    keys = _new_keys(record_set, [name for name in latest if name not in items])
    items |= {name: Item(key_id=key, collection_id=record_set.collection_id) for name, key in keys.items()}
    changed = []
    for name, it in latest.items():
        item = items[name]
        if item.pk is None or (item.title, item.text) != (it.title, it.text):
            item.title, item.text, item.hash = it.title, it.text, it.wording or wording_hash(it.text)
            changed.append(item)
    Item.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["id"], update_fields=["title", "text", "hash"]
    )
    records = {}
    for name, it in latest.items():
        facts = {fact: getattr(it, fact) for fact in FILE_FIELDS} | {"wording": items[name].hash}
        records[name] = Record(item=items[name], record_set=record_set, name=name, **facts)
    Record.objects.bulk_create(
        records.values(), update_conflicts=True, unique_fields=["item"], update_fields=FILE_FIELDS
    )
    pending.queue_changed([item.pk for item in changed])
    return [records[it.name] for it in new]


def _new_keys(record_set: RecordSet, names: list[str]) -> dict[str, str]:
    """The same for the same name in the same set, so that decisions hold for a file that is deleted and comes back."""
    taken: set[str] = set()
    while True:
        keys = {name: new_key(f"records\n{record_set.name}", name, taken) for name in names}
        in_use = set(Item.objects.filter(key__in=keys.values()).values_list("key", flat=True))  # by a renamed set
        if not in_use:
            Key.objects.bulk_create(map(Key, keys.values()), ignore_conflicts=True)
            return keys
        taken |= in_use


@transaction.atomic
def delete_records(records: QuerySet[Record], user: User | None) -> None:
    """Their keys stay, and with them people's decisions."""
    for record_set in RecordSet.objects.filter(pk__in=records.values("record_set")):
        lock_set(record_set)
        doomed = dict(records.filter(record_set=record_set).values_list("pk", "sha256"))
        items = sorted(doomed)
        for start in range(0, len(items), BATCH):
            Item.objects.filter(pk__in=pending.lock_items(items[start : start + BATCH])).only("pk").delete()
        pending.queue(Pending.Stage.INDEX, items)
        drop_originals(record_set, set(doomed.values()))
        history.record(user, record_set, f"Deleted {len(items):,} of the records in “{record_set}”")


@transaction.atomic
def delete_record_set(record_set: RecordSet, user: User | None) -> None:
    delete_records(record_set.records.all(), user)
    history.record(user, record_set, f"Deleted the collection of records “{record_set}”")
    transaction.on_commit(partial(delete_folder, originals_folder(record_set.pk)))
    record_set.collection.delete()


@transaction.atomic
def save_record_set(record_set: RecordSet, access: Access, user: User | None) -> None:
    record_set.save(update_fields=["name"])
    history.record(user, record_set, f"Saved the collection of records “{record_set}”")
    limit(record_set, record_set.collection.readership, access, user)


def drop_originals(record_set: RecordSet, hashes: set[str]) -> set[str]:
    """Those of them that no record has any more. Their files go when the transaction is committed."""
    unused = hashes - set(record_set.records.values_list("sha256", flat=True)) - {""} if hashes else set()
    for sha256 in unused:
        transaction.on_commit(partial(default_storage.delete, original_path(record_set.pk, sha256)))
    return unused
