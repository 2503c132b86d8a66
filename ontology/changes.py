"""Every change to concepts: made at once or proposed, then approved or declined, and perhaps reverted."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.db.models.fields.json import KT
from django.utils import timezone

from core.errors import Refusal
from core.history import name_of, record
from ontology.edits import Edit
from ontology.models import Change, Comment, Concept, Facet, ReviewPolicy
from ontology.planning import Plan, plan
from ontology.revisions import current_graph, revising
from ontology.storing import store_edits, store_plan

# A discussion is shown on one page.
LONGEST_COMMENT = 4000
MOST_COMMENTS = 200


def needs_second_expert() -> bool:
    return ReviewPolicy.objects.filter(second_expert=True).exists()


@transaction.atomic
def require_second_expert(required: bool, user: User | None) -> None:
    policy = ReviewPolicy.objects.select_for_update().first() or ReviewPolicy(pk=1)
    if policy.second_expert != required:
        policy.second_expert = required
        policy.save()
        summary = f"{'Required' if required else 'Stopped requiring'} a second expert’s approval"
        record(user, policy, summary, {"second expert": not required}, {"second expert": required})


def awaiting_review() -> int:
    return Change.objects.filter(state=Change.State.PROPOSED).count()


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
    if user and change.origin != Change.Origin.IMPORT and user.has_perms(permissions_for(change)):
        change.endorser = user  # an expert's own suggestion
        change.save()
    return change


def approve(change: Change, user: User, edits: Sequence[Edit] | None = None, seen: int | None = None) -> Change:
    """Apply it, or be the first of its two experts. Other `edits` than its own make this expert the first.

    `seen` is the version of it that the expert has read.
    """
    with revising() as revision:
        change = _still_proposed(change)
        if seen not in (None, change.version):
            raise Refusal("Another expert has edited this proposal since you opened it. Read it again first.")
        planned = plan(change.edits() if edits is None else edits, current_graph())
        if not planned.edits and not change.facets:
            raise Refusal("The ontology has all of this already, so there is nothing to approve. Decline it instead.")
        if edits is not None and list(edits) != change.edits():
            _take_over(change, edits, user)
        if not needs_second_expert() or change.endorser not in (None, user):
            _apply(change, planned, revision, user)
        elif change.endorser:
            raise Refusal("Another expert must approve this change, as you have made or approved it.")
        else:
            change.endorser = user
            change.save()
            record(user, change, f"Approved, as the first of two experts: {change.summary}")
    return change


@transaction.atomic
def decline(change: Change, user: User, reason: str = "") -> None:
    _decide(_still_proposed(change), Change.State.DECLINED, user)
    if reason:
        Comment.objects.create(change=change, who=name_of(user), text=reason)
    record(user, change, f"Declined: {change.summary}")


@transaction.atomic
def add_comment(change: Change, user: User, text: str) -> None:
    if change.comments.count() >= MOST_COMMENTS:
        raise Refusal(f"A discussion can have {MOST_COMMENTS} comments at most, and this one is full.")
    Comment.objects.create(change=change, who=name_of(user), text=text)


def check_revertible(change: Change) -> None:
    if change.state != Change.State.APPLIED:
        raise Refusal("Only a change that has been applied can be reverted.")
    if (reversal := change.standing_reversal()) and reversal.state == Change.State.PROPOSED:
        raise Refusal(f"Reverting it has been proposed already, by {reversal.who}, and awaits a second expert.")
    if reversal:
        raise Refusal(f"This change has been reverted already, by {reversal.who}.")


def reversal_of(change: Change) -> list[Edit]:
    check_revertible(change)
    return [Edit(edit.after, edit.before) for edit in change.edits()]


def revert(change: Change, user: User | None, note: str = "") -> Change:
    """Later changes stay. If one of them changed the same thing, this is refused."""
    with revising():  # so that two who revert it take turns
        change.refresh_from_db()
        edits, missing = reversal_of(change), new_facets(change, reverting=True)
        facets = [it for it in change.facets if it[0] in missing]
        reversal = submit(edits, user, f"Reverted: {change.summary}", reverts=change, note=note, facets=facets)
    if reversal is None:
        raise Refusal("Everything that it changed has been put back already.")
    return reversal


def new_facets(change: Change, reverting: bool = False) -> list[str]:
    """The names of those that applying or reverting it would add."""
    used = change.rows.order_by().values_list(KT("before__facet" if reverting else "after__facet"), flat=True)
    names = [*(name for name, *_ in change.facets if not reverting), *sorted(filter(None, used.distinct()))]
    known = {name.casefold() for name in Facet.objects.values_list("name", flat=True)}
    return [name for name in dict.fromkeys(names) if name.casefold() not in known]


def permissions_for(change: Change, reverting: bool = False) -> list[str]:
    """Those that it takes to apply or revert it, in the ontology as it is now."""
    deletes = Q(before__isnull=True) if reverting else Q(after__isnull=True)
    exists = Exists(Concept.objects.filter(iri=OuterRef("iri")))
    kinds = {"add": ~deletes & ~exists, "change": ~deletes & exists, "delete": deletes}
    needed = [f"ontology.{verb}_concept" for verb, rows in kinds.items() if change.rows.filter(rows).exists()]
    return needed + ["ontology.add_facet"] * bool(new_facets(change, reverting)) or ["ontology.change_concept"]


def _take_over(change: Change, edits: Sequence[Edit], user: User) -> None:
    """An approval of the earlier version does not count for this one."""
    Comment.objects.create(change=change, who=name_of(user), text="Edited it before approving it.")
    if change.origin == Change.Origin.EDIT and edits and not change.reverts:
        change.summary = edits[0].summary
    change.endorser = None
    store_edits(change, edits)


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
