import io
import json
import random
from pathlib import Path

import pytest
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from core.storage import delete_folder
from manuals.models import Section
from ontology.edits import Edit
from ontology.models import Concept
from ontology.revisions import current_graph
from ontology.terms import Term
from portal.pipeline import catch_up
from tagging import examples, training
from tagging.decisions import Choice, Verdict, decide, decide_tag, undo_batch
from tagging.examples import gather
from tagging.methods.levels import Level
from tagging.models import Completed, LabelFile, LabelledText, Tag, TrainedModel
from tagging.training import cross_validated, current_model, weighty_words
from tests.fixtures.library import add_concept, add_manual, edit_concept, make_change, section, titles, work
from tests.fixtures.subjects import JARGON, labelled, text_on

PAGE = "/admin/tagging/trainedmodel/"


def command(*arguments):
    call_command(*arguments, "--json", stdout=(out := io.StringIO()))
    return json.loads(out.getvalue())


def concept(label):
    return Concept.objects.get(label=label)


def as_lines(rows):
    return "\n".join(json.dumps({"title": title, "text": text, "subjects": [it]}) for title, text, it in rows)


def import_rows(path, rows):
    path.write_text(as_lines(rows))
    return command("import_labels", path)


def chapter_on(label, count):
    sections = (f"## {label[:3]} {at}\n{text_on(label, at, named=False)}\n" for at in range(count))
    return f"# Part {label[:3]}\n{''.join(sections)}"


def match_scores():
    return set(Tag.objects.exclude(method="learned").values_list("item", "concept", "score"))


@pytest.fixture
def library(site):
    make_change([Edit(None, Term(f"urn:{it}", it, "Subject")) for it in JARGON])
    add_manual("Design", chapter_on("Scour", 8) + chapter_on("Noise", 8) + chapter_on("Tunnel", 8))


@pytest.fixture
def learned(library, tmp_path):
    import_rows(tmp_path / "good.jsonl", labelled(180))
    assert command("train")["adopted"]


def test_imported_labels_teach_it_to_tag_sections_that_name_no_concept(learned):
    assert set(titles(concepts=["Scour"])) == {f"Sco {at}" for at in range(8)}
    tag = Tag.objects.get(item__title="Sco 0", concept=concept("Scour"))
    assert (tag.method, tag.level) == ("learned", Level.ABOUT)
    assert tag.passages
    assert tag.reasons

    pairs = cross_validated([tag.concept_id])[tag.concept_id]
    assert sum(true for _, true in pairs) == 15
    assert all((score >= 0.5) == true for score, true in pairs)
    words = weighty_words(tag.concept_id)
    assert {word for word, _ in words[:5]} <= {"scour", *JARGON["Scour"].split()}
    assert words[-1][1] < 0
    assert weighty_words(add_concept("Ferry").pk) == []


def test_a_rejection_and_a_concept_made_manual_outrank_the_model(learned):
    decide_tag(section("Sco 0"), concept("Scour"), Verdict.NO, None)
    edit_concept("Noise", automatic=False)
    assert set(titles(concepts=["Scour"])) == {f"Sco {at}" for at in range(1, 8)}
    assert not Tag.objects.filter(concept=concept("Noise")).exists()


def test_a_worse_model_does_not_replace_a_better_one(learned, tmp_path):
    good, tags = current_model(), set(Tag.objects.values_list("item", "concept", "score"))
    rows = [(title, text, random.Random(title).choice(list(JARGON))) for title, text, _ in labelled(600, "noise")]
    import_rows(tmp_path / "shuffled.jsonl", rows)
    outcome = command("train")
    assert not outcome["adopted"]
    assert f"worse than model {good.pk}" in outcome["summary"]
    assert (current_model(), set(Tag.objects.values_list("item", "concept", "score"))) == (good, tags)


def test_it_never_learns_from_its_own_tags(learned):
    assert Tag.objects.filter(method="learned").exists()
    assert len(gather(current_graph())) == 180
    decide_tag(section("Noi 1"), concept("Noise"), Verdict.MENTIONS, None)
    judged = {it.text.title: it.verdicts for it in gather(current_graph()) if it.verdicts and not it.complete}
    assert judged == {"Noi 1": {concept("Noise").pk: False}}


def test_a_chapter_tag_gives_a_weighed_sample_of_one_edition_in_one_family(library, monkeypatch):
    monkeypatch.setattr(examples, "MOST_OF_ONE_ACT", 4)
    monkeypatch.setattr(examples, "BACKGROUND", 0)
    add_manual("Design", chapter_on("Scour", 8) + chapter_on("Noise", 8), edition="2", keep_earlier=True)
    add_manual("Secret", chapter_on("Survey", 2), publish=False)
    scour = concept("Scour")
    decide_tag(section("Part Sco"), scour, Verdict.YES, None, for_chapter=True)
    decide_tag(Section.objects.get(item__title="Sur 0"), scour, Verdict.NO, None)
    batch = decide_tag(section("Noi 1"), concept("Noise"), Verdict.YES, None)
    Completed.objects.create(key=section("Noi 1").item.key, batch=batch)
    undo_batch(decide_tag(section("Noi 2"), scour, Verdict.NO, None), None)

    found = sorted(gather(current_graph()), key=lambda it: it.text.title)
    assert [(it.text.title[:3], it.complete) for it in found] == [("Noi", True)] + [("Sco", False)] * 4
    assert len({it.text.title for it in found}) == 5
    assert {(it.family, it.weights[scour.pk]) for it in found[1:]} == {(section("Part Sco").item.key_id, 0.5)}


