"""Before a draft that follows an edition is published: what changes, and what that does to people's work."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern

from core.admin import signed_in
from core.attachments import attached_to
from core.errors import Refusal
from manuals.admin.drafts import DraftAdmin
from manuals.admin.forms import EditionDetailsForm
from manuals.carrying import plan_carrying
from manuals.changes import Changes, changes_between, redline_of, weigh
from manuals.editions import decide_match, describe_edition
from manuals.keys import Candidate, candidates, earlier_sections, matched
from manuals.memos import memos_for, save_memo
from manuals.models import Draft, Edition, EditReview, Memo
from manuals.places import paths_of
from manuals.publishing import publish_edition
from ontology.revisions import current_graph
from tagging.models import Decision
from tagging.resolving import ruling, standing_decisions


class PublishForm(EditionDetailsForm):
    keep_earlier = forms.BooleanField(
        label="Keep the earlier edition in force too",
        required=False,
        help_text="Search then shows each section once, from the latest edition that has it.",
    )
    memos = forms.ModelMultipleChoiceField(
        Memo.objects.none(),
        label="Memos that it incorporates",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="The others are shown on its sections too.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.partial:
            self.fields.clear()
        elif memos := memos_for(self.instance):
            self.fields["memos"].queryset = memos  # type: ignore[attr-defined]
        else:
            del self.fields["memos"]


class MatchForm(forms.Form):
    section = forms.IntegerField()
    key = forms.SlugField(required=False)


@dataclass
class TagShift:
    section: str
    gained: list[Decision]
    lost: list[Decision]


@admin.register(Draft)
class DraftWithChangesAdmin(DraftAdmin):
    def get_urls(self) -> list[URLPattern]:
        pages = [self.url_for("changes", self.changes_view), self.url_for("match", self.match_view, "<int:section>/")]
        return pages + super().get_urls()

    def changes_view(self, request: HttpRequest, draft: Edition) -> HttpResponse:
        form = PublishForm(request.POST if request.method == "POST" else None, instance=draft)
        if form.is_valid():
            try:
                return self._publish(request, draft, form)
            except Refusal as refusal:
                form.add_error(None, str(refusal))
        earlier = earlier_sections(draft)
        new, old = candidates(draft.sections.all()), candidates(earlier)
        found = matched(draft, new, old)
        changes = changes_between(earlier, draft.sections.all())
        weigh(changes.changed)
        attached = attached_to([version.key for version in changes.removed])
        merged = {old[index].key: new[into] for index, into in found.merged_into.items()}
        removed = [(it, merged.get(it.key), attached.get(it.key, [])) for it in changes.removed]
        return self.draft_page(
            request,
            draft,
            "changes",
            form=form,
            changes=changes,
            doubtful=[(new[index], old[found.pairs[index]]) for index in sorted(found.doubtful)],
            splits=[(new[index], old[source]) for index, source in sorted(found.split_from.items())],
            removed=sorted(removed, key=lambda row: not row[2]),
            attached_count=len(attached),
            shifts=_tag_shifts(changes, new, old),
            carries=plan_carrying(draft),
        )

    def _publish(self, request: HttpRequest, draft: Edition, form: PublishForm) -> HttpResponse:
        user = signed_in(request)
        with transaction.atomic():
            if not draft.partial:
                describe_edition(draft, user)
            publish_edition(draft, user, form.cleaned_data.get("keep_earlier", False))
            for memo in form.cleaned_data.get("memos", ()):
                memo.incorporated_in = draft
                save_memo(memo, list(memo.amendments.values_list("key", flat=True)), user)
        messages.success(request, "Published.")
        if EditReview.objects.filter(edition__manual=draft.manual, settled=False).exists():
            messages.warning(request, "Some corrections could not be carried over. They wait in the admin for review.")
        return redirect(draft.manual)

    def match_view(self, request: HttpRequest, draft: Edition, section: int) -> HttpResponse:
        chosen = get_object_or_404(draft.sections, pk=section)
        form = MatchForm({"section": section, "key": request.POST.get("key", "")})
        if request.method == "POST" and form.is_valid():
            decide_match(draft, section, form.cleaned_data["key"], signed_in(request))
            messages.success(request, f"Your answer for “{chosen}” is kept.")
            return redirect("admin:draft_changes", draft.pk)
        earlier = earlier_sections(draft)
        twin = earlier.filter(item__key=chosen.item.key_id).first()
        in_use = set(draft.collection.items.values_list("key", flat=True))
        options = [
            (key, f"{number} {title}")
            for key, number, title in earlier.values_list("item__key", "number", "item__title")
        ]
        groups = {
            "Without a successor": [option for option in options if option[0] not in in_use],
            "With one now": [option for option in options if option[0] in in_use],
        }
        redline = redline_of(twin, chosen)
        return self.draft_page(request, draft, "match", section=chosen, twin=twin, groups=groups, redline=redline)


def _tag_shifts(changes: Changes, new: list[Candidate], old: list[Candidate]) -> list[TagShift]:
    """The sections that would come under other chapter tags, or out from under them."""
    standing = standing_decisions({section.key for section in (*new, *old)})
    if not standing or not changes.moved:
        return []
    graph = current_graph()
    paths = paths_of([section.id for section in (*new, *old) if section.id])
    before = {section.key: ruling(paths[section.id or 0], standing, graph) for section in old}
    shifts = []
    for section in new:
        if section.key in before:
            was, now = before[section.key], ruling(paths[section.id or 0], standing, graph)
            if gained_and_lost := _difference(was, now):
                shifts.append(TagShift(str(section), *gained_and_lost))
    return shifts


def _difference(was: dict[int, Decision], now: dict[int, Decision]) -> tuple[list[Decision], list[Decision]] | None:
    def only_in(ours: dict[int, Decision], theirs: dict[int, Decision]) -> list[Decision]:
        return [it for concept, it in ours.items() if concept not in theirs or theirs[concept].verdict != it.verdict]

    both = only_in(now, was), only_in(was, now)
    return both if any(both) else None
