"""Limits on guessing passwords. The counts are in the database, so they hold across processes and machines."""

from collections.abc import Mapping
from datetime import timedelta

from django.conf import settings
from django.db.models import Count
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from core.errors import Refusal
from portal.models import Knock

MINUTES = 15
# A whole office may share one address, and a stranger's guesses must not easily lock an owner out.
FROM_ONE_PLACE, ON_ONE_ACCOUNT, FROM_ONE_ADDRESS = 5, 50, 100


class Throttled(Refusal):
    def __init__(self) -> None:
        super().__init__(f"There have been too many attempts. Wait {MINUTES} minutes and try again.")


def address_of(request: HttpRequest) -> str:
    """Only what the site's own proxies have added to the header is believed."""
    hops = [*filter(None, request.headers.get("X-Forwarded-For", "").split(",")), request.META.get("REMOTE_ADDR", "")]
    return str(hops[max(0, len(hops) - 1 - settings.PROXIES)].strip())


def limits_on(action: str, account: str, request: HttpRequest) -> dict[str, int]:
    account, address = account.casefold(), address_of(request)
    limits = {(account, address): FROM_ONE_PLACE, (account, ""): ON_ONE_ACCOUNT, ("", address): FROM_ONE_ADDRESS}
    return {salted_hmac(action, repr(who), algorithm="sha256").hexdigest(): most for who, most in limits.items()}


def knock(limits: Mapping[str, int]) -> list[Knock]:
    """It is counted before it is judged, so that guesses sent at once cannot all slip through."""
    _check(limits, 1)  # so that a flood costs no writes
    knocks = Knock.objects.bulk_create(Knock(counter=it) for it in limits)
    _check(limits, 0)
    return knocks


def forgive(knocks: list[Knock]) -> None:
    """These, and the earlier slips on that account from that place."""
    (Knock.objects.filter(pk__in=[it.pk for it in knocks]) | Knock.objects.filter(counter=knocks[0].counter)).delete()


def forget_old_knocks() -> None:
    Knock.objects.filter(when__lt=timezone.now() - timedelta(minutes=MINUTES)).delete()


def _check(limits: Mapping[str, int], more: int) -> None:
    recent = Knock.objects.filter(counter__in=limits, when__gte=timezone.now() - timedelta(minutes=MINUTES))
    if any(count + more > limits[counter] for counter, count in recent.values_list("counter").annotate(Count("pk"))):
        raise Throttled
