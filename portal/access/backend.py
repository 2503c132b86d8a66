"""Django's own accounts, with the roles' permissions and a limit on guesses."""

import logging
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest

from portal.access import throttling
from portal.access.roles import permissions_of

log = logging.getLogger("milepost.access")


class Backend(ModelBackend):
    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **others: Any
    ) -> User | None:
        if request is None or username is None:
            return super().authenticate(request, username, password, **others)
        knocks = throttling.knock(throttling.limits_on("sign in", username, request))
        if user := super().authenticate(request, username, password, **others):
            throttling.forgive(knocks)
        log.info("%s from %s", f"{user} signed in" if user else "A wrong password", throttling.address_of(request))
        return user

    def get_group_permissions(self, user_obj: Any, obj: Any = None) -> set[str]:
        if not user_obj.is_active or obj is not None:
            return set()
        return super().get_group_permissions(user_obj) | permissions_of(user_obj.groups.values_list("name", flat=True))
