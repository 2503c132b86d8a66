from typing import Any

from django import template
from django.contrib.auth.models import User
from django.utils.safestring import SafeString

from manuals.display import displayed
from manuals.models import Section
from ontology.facets import owned_by

register = template.Library()


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"


@register.filter
def body(section: Section) -> SafeString:
    """Without the links to concepts that its own page has, which would give its tags away."""
    return displayed(section.html, section.source_id)


@register.simple_tag
def charges_of(user: User) -> list[Any]:
    if not (facets := owned_by(user)):
        return []
    from tagging.quality import owners  # it loads NumPy

    return owners.charges_of(user, facets)
