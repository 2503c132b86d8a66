"""Saying who may read a manual or a collection of records: on a form, or by the groups' names."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import Model

from core.errors import Refusal
from core.history import record
from core.models import Readership
from core.visibility import Access, Visitor

Level = Readership.Level


def access_for(level: str, groups: Iterable[Group], user: Visitor) -> Access:
    """Groups win over the level, so that a slip makes less readable and never more."""
    ids = tuple(sorted(it.pk for it in groups))
    if level == Level.GROUPS and not ids:
        raise Refusal("Tick the groups that may read it.")
    access = Access(Level.GROUPS.value if ids else level, ids)
    if not access.admits(user):
        raise Refusal("You are in none of these groups, so you could not open it again.")
    return access


def groups_named(names: Iterable[str]) -> list[Group]:
    known = {it.name.casefold(): it for it in Group.objects.all()}
    try:
        return [known[name.strip().casefold()] for name in names]
    except KeyError as name:
        raise Refusal(f"There is no group called “{name.args[0]}”. An administrator can add it.") from name


@transaction.atomic
def limit(subject: Model, readership: Readership, access: Access, user: User | None) -> None:
    """It holds from the next request, as the index need not be told."""
    if (before := Access.of(readership)) != access:
        access.given_to(readership)
        record(user, subject, f"Changed who may read “{subject}”: {access}", str(before), str(access))


class AccessForm(forms.Form):
    """To be mixed into a form, whose `user` is then set before it is checked."""

    readers = forms.ChoiceField(label="Who may read it", choices=Level.choices, initial=Level.EVERYONE, required=False)
    groups = forms.ModelMultipleChoiceField(
        Group.objects.order_by("name"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With any ticked, only their members and the administrators can find or open it.",
    )
    user: Visitor
    access: Access

    def start_from(self, access: Access) -> None:
        self.initial = {**self.initial, "readers": access.level, "groups": access.groups}

    def clean(self) -> dict[str, Any] | None:
        if "readers" in self.cleaned_data and "groups" in self.cleaned_data:
            stated = self.cleaned_data["readers"]
            try:
                self.access = access_for(stated or self["readers"].initial, self.cleaned_data["groups"], self.user)
            except Refusal as refusal:
                self.add_error("groups", str(refusal))
        return super().clean()
