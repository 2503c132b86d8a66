import numpy as np
import pytest

from search.meaning import vector_file
from search.meaning.packing import DIMENSIONS, pack, unpack
from search.meaning.vector_file import Row, VectorFile


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


VECTORS = unit(np.random.default_rng(0).normal(size=(600, DIMENSIONS)))


def row(item, collection=1, like=None):
    return Row(item, collection, pack(VECTORS[like or item]))


def closest(file, like, collections=(1,), most=1):
    return [item for item, _ in file.nearest(VECTORS[like], collections, most)]


@pytest.fixture
def file(tmp_path):
    made = VectorFile(tmp_path / "vectors")
    made.write([row(item) for item in range(1, 11)])
    return made


def test_packing_keeps_the_direction():
    assert unpack(pack(VECTORS[0] * 1000)) @ VECTORS[0] == pytest.approx(1, abs=0.001)


def test_similarities_are_cosines_and_the_best_comes_first(file):
    exact = sorted(((item, VECTORS[item] @ VECTORS[3]) for item in range(1, 11)), key=lambda pair: -pair[1])
    assert file.nearest(VECTORS[3], [1], 3) == [(item, pytest.approx(cosine, abs=0.003)) for item, cosine in exact[:3]]


def test_nothing_is_near_before_anything_is_written(tmp_path):
    assert closest(VectorFile(tmp_path / "none"), 1) == []


def test_a_reader_sees_what_another_adds_replaces_moves_and_removes(file):
    assert closest(file, 5) == [5]
    VectorFile(file.folder).write([row(2, like=50), row(3, collection=2), row(11), row(12)], removed=[5])
    assert sorted(closest(file, 5, most=99)) == [1, 2, 4, 6, 7, 8, 9, 10, 11, 12]
    assert (closest(file, 50), closest(file, 12), closest(file, 1, [2], 99)) == ([2], [12], [3])


def test_the_slots_of_removed_items_are_used_again(file):
    size = (file.folder / "numbers").stat().st_size
    file.write([], removed=[2, 7])
    file.write([row(20), row(21)])
    assert (file.folder / "numbers").stat().st_size == size
    assert (closest(file, 20), closest(file, 21)) == ([20], [21])


def test_the_shortlist_keeps_close_vectors_and_is_not_filled_by_other_collections(file, monkeypatch):
    monkeypatch.setattr(vector_file, "SHORTLIST", 20)
    monkeypatch.setattr(vector_file, "CHUNK", 64)
    file.write([row(item) for item in range(11, 500)] + [row(item, 2, like=7) for item in range(500, 550)])
    file.write([Row(item, 1, pack(VECTORS[7] + 1.5 * VECTORS[item])) for item in (590, 591)])
    assert sorted(closest(file, 7, most=3)) == [7, 590, 591]


@pytest.mark.parametrize("lost", ["entries", "numbers"])
def test_with_one_of_its_files_lost_it_holds_only_what_is_written_afterwards(file, lost):
    (file.folder / lost).unlink()
    assert closest(file, 1) == []
    file.write([row(item) for item in (30, 31)])
    file.write([row(32)])
    assert file.items().tolist() == [30, 31, 32]
    assert closest(file, 31) == [31]
