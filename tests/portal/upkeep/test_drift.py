import io
import json
import os
from contextlib import suppress

import docx
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from PIL import Image

from core.models import Item, Pending
from core.storage import files_under
from manuals.correcting import delete_section, move_section
from manuals.models import Edition, Publication, SourceFile
from manuals.publishing import discard_draft, take_back
from portal.pipeline import catch_up
from search import indexing
from tagging.decisions import decide_tag, undo_batch
from tagging.models import Batch, Tag
from tests.fixtures.library import add_concept, add_manual, edit_concept, section, titles, word_file


def verify(*options):
    """What it found, with whether each was mended."""
    out = io.StringIO()
    with suppress(CommandError):
        call_command("verify", "--json", *options, stdout=out)
        assert all(it["mended"] for it in json.loads(out.getvalue())["drift"])
    return {it["what"]: (it["found"], it["mended"]) for it in json.loads(out.getvalue())["drift"]}


def test_an_index_that_is_out_of_step_is_found_and_mended(either_engine, tmp_path):
    add_concept("Culvert")
    text = "# 1 Lost\nOne.\n# 2 Edited\nTwo.\n# 3 Untagged\nA culvert.\n# 4 Deleted\nFour.\n# 5 Right\nFive."
    call_command("import_manual", word_file(tmp_path / "a.docx", text))
    assert verify() == {}
    lost, edited, untagged, deleted = (section(it).pk for it in ("Lost", "Edited", "Untagged", "Deleted"))
    delete_section(section("Deleted"), None)
    assert verify() == {}  # as it is on its way to the index
    Pending.objects.exclude(item_id=section("Right").pk).delete()
    indexing._backend().write([lost], [])
    Item.objects.filter(pk=edited).update(text="Swale.")
    Tag.objects.all().delete()

    assert verify() == {
        "Items that the index lacks": ([lost], False),
        "Items that are out of date in the index": ([edited, untagged], False),
        "Deleted items that the index still has": ([deleted], False),
    }
    assert [mended for _, mended in verify("--mend").values()] == [True] * 3
    assert (titles(), titles("swale"), verify()) == (["Lost", "Edited", "Untagged", "Right"], ["Edited"], {})


def test_ordinary_work_leaves_no_drift_in_the_index(site):
    def chapters(text, **options):
        return add_manual("Drainage", text, name=f"{len(text)}.docx", **options)

    culvert, box = add_concept("Culvert"), add_concept("Box", facet="Other")
    text = "# 1 Pipes\nA culvert.\n## 1.1 Boxes\nA box.\n## 1.2 Arches\nHigh.\n# 2 Ditches\nGrass.\n# 3 Ponds\nDeep."
    steps = [
        lambda: chapters(text, edition="2020"),
        lambda: chapters(text, edition="2024"),
        lambda: chapters(text, edition="2022"),
        lambda: chapters(text, edition="2030", publish=False),
        lambda: discard_draft(Edition.objects.get(name="2030"), None),
        lambda: chapters("# 2 Ditches\nRock.\n## 2.1 Linings\nA box."),
        lambda: take_back(Publication.objects.first(), None),
        lambda: decide_tag(section("Pipes"), culvert, "yes", None, for_chapter=True),
        lambda: move_section(section("Arches"), section("Ponds"), "inside", None),
        lambda: edit_concept(box, broader=[culvert.iri], facet="Element"),
        lambda: delete_section(section("Boxes"), None),
        lambda: undo_batch(Batch.objects.get(), None),
    ]
    drift = {}
    for at, step in enumerate(steps):
        step()
        catch_up()
        drift[at] = [what for what in verify("--mend") if "index" in what]
    assert {at: found for at, found in drift.items() if found} == {}


def test_files_that_are_missing_changed_or_stray_are_found_and_none_is_deleted(site, tmp_path):
    document = docx.Document(word_file(tmp_path / "a.docx", "# 1 Pipes\nText."))
    Image.new("RGB", (90, 90), "red").save(tmp_path / "red.png")
    document.add_picture(str(tmp_path / "red.png"))
    document.save(tmp_path / "a.docx")
    call_command("import_manual", tmp_path / "a.docx")
    source = SourceFile.objects.get()
    (picture,) = files_under(f"{source.folder}/pictures")
    default_storage.delete(picture)
    for name in ("sources/old/original.pdf", "sources/arriving/original.pdf"):
        default_storage.save(name, ContentFile(b"x"))
    os.utime(default_storage.path("sources/old/original.pdf"), (0, 0))

    assert [found for found, mended in verify("--mend").values() if mended] == [
        [picture.rpartition("/")[2]],
        ["sources/old/original.pdf"],
    ]
    kept = {source.original, picture, "strays/sources/old/original.pdf", "sources/arriving/original.pdf"}
    assert set(files_under("")) == kept

    default_storage.save(source.original, ContentFile(b"other"))
    assert (verify(), list(verify("--deep"))) == ({}, ["Original files whose content has changed"])
    default_storage.delete(source.original)
    assert verify("--mend") == {"Original files that are missing": ([f"a.docx ({source.original})"], False)}
