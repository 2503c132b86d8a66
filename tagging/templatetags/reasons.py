from collections.abc import Sequence

from django import template

from core.visibility import Visitor
from manuals.catalogue import misses_manuals
from tagging.methods.evidence import LIKENESS

register = template.Library()


@register.filter
def told_to(reasons: Sequence[str], user: Visitor) -> list[str]:
    """A learned tag's reasons name its examples, which may be in a manual that this visitor may not read."""
    start, unnamed = LIKENESS.partition("{}")[0], LIKENESS.format("other texts")
    return [unnamed if it.startswith(start) and misses_manuals(user) else it for it in reasons or ()]
