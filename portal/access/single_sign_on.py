"""OpenID Connect, through django-allauth. An account is known by the provider's id alone, never by name or email."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.module_loading import import_string

log = logging.getLogger("milepost.access")

VIEWS = "allauth.socialaccount.providers.openid_connect.views"


class Accounts(DefaultAccountAdapter):  # type: ignore[misc]
    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """The menu shows that they are signed in."""

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        return _back(request, "Your account on this site is turned off. Ask an administrator.")


class ProviderAccounts(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        if sociallogin.state.get("process", "login") != "login":
            raise ImmediateHttpResponse(_back(request, "Accounts cannot be joined."))
        if sociallogin.is_existing:
            _follow_provider(sociallogin)

    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> User:
        user: User = super().save_user(request, sociallogin, form)
        _follow_provider(sociallogin)
        return user

    def on_authentication_error(self, request: HttpRequest, provider: Any, error: Any = None, **details: Any) -> None:
        log.warning("Single sign-on failed: %s (%r)", error, details.get("exception"))
        raise ImmediateHttpResponse(_back(request, "That sign-in was cancelled, or did not work. Try again."))


@transaction.atomic
def _follow_provider(sociallogin: Any) -> None:
    """Membership of the groups that the settings map follows the provider. That of other groups is left alone."""
    user, data = sociallogin.user, sociallogin.account.extra_data
    claimed = (data.get("id_token", {}) | data.get("userinfo", {})).get(settings.OIDC_CLAIM) or []
    claimed = [claimed] if isinstance(claimed, str) else claimed
    wanted = {ours for theirs, ours in settings.OIDC_GROUPS if theirs in claimed}
    user.groups.remove(*Group.objects.filter(name__in={ours for _, ours in settings.OIDC_GROUPS} - wanted))
    user.groups.add(*(Group.objects.get_or_create(name=name)[0] for name in wanted))
    log.info("%s signed in through the provider", user)


def _back(request: HttpRequest, cause: str) -> HttpResponse:
    messages.error(request, cause)
    return redirect("sign_in")


@login_not_required
def _step(request: HttpRequest, provider_id: str, view: str) -> HttpResponse:
    """allauth's views are loaded only on a site that has a provider."""
    from requests import RequestException

    if not settings.OIDC_URL:
        raise Http404
    try:
        return import_string(f"{VIEWS}.{view}")(request, provider_id)  # type: ignore[no-any-return]
    except RequestException as error:
        log.error("The provider of single sign-on is not answering: %s", error)
        return _back(request, "Single sign-on is not answering. Try again later.")


urlpatterns = [
    path("account/oidc/<slug:provider_id>/", _step, {"view": "login"}, "openid_connect_login"),
    path("account/oidc/<slug:provider_id>/callback/", _step, {"view": "callback"}, "openid_connect_callback"),
]
