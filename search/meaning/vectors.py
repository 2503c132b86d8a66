"""The stored vectors, and the copy of them that is searched: in Solr, or else in a file beside the index."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.db import transaction
from haystack import connections

from core import pending
from core.models import Pending
from search.meaning.model_files import NAME
from search.models.vectors import ItemVector, Vector

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from search.meaning.vector_file import VectorFile

BATCH = 2000  # vectors, which take well under a second to write
MENDED_AT_ONCE = 100_000  # items put back in the file in a slice of a few seconds


def hash_of(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


def vectors_of(item_ids: Iterable[int]) -> dict[int, list[float]]:
    """For those of the items that have one."""
    rows = ItemVector.objects.filter(pk__in=list(item_ids)).values_list("pk", "vector__numbers")
    if not rows:
        return {}
    from search.meaning.packing import unpack

    # Further digits would be noise, and would triple what is sent to Solr.
    return {item: unpack(numbers).astype(float).round(4).tolist() for item, numbers in rows}


def closeness_to(examples: Mapping[int, float], item_ids: Iterable[int]) -> dict[int, float]:
    """Each item's similarity to the weighted mean of the examples, which are among them."""
    import numpy as np

    from search.meaning.packing import DIMENSIONS, unpack

    rows = ItemVector.objects.filter(pk__in=list(item_ids)).values_list("pk", "vector__numbers")
    found = {item: unpack(numbers) for item, numbers in rows}
    mean = sum((weight * found[item] for item, weight in examples.items() if item in found), np.zeros(DIMENSIONS))
    mean /= np.linalg.norm(mean) or 1
    return {item: float(vector @ mean) for item, vector in found.items()}


def store_vectors(vectors: Mapping[int, "ArrayLike"]) -> None:
    """Give items vectors that were made elsewhere, in place of embedding them."""
    from search.meaning.packing import pack

    waiting = iter(vectors.items())
    while packed := {item: pack(vector) for item, vector in islice(waiting, BATCH)}:
        hashes = {item: hash_of(numbers) for item, numbers in packed.items()}
        with transaction.atomic():
            assign(hashes, {hashes[item]: numbers for item, numbers in packed.items()})
        copy_to_file(packed)
    owed = Pending.objects.filter(stage=Pending.Stage.EMBED).values_list("pk", "item_id")
    done = [row for row, item in owed.iterator() if item in vectors]
    for start in range(0, len(done), BATCH):
        Pending.objects.filter(pk__in=done[start : start + BATCH]).delete()


def stored(hashes: Iterable[str]) -> dict[str, int]:
    """The ids of the vectors that there are for texts with these hashes."""
    return dict(Vector.objects.filter(model=NAME, hash__in=list(hashes)).values_list("hash", "pk"))


def assign(hashes: Mapping[int, str], new: Mapping[str, bytes]) -> None:
    """Store the new vectors, and give each item that of its hash. Call this in a transaction."""
    made = [Vector(model=NAME, hash=digest, numbers=numbers) for digest, numbers in new.items()]
    Vector.objects.bulk_create(made, ignore_conflicts=True)
    ids, items = stored(hashes.values()), pending.lock_items(hashes)
    before = dict(ItemVector.objects.filter(pk__in=items).values_list("pk", "vector"))
    changed = {item: ids[hashes[item]] for item in sorted(items) if before.get(item) != ids[hashes[item]]}
    uses = [ItemVector(item_id=item, vector_id=vector) for item, vector in changed.items()]
    ItemVector.objects.bulk_create(uses, update_conflicts=True, unique_fields=["item"], update_fields=["vector"])
    if _backend().holds_vectors:
        pending.queue(Pending.Stage.INDEX, changed)


def unused() -> list[int]:
    return list(Vector.objects.filter(uses=None).values_list("pk", flat=True))


def nearest(vector: "NDArray[np.float32]", collections: Sequence[int], most: int) -> list[tuple[int, float]]:
    """Items and their cosines, best first. The copy lags a little, so an item may have gone or moved."""
    if file := _file():
        return file.nearest(vector, collections, most)
    return list(_backend().nearest(vector.tolist(), collections, most))


def copy_to_file(item_ids: Collection[int]) -> None:
    """Make the file agree with the database about these items, whether or not they still exist."""
    from search.meaning.vector_file import Row

    if file := _file():
        rows = ItemVector.objects.filter(pk__in=list(item_ids)).order_by("pk")
        file.write([Row(*row) for row in rows.values_list("pk", "item__collection", "vector__numbers")], item_ids)


def file_is_amiss() -> bool:
    """As when it was deleted, or the database was restored from a backup."""
    file = _file()
    return file is not None and len(file.items()) != ItemVector.objects.count()


def mend_file() -> bool:
    """One slice of making it hold the items that have vectors, and no others. Returns whether more remains."""
    import numpy as np

    file = _file()
    if not file or not file_is_amiss():
        return False
    wanted = np.fromiter(ItemVector.objects.values_list("pk", flat=True).iterator(BATCH), np.int64)
    wrong = np.setxor1d(wanted, file.items()).tolist()
    for start in range(0, min(len(wrong), MENDED_AT_ONCE), 5 * BATCH):
        copy_to_file(wrong[start : start + 5 * BATCH])
    return len(wrong) > MENDED_AT_ONCE


def _backend() -> Any:
    return connections["default"].get_backend()


def _file() -> "VectorFile | None":
    from search.meaning.vector_file import VectorFile

    if _backend().holds_vectors:
        return None
    return VectorFile(Path(connections["default"].options["PATH"]).with_name("vectors"))