def test_training_starts_by_itself_once_there_are_enough_decisions(library):
    keys, scour = list(Section.objects.values_list("item__key", flat=True)), concept("Scour").pk
    choices = [Choice(key, scour, Verdict.YES) for key in keys[: training.FEWEST_NEW]]
    decide(choices[1:], None)
    work()
    assert not TrainedModel.objects.exists()
    decide(choices[:1], None)
    work()
    assert TrainedModel.objects.get().in_use


def test_a_model_whose_files_are_lost_is_trained_anew(learned):
    delete_folder((lost := current_model()).folder)
    add_manual("More", chapter_on("Signal", 1))
    assert cross_validated([1]) == {1: []}
    work()
    assert current_model() not in (None, lost)
    assert titles(concepts=["Signal"]) == ["Sig 0"]


def test_only_the_latest_models_keep_their_files(library, settings):
    decide_tag(section("Sco 0"), concept("Scour"), Verdict.YES, None)
    for _ in range(training.MODELS_KEPT + 3):
        command("train")
    assert len(list(Path(settings.MEDIA_ROOT, "models").iterdir())) == training.MODELS_KEPT + 1


def test_with_nothing_to_learn_from_it_says_so(library):
    with pytest.raises(CommandError, match="nothing to learn from"):
        command("train")


def test_labels_are_uploaded_learned_from_and_removed_in_the_admin(library, admin_client):
    rows = [*labelled(180), ("Boats", "On water.", "Ferry")]
    for _ in range(2):
        upload = SimpleUploadedFile("old index.jsonl", as_lines(rows).encode())
        job = admin_client.post(reverse("admin:import_labels"), {"file": upload}).url
        work()
    assert "“Ferry” is not in the ontology (line 181)" in admin_client.get(job).text
    assert LabelledText.objects.count() == 180
    assert f"{current_model()} is in use" in admin_client.get(PAGE).text

    admin_client.post(reverse("admin:use_no_model"))
    work()
    assert not titles(concepts=["Scour"])
    job = admin_client.post(reverse("admin:retrain")).url
    work()
    assert "better than phrases and rules alone" in admin_client.get(job).text
    assert titles(concepts=["Scour"])

    admin_client.post(reverse("admin:remove_labels", args=[LabelFile.objects.get().pk]))
    work()
    assert "No model is in use" in admin_client.get(PAGE).text
    assert not titles(concepts=["Scour"])


def test_the_page_and_each_action_need_a_permission(site, client):
    client.force_login(user := User.objects.create(username="reader", is_staff=True))
    assert client.get(PAGE).status_code == 403
    user.user_permissions.add(Permission.objects.get(codename="view_trainedmodel"))
    assert "Retrain" not in client.get(PAGE).text
    for action in ("retrain/", "use/", "use/1/", "labels/", "labels/1/remove/"):
        assert client.post(PAGE + action).status_code == 403


def decide_a_handful():
    for at, tag in enumerate(Tag.objects.exclude(method="learned").order_by("item", "concept")[::40][:8]):
        decide_tag(tag.item.section, tag.concept, Verdict.YES if at % 2 else Verdict.NO, None)


def suggested_outside(chapter, subject):
    tags = Tag.objects.filter(concept=subject, method="learned").exclude(item__section__in=chapter.with_subsections())
    assert not tags.exclude(level=Level.UNCERTAIN).exists()
    return [it.item for it in tags.order_by("-score")]


def test_a_few_decisions_on_the_samples_leave_phrase_tags_alone(site):
    call_command("load_samples", stdout=io.StringIO())
    before = match_scores()
    decide_a_handful()
    for chapter, label in zip(Section.objects.filter(depth=1).order_by("-pk"), ("Culvert", "Riprap"), strict=False):
        decide_tag(chapter, concept(label), Verdict.YES, None, for_chapter=True)
    assert command("train")["adopted"]
    assert match_scores() == before


def test_a_chapter_tag_in_a_real_manual_finds_the_subject_in_others_and_leaves_phrase_tags_alone(site, shared_data):
    command("import_ontology", Path(__file__).parents[2] / "samples" / "ontology.owl")
    for name in ("gdot-tia-manual-2013", "gdot-tia-manual-2015", "fhwa-hec22-ch05-pavement-drainage"):
        command("import_manual", shared_data / "manuals" / "pdf" / f"{name}.pdf", "--title", name)
    subject, before = add_concept("Third parties in the way"), match_scores()
    chapter = Section.objects.get(
        item__title="Utility and Railroad Coordination", edition__manual__title__endswith="2015", depth=1
    )
    decide_a_handful()
    decide_tag(chapter, subject, Verdict.YES, None, for_chapter=True)
    catch_up()
    assert command("train")["adopted"]
    assert match_scores() == before
    best = suggested_outside(chapter, subject)[:10]
    assert len(best) == 10
    assert all("utilit" in f"{it.title} {it.text}".lower() for it in best)
