"""API tokens. Each acts as its user, with what that user may do at the time."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from core.errors import Refusal
from core.history import record
from portal.models import Token

MOST_TOKENS = 20  # for one user
LIFETIMES = {30: "30 days", 90: "90 days", 365: "A year"}


@transaction.atomic
def create_token(owner: User, name: str, days: int, user: User | None) -> str:
    """Gives the secret, which cannot be shown again."""
    if not 0 < len(name) <= 100 or not 0 < days <= 3650:
        raise Refusal("A token needs a name of up to 100 characters, and lasts from a day to ten years.")
    if Token.objects.filter(user=owner).count() >= MOST_TOKENS:
        raise Refusal(f"An account can have {MOST_TOKENS} tokens at most. Revoke one first.")
    secret = f"milepost_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(
        user=owner, name=name, digest=_digest(secret), expires=timezone.now() + timedelta(days)
    )
    record(user, token, f"Made the API token “{name}” for {owner}")
    return secret


@transaction.atomic
def revoke_token(token: Token, user: User) -> None:
    record(user, token, f"Revoked the API token “{token}” of {token.user}")
    token.delete()


def owner_of(secret: str) -> User | None:
    valid = User.objects.filter(tokens__digest=_digest(secret), tokens__expires__gt=timezone.now(), is_active=True)
    return next(iter(valid), None)


def _digest(secret: str) -> str:
    """A quick hash is enough, as the secret is too long to guess."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
