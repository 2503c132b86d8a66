"""The addresses of pages, without the time that `reverse` takes."""

from functools import cache

from django.urls import reverse

from manuals.models import Edition
from search.hits import section_url_parts


@cache
def address(name: str) -> str:
    return reverse(name)


def section_url(key: str, pinned_to: Edition | int | None = None) -> str:
    """Without an edition, it leads to the latest one in force that has the section."""
    edition = pinned_to.pk if isinstance(pinned_to, Edition) else pinned_to
    return key.join(section_url_parts()) + (f"?edition={edition}" if edition else "")
