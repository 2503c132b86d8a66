"""Carrying what librarians did by hand into a new edition, or else into their list of things to review."""

import re
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from manuals.correcting import Content, Where, content_of, insert_section, set_content, snapshot
from manuals.display import picture_names
from manuals.keys import earlier_sections
from manuals.models import Edit, Edition, EditReview, Section, SourceFile
from manuals.pictures import copy_picture
from manuals.reading.plain import cleaned

_PICTURE = re.compile(r'<img [^>]*>|<p class="source">.*?</p>', re.DOTALL)  # or the links to a table as printed
_OF_TEXT = (Edit.Kind.CORRECTED, Edit.Kind.WRITTEN)


@dataclass
class Carry:
    edit: Edit
    section: Section | None  # as it is in the earlier text
    obstacle: str = ""  # why it goes to review; without one, it carries over


def plan_carrying(draft: Edition) -> list[Carry]:
    earlier = earlier_sections(draft).select_related("item", "parent__item", "source")
    edits = Edit.objects.filter(Q(key__in=earlier.values("item__key")) | Q(edition=draft.base)) if draft.base else None
    if not edits:
        return []
    texts = {edit.key_id: edit for edit in reversed(edits) if edit.kind in _OF_TEXT}
    ours = [edit for edit in reversed(edits) if edit.edition_id == draft.base_id]
    moves = {edit.key_id: edit for edit in ours if edit.kind == Edit.Kind.MOVED}
    deletions = {edit.key_id: edit for edit in ours if edit.kind == Edit.Kind.DELETED}
    old = {section.item.key_id: section for section in earlier.filter(item__key__in={it.key_id for it in edits})}
    twins = draft.sections.select_related("item", "parent__item").filter(item__key__in=old)
    new = {section.item.key_id: section for section in twins}
    plan: list[Carry] = []
    for key, section in old.items():
        if key in texts and (section.imported or section.hand_written):
            plan += _carry_text(draft, texts[key], section, new.get(key), plan)
        if key in moves and key in new and _place(new[key], earlier) != _place(section, draft.sections.all()):
            plan.append(Carry(moves[key], section, "The new text has it in another place."))
        elif key in moves and key not in new and draft.partial and not section.hand_written:
            plan.append(Carry(moves[key], section, "The chapter that it was moved to is replaced, and it goes too."))
    arriving = _wordings(draft.sections.all()) - _wordings(earlier)
    return plan + [
        Carry(edit, None, "The new text has it again.")
        for key, edit in (moves | deletions).items()
        if key not in old and (edit.before["title"], edit.before["hash"]) in arriving
    ]


def _wordings(sections: QuerySet[Section]) -> set[tuple[str, str]]:
    return set(sections.values_list("item__title", "item__hash"))


def _place(section: Section, others: QuerySet[Section]) -> tuple[str | None, set[str]]:
    """Its parent, and those of its earlier siblings that are its siblings among the others too."""
    parent = _above(section)
    family = others.filter(parent__item__key=parent) if parent else others.filter(parent=None)
    before = section.edition.sections.filter(parent=section.parent_id, position__lt=section.position)
    return parent, set(before.filter(item__key__in=family.values("item__key")).values_list("item__key", flat=True))


def _edited_in(draft: Edition) -> QuerySet[Edit]:
    """A draft has edits of its own if it was published and taken back."""
    return draft.edits.filter(kind__in=_OF_TEXT)


def _carry_text(draft: Edition, edit: Edit, old: Section, new: Section | None, plan: list[Carry]) -> list[Carry]:
    if new is None and old.hand_written:
        coming = {carry.edit.key_id for carry in plan if not carry.obstacle}
        has_place = old.parent is None or _above(old) in coming or _counterpart(draft, old.parent)
        return [Carry(edit, old, "" if has_place else "The section that it was in is gone.")]
    if new is None:
        return [Carry(edit, old, "The new text does not have this section.")]
    if _edited_in(draft).filter(key=edit.key_id).exists():
        return [] if edit.edition == draft else [Carry(edit, old, "It has been corrected in the new text too.")]
    if new.hand_written:
        return [Carry(edit, old)]
    source, was = new.imported or snapshot(new), old.imported or {}
    if (source["title"], source["hash"]) == (old.item.title, old.item.hash) and source["hash"] != was.get("hash"):
        return []  # the source now says what the librarian did
    if source["hash"] != was.get("hash"):
        return [Carry(edit, old, "The source text has changed.")]
    figures = [[tag[:2] for tag in _PICTURE.findall(side["html"])] for side in (was, source)]
    return [
        Carry(edit, old, "" if old.html == was["html"] or figures[0] == figures[1] else "Its figures have changed.")
    ]


def carry_edits(draft: Edition) -> list[str]:
    """Call this as the draft is published. Returns a note for each edit that goes to review."""
    carried_before = draft.sections.filter(imported__isnull=False).exclude(
        item__key__in=_edited_in(draft).values("key")
    )
    for section in carried_before:  # it was taken back, and those corrections may have changed since
        set_content(section, content_of(section.imported or {}))
    notes = []
    for carry in plan_carrying(draft):
        if carry.obstacle:
            EditReview.objects.get_or_create(edit=carry.edit, edition=draft, defaults={"cause": carry.obstacle})
            notes.append(f"To review: {carry.edit}. {carry.obstacle}")
        elif (old := carry.section) and (new := _counterpart(draft, old)):
            set_content(new, _carried(old, new))
        elif old:
            beside, where = _place_for(draft, old)
            content = Content(old.number, old.item.title, _with_pictures(old.html, old.source, beside.source))
            insert_section(beside, where, old.item.key_id, content)
    draft.refresh_from_db()
    return notes


def _carried(old: Section, new: Section) -> Content:
    """The new number, title and pictures stand, unless they are what was corrected."""
    if not old.imported:
        return Content(old.number, old.item.title, _with_pictures(old.html, old.source, new.source))
    number = old.number if new.number == old.imported["number"] else new.number
    title = old.item.title if new.item.title == old.imported["title"] else new.item.title
    if old.html == old.imported["html"]:
        return Content(number, title, new.html)
    pairs = zip(_PICTURE.findall(old.imported["html"]), _PICTURE.findall(new.html), strict=True)
    successors = {_name(before): (before, after) for before, after in pairs}

    def renewed(picture: re.Match[str]) -> str:
        if _name(picture[0]) not in successors:
            return _with_pictures(picture[0], old.source, new.source)
        before, after = successors[_name(picture[0])]
        return str(after) if cleaned(picture[0]) == cleaned(before) else picture[0].replace(_name(before), _name(after))

    return Content(number, title, _PICTURE.sub(renewed, old.html))


def _name(picture: str) -> str:
    return min(picture_names(picture), default=picture)


def _with_pictures(html: str, source: SourceFile, target: SourceFile) -> str:
    for name in picture_names(html):
        html = html.replace(name, copy_picture(source, name, target))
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
