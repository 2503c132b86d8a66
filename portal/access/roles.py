"""The ready-made roles. Each is a group whose permissions are given here, so they follow each release."""

from collections.abc import Iterable
from typing import NamedTuple

from django.contrib.auth.models import Group, Permission

from core.visibility import Visitor


class Role(NamedTuple):
    purpose: str
    permissions: frozenset[str] | None  # None for all


def _managing(app: str, *models: str) -> set[str]:
    return {f"{app}.{verb}_{model}" for model in models for verb in ("view", "add", "change", "delete")}


_SEARCH = {*_managing("search", "bestanswer", "searchtest"), "search.view_searchcount"}
_QUALITY = {"tagging.view_sample", "tagging.change_threshold"}
ROLES = {
    "Reader": Role("Reads, saves searches and suggests terms, as anyone with an account can.", frozenset()),
    "Expert": Role(
        "Edits the ontology, synonyms and thresholds, and tunes search.",
        frozenset({*_managing("ontology", "concept", "facet"), *_managing("search", "synonymrule")})
        | _SEARCH
        | _QUALITY,
    ),
    "Librarian": Role(
        "Imports manuals and records, tags them, and reviews what the methods find.",
        frozenset(_managing("manuals", "manual"))
        | _managing("records", "recordset", "record", "register", "storedfield", "linkage")
        | {"records.add_recordmodel", "search.view_vector", "tagging.view_batch", "tagging.add_decision"}
        | {f"tagging.{it}" for it in ("view_trainedmodel", "add_trainedmodel", "add_labelfile", "delete_labelfile")}
        | _SEARCH
        | _QUALITY,
    ),
    "Administrator": Role("Does everything, manages accounts, and reads what is limited to groups.", None),
}


def permissions_of(group_names: Iterable[str]) -> set[str]:
    roles = [ROLES[name].permissions for name in group_names if name in ROLES]
    if None in roles:
        every = Permission.objects.order_by().values_list("content_type__app_label", "codename")
        return {f"{app}.{codename}" for app, codename in every}
    return {permission for role in roles for permission in role or ()}


def create_roles() -> None:
    missing = ROLES.keys() - set(Group.objects.values_list("name", flat=True))
    Group.objects.bulk_create([Group(name=name) for name in ROLES if name in missing], ignore_conflicts=True)


def has_tools(user: Visitor) -> bool:
    """Whether the admin is open to them. A role or any permission opens it."""
    return user.is_active and (user.is_staff or user.is_superuser or bool(user.get_all_permissions()))
