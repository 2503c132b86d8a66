"""Readers' flags on tags that they think wrong. Each waits in the review queue for a decision."""

from core.visibility import Visitor
from tagging.decisions import open_flags
from tagging.models import Flag

MOST_OPEN = 5  # on one tag, from visitors who are not signed in


def flag_tag(key: str, concept: int, user: Visitor, note: str) -> None:
    """It changes nothing that others see."""
    who = user.get_username()
    same = open_flags().filter(key=key, concept=concept, who=who)
    if not same.filter(note=note).exists() and (who or same.count() < MOST_OPEN):
        Flag.objects.create(key_id=key, concept_id=concept, who=who, note=note)
