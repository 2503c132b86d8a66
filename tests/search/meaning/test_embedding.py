import shutil

import numpy as np
import pytest

from core.errors import Refusal
from core.jobs import queue, runner
from core.models import Job, Pending
from manuals.correcting import Content, correct_section, delete_section
from manuals.models import Edition
from manuals.publishing import publish_edition
from search.meaning import embedding, model_files, vectors
from search.meaning.encoder import Encoder
from search.meaning.neighbours import neighbours
from search.models.vectors import ItemVector, Vector
from tests.fixtures.library import add_manual, section
from tests.fixtures.meaning import DRAINAGE, FISH, by_meaning, embed

SNOW = "<p>Plough the snow and spread salt on icy lanes.</p>"


@pytest.fixture
def encoded(model, monkeypatch):
    """The headings that have been through the model."""
    headings, encode = [], Encoder.section
    monkeypatch.setattr(Encoder, "section", lambda *given: headings.append(given[1]) or encode(*given))
    return headings


def test_a_new_edition_embeds_only_what_has_changed(either_engine, encoded):
    add_manual("Drainage", DRAINAGE, edition="2020")
    embed()
    encoded.clear()
    manual = add_manual("Drainage", DRAINAGE.replace("monthly", "weekly").replace("1.2", "1.3"), edition="2024")
    embed()
    assert encoded == ["Contracts."]
    assert by_meaning(FISH, manual)[:2] == ["Aquatic Organism Passage"] * 2


def test_a_correction_is_found_by_its_new_meaning_and_the_old_vector_goes(either_engine, model):
    add_manual("Drainage", DRAINAGE)
    embed()
    correct_section(section("Contracts"), Content("2", "Upkeep", SNOW), None)
    embed()
    assert by_meaning("winter road maintenance")[0] == "Upkeep"
    assert by_meaning("when does the builder get his money") == []
    assert Vector.objects.count() == 4


def test_a_renamed_section_changes_the_vectors_of_its_subsections(site, encoded):
    add_manual("Drainage", DRAINAGE)
    embed()
    correct_section(section("Crossings"), Content("1", "Streams", ""), None)
    embed()
    assert "Streams: Outlet Protection." in encoded


def test_a_published_chapter_is_found_in_the_edition_that_it_joins(either_engine, model):
    add_manual("Drainage", DRAINAGE)
    embed()
    add_manual("Drainage", DRAINAGE.replace("every life stage", "all flows"), publish=False)
    embed()
    publish_edition(Edition.objects.get(collection__status="draft"), None)
    embed()
    current = section("Aquatic Organism Passage")
    assert neighbours(FISH, [current.edition.collection_id])[0][0] == current.pk


def test_a_deleted_section_leaves_nothing_behind(either_engine, model):
    add_manual("Drainage", DRAINAGE)
    embed()
    delete_section(section("Aquatic Organism Passage"), None)
    embed()
    assert "Aquatic Organism Passage" not in by_meaning(FISH)
    assert (Vector.objects.count(), embedding.has_work()) == (3, False)


def test_an_edit_made_while_its_section_is_being_embedded_is_not_lost(site, model, monkeypatch):
    add_manual("Drainage", DRAINAGE)
    edits, encode = [Content("2", "Upkeep", SNOW)], Encoder.section

    def interrupted(*given):
        if edits:
            correct_section(section("Contracts"), edits.pop(), None)
            delete_section(section("Outlet Protection"), None)
        return encode(*given)

    monkeypatch.setattr(Encoder, "section", interrupted)
    embed()
    assert by_meaning("winter road maintenance")[0] == "Upkeep"
    assert Vector.objects.count() == 3


def test_a_slice_ends_when_its_time_is_up(site, model, monkeypatch):
    monkeypatch.setattr(embedding, "SLICE_SECONDS", 0)
    add_manual("Drainage", DRAINAGE)
    queue.wake(embedding.KIND)
    job = Job.objects.get(kind=embedding.KIND)
    runner.run(job.pk)
    job.refresh_from_db()
    assert (ItemVector.objects.count(), job.state) == (1, Job.State.QUEUED)
    embed()
    assert ItemVector.objects.count() == 4


def test_what_was_imported_without_the_model_is_embedded_when_it_comes(either_engine, request):
    add_manual("Drainage", DRAINAGE)
    embed()
    assert (by_meaning(FISH), embedding.has_work()) == ([], False)
    request.getfixturevalue("model")
    assert embedding.has_work()
    embed()
    assert by_meaning(FISH)[0] == "Aquatic Organism Passage"


def test_a_lost_file_is_made_again_from_the_stored_vectors(site, encoded, tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "MENDED_AT_ONCE", 1)
    monkeypatch.setattr(vectors, "BATCH", 1)
    add_manual("Drainage", DRAINAGE + "\n".join(f"# {n} Spare" for n in range(3, 12)))
    embed()
    encoded.clear()
    shutil.rmtree(tmp_path / "vectors")
    assert (by_meaning(FISH), embedding.has_work()) == ([], True)
    embed()
    assert (by_meaning(FISH)[0], embedding.has_work(), encoded) == ("Aquatic Organism Passage", False, [])


def test_vectors_of_another_model_are_replaced(site, encoded):
    add_manual("Drainage", DRAINAGE)
    embed()
    Vector.objects.update(model="older")
    embedding.queue_missing()
    embed()
    assert len(encoded) == 8
    assert list(Vector.objects.values_list("model", flat=True)) == [model_files.NAME] * 4


def test_a_damaged_model_is_named_and_search_goes_on(site, model_folder, settings, tmp_path):
    settings.MODEL_FOLDER = shutil.copytree(model_folder, tmp_path / "damaged")
    (settings.MODEL_FOLDER / model_files.NETWORK).write_bytes(b"cut short")
    add_manual("Drainage", DRAINAGE)
    with pytest.raises(Refusal, match=r"damaged cannot be read.*fetch_model"):
        embed()
    assert by_meaning(FISH) == []


def test_vectors_made_elsewhere_take_the_place_of_embedding(either_engine, encoded):
    add_manual("Drainage", DRAINAGE)
    contracts, given = section("Contracts"), np.eye(384, dtype=np.float32)[7]
    assert vectors.vectors_of([contracts.pk]) == {}
    vectors.store_vectors({contracts.pk: 3 * given})
    embed()
    assert "Contracts." not in encoded
    assert vectors.vectors_of([contracts.pk]) == {contracts.pk: given.tolist()}
    assert vectors.nearest(given, [contracts.item.collection_id], 1) == [(contracts.pk, pytest.approx(1))]
    assert not Pending.objects.exists()
