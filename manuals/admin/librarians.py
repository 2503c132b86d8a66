from typing import Any

from django.http import HttpRequest

from core.admin import WithHistory


class ForLibrarians(WithHistory):
    """For the parts of a manual, which whoever may change manuals may change."""

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("manuals.change_manual")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
