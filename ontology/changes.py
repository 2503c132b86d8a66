"""Every change to concepts: made at once or proposed, then approved or declined, and perhaps reverted."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from core.errors import Refusal
from core.history import name_of, record
from ontology.edits import Edit
from ontology.models import Change, ReviewPolicy
from ontology.planning import Plan, plan
from ontology.revisions import current_graph, revising
from ontology.storing import store_edits, store_plan


def needs_second_expert() -> bool:
    return ReviewPolicy.objects.filter(second_expert=True).exists()


def submit(edits: Sequence[Edit], user: User | None, summary: str = "", **details: Any) -> Change | None:
    """An expert's change. It is made at once unless the site wants a second expert. None if it would change nothing.

    `details` are further fields of the Change. Without a user it comes from a command, which needs no approval.
    """
    with revising() as revision:
        planned = plan(edits, current_graph())
        if not planned.edits and not details.get("facets"):
            return None
        change = _new(summary or planned.edits[0].summary, user, {"endorser": user, **details})
        if user and needs_second_expert():
            store_edits(change, edits)
        else:
            _apply(change, planned, revision, user)
    return change


@transaction.atomic
def propose(edits: Sequence[Edit], user: User | None, summary: str = "", **details: Any) -> Change:
    """For an expert to approve: a reader's suggestion, or an import that has not been looked at."""
    change = _new(summary or edits[0].summary, user, details)
    store_edits(change, edits)
    return change


def approve(change: Change, user: User, edits: Sequence[Edit] | None = None) -> Change:
    """Apply it, or be the first of its two experts. `edits` replace its own, which makes this expert the first."""
    with revising() as revision:
        change = _still_proposed(change)
        planned = plan(change.edits() if edits is None else edits, current_graph())
        if edits is not None:
            change.endorser = None
        if needs_second_expert() and change.endorser == user:
            raise Refusal("Another expert must approve this change, as you have made or approved it.")
        if needs_second_expert() and change.endorser is None:
            change.endorser = user
            change.save()
            if edits is not None:
                store_edits(change, edits)
        else:
            _apply(change, planned, revision, user)
    return change


@transaction.atomic
def decline(change: Change, user: User) -> None:
    _decide(_still_proposed(change), Change.State.DECLINED, user)


def reversal_of(change: Change) -> list[Edit]:
    if change.state != Change.State.APPLIED:
        raise Refusal("Only a change that has been applied can be reverted.")
    return [Edit(edit.after, edit.before) for edit in change.edits()]


def revert(change: Change, user: User | None) -> Change:
    """Later changes stay. If one of them changed the same thing, this is refused."""
    reversal = submit(reversal_of(change), user, f"Reverted: {change.summary}", reverts=change)
    if reversal is None:
        raise Refusal("Everything that it changed has been put back already.")
    return reversal


def _new(summary: str, user: User | None, details: dict[str, Any]) -> Change:
    return Change.objects.create(summary=summary, author=user, who=name_of(user), **details)


def _still_proposed(change: Change) -> Change:
    change = Change.objects.select_for_update().get(pk=change.pk)
    if change.state != Change.State.PROPOSED:
        raise Refusal(f"This change has been {change.state} already, by {change.decided_by}.")
    return change


def _apply(change: Change, planned: Plan, revision: int, user: User | None) -> None:
    store_plan(planned, revision, change.facets)
    store_edits(change, planned.edits)
    _decide(change, Change.State.APPLIED, user)
    record(user, change, change.summary)


def _decide(change: Change, state: Change.State, user: User | None) -> None:
    change.state, change.decided, change.decided_by = state, timezone.now(), name_of(user)
    change.save()
