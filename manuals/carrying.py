"""Carrying what librarians did by hand into a new edition, or else into their list of things to review."""

from dataclasses import dataclass

from django.db.models import Q

from manuals.correcting import Content, Where, insert_section, set_content, snapshot
from manuals.display import picture_names
from manuals.keys import earlier_sections
from manuals.models import Edit, Edition, EditReview, Section, SourceFile
from manuals.pictures import copy_picture


@dataclass
class Carry:
    edit: Edit
    section: Section | None  # as it is in the earlier text
    obstacle: str = ""  # why it goes to review; without one, it carries over


def plan_carrying(draft: Edition) -> list[Carry]:
    earlier = earlier_sections(draft).select_related("item", "parent__item", "source")
    edits = Edit.objects.filter(Q(key__in=earlier.values("item__key")) | Q(edition=draft.base, kind=Edit.Kind.DELETED))
    last = {(edit.key_id, edit.kind): edit for edit in edits.reverse()}
    if not last:
        return []
    old = {section.item.key_id: section for section in earlier.filter(item__key__in={key for key, _ in last})}
    ours = draft.sections.select_related("item", "parent__item")
    new = {section.item.key_id: section for section in ours.filter(item__key__in=old)}
    plan: list[Carry] = []
    for key, section in old.items():
        edit = last.get((key, Edit.Kind.CORRECTED)) or last.get((key, Edit.Kind.WRITTEN))
        if edit and (section.imported or section.hand_written):
            plan += _carry_text(draft, edit, section, new.get(key), plan)
        moved = last.get((key, Edit.Kind.MOVED))
        if moved and moved.edition == draft.base and key in new and _above(new[key]) != _above(section):
            plan.append(Carry(moved, section, "The new text has it in another place."))
    texts = set(ours.values_list("item__title", "item__hash"))
    for (_, kind), edit in last.items():
        if (
            kind == Edit.Kind.DELETED
            and edit.key_id not in old
            and (edit.before["title"], edit.before["hash"]) in texts
        ):
            plan.append(Carry(edit, None, "The new text has it again."))
    return plan


def _carry_text(draft: Edition, edit: Edit, old: Section, new: Section | None, plan: list[Carry]) -> list[Carry]:
    if new is None and old.hand_written:
        coming = {carry.edit.key_id for carry in plan if not carry.obstacle}
        has_place = old.parent is None or _above(old) in coming or _counterpart(draft, old.parent)
        return [Carry(edit, old, "" if has_place else "The section that it was in is gone.")]
    if new is None:
        return [Carry(edit, old, "The new text does not have this section.")]
    if (new.item.title, new.item.hash) == (old.item.title, old.item.hash) and new.item.hash != (old.imported or {}).get(
        "hash"
    ):
        return []  # the source now says what the librarian did
    unchanged = old.imported and (new.imported or snapshot(new))["hash"] == old.imported["hash"]
    return [Carry(edit, old, "" if unchanged else "The source text has changed.")]


def carry_edits(draft: Edition) -> list[str]:
    """Call this as the draft is published. Returns a note for each edit that goes to review."""
    notes = []
    for carry in plan_carrying(draft):
        if carry.obstacle:
            EditReview.objects.get_or_create(edit=carry.edit, edition=draft, defaults={"cause": carry.obstacle})
            notes.append(f"To review: {carry.edit}. {carry.obstacle}")
        elif old := carry.section:
            new = _counterpart(draft, old)
            if new and old.imported:
                # The new number and title stand, unless they are the ones that were corrected.
                number = old.number if new.number == old.imported["number"] else new.number
                title = old.item.title if new.item.title == old.imported["title"] else new.item.title
                edited = old.html != old.imported["html"]
                set_content(new, Content(number, title, _with_pictures(old, new.source) if edited else new.html))
            else:
                beside, where = _place_for(draft, old)
                content = Content(old.number, old.item.title, _with_pictures(old, beside.source))
                insert_section(beside, where, old.item.key_id, content)
    draft.refresh_from_db()
    return notes


def _with_pictures(old: Section, source: SourceFile) -> str:
    html = old.html
    for name in picture_names(html):
        html = html.replace(name, copy_picture(old.source, name, source))
    return html


def _above(section: Section) -> str | None:
    return section.parent.item.key_id if section.parent else None


def _counterpart(draft: Edition, old: Section) -> Section | None:
    return draft.sections.filter(item__key=old.item.key_id).first()


def _place_for(draft: Edition, old: Section) -> tuple[Section, Where]:
    """After the nearest section before it that is still its sibling, or else first among them."""
    parent = _counterpart(draft, old.parent) if old.parent else None
    family = draft.sections.filter(parent=parent)
    before = old.edition.sections.filter(parent=old.parent, position__lt=old.position).reverse()
    for key in before.values_list("item__key", flat=True):
        if sibling := family.filter(item__key=key).first():
            return sibling, "after"
    first = family.first()
    return (first, "before") if first else (parent or draft.sections.all()[0], "inside")
