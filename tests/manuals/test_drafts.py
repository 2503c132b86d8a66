import pytest
from django.contrib.auth.models import Permission

from core.errors import Refusal
from manuals.models import Edition, Manual, Section
from manuals.outline_editing import change_outline, settled_document
from manuals.publishing import discard_draft, publish_edition
from portal.pipeline import catch_up
from tests.fixtures.library import add_manual, titles

MANUAL = """
    The cover.
    # 1 Policy
    Follow it.
    1.5 Lost heading
    More text.
    # 2 Culverts
    ## 2.1 Size
    ### 2.1.1 Least size
    ## 2.2 Cover
    Two feet.
"""


@pytest.fixture
def draft(site):
    return add_manual("Hydraulics", MANUAL, publish=False).editions.get()


def change(draft, action, text, **details):
    draft.refresh_from_db()
    source = draft.sources.get()
    at = [block.text for block in settled_document(source.reading).blocks].index(text)
    change_outline(draft, source.pk, action, at, None, seen=draft.changes, **details)
    return ["-" * section.depth + section.item.title for section in draft.sections.all()][1:]


@pytest.mark.parametrize(
    ("action", "text", "expected"),
    [
        ("promote", "Size", "-Policy -Culverts -Size --Least size --Cover"),
        ("demote", "Culverts", "-Policy --Culverts ---Size ----Least size ---Cover"),
        ("merge", "Size", "-Policy -Culverts --Least size --Cover"),
        ("merge", "Culverts", "-Policy --Size ---Least size --Cover"),
        ("split", "1.5 Lost heading", "-Policy -Lost heading -Culverts --Size ---Least size --Cover"),
        ("exclude", "Size", "-Policy -Culverts --Cover"),
    ],
)
def test_an_outline_can_be_reshaped(draft, action, text, expected):
    assert " ".join(change(draft, action, text)) == expected


def test_merging_loses_no_words_and_splitting_takes_it_back(draft):
    before = list(draft.sections.values_list("number", "item__title", "item__text", "item__key"))
    change(draft, "merge", "Cover")
    assert draft.sections.last().item.text == "2.2 Cover\nTwo feet."
    change(draft, "split", "2.2 Cover")
    change(draft, "promote", "Cover")
    assert list(draft.sections.values_list("number", "item__title", "item__text", "item__key")) == before


def test_an_excluded_section_is_in_the_report_and_can_come_back(draft, admin_client):
    change(draft, "exclude", "Cover")
    report = admin_client.get(f"/admin/manuals/draft/{draft.pk}/report/").text
    assert "Excluded by a librarian: 4 words" in report
    assert "Two feet." in report
    assert change(draft, "include", "Cover")[-1] == "--Cover"


def test_readers_see_a_draft_only_once_it_is_published_as_it_was_changed(draft, client):
    change(draft, "rename", "Front matter", number="0", title="About this manual")
    catch_up()
    assert titles() == []
    assert client.get(draft.sections.first().get_absolute_url()).status_code == 404
    publish_edition(draft, None)
    assert titles("about") == ["About this manual"]


def test_a_change_from_a_stale_page_is_refused(draft):
    change(draft, "exclude", "Cover")
    with pytest.raises(Refusal, match="changed after this page"):
        change_outline(draft, draft.sources.get().pk, "merge", 2, None, seen=0)


def test_a_draft_of_a_chapter_leaves_the_manual_alone_until_it_is_published(site, admin_client):
    add_manual("Hydraulics", MANUAL)
    draft = add_manual("Hydraulics", "# 2 Culverts\nAll new.", name="two.docx", publish=False).editions.get(
        partial=True
    )
    assert (titles("feet"), titles("new")) == (["Cover"], [])
    assert (
        "This replaces the earlier “2 Culverts”" in admin_client.get(f"/admin/manuals/draft/{draft.pk}/outline/").text
    )
    discard_draft(draft, None)
    assert (Edition.objects.count(), titles("feet")) == (1, ["Cover"])


def test_two_drafts_of_one_chapter_can_be_published_in_turn(site):
    manual = add_manual("Hydraulics", "# 1 Policy", name="one.docx")
    for text in ("First.", "Second."):
        add_manual("Hydraulics", f"# 2 Culverts\n{text}", name="two.docx", publish=False)
    for draft in manual.editions.filter(partial=True).order_by("pk"):
        publish_edition(draft, None)
    assert list(manual.latest_edition.sections.values_list("item__text", flat=True)) == ["", "Second."]


def test_discarding_the_only_draft_leaves_no_manual(draft, admin_client):
    admin_client.post(f"/admin/manuals/draft/{draft.pk}/discard/")
    assert (Manual.objects.count(), Section.objects.count()) == (0, 0)


def test_a_draft_needs_a_permission(draft, client, django_user_model):
    viewer = django_user_model.objects.create_user("viewer", is_staff=True)
    viewer.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    client.force_login(viewer)
    for page in ("outline/", "report/", "reshape/", "publish/", "discard/", "page/1/1.png"):
        assert client.post(f"/admin/manuals/draft/{draft.pk}/{page}").status_code == 403
    assert client.get(draft.sources.get().get_absolute_url()).status_code == 404
