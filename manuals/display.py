"""A section's stored HTML, made ready for a page."""

import re

from django.urls import reverse
from django.utils.safestring import SafeString

from manuals.reading.blocks import PICTURE_PREFIX

_PICTURE = re.compile(rf'(<(?:img|a) [^>]*?(?:src|href)="){PICTURE_PREFIX}([^"]+)')
_PLACED_PICTURE = re.compile(rf'(<(?:img|a) [^>]*?(?:src|href)=")[^"]*/sources/\d+/(?={PICTURE_PREFIX})')
_EMPTY_HEADER = re.compile(r'<th(?: scope="\w+")?((?: \w+span="\d+")*)(?: scope="\w+")?>\s*</th>')


def displayed(sanitised: str, source: int) -> SafeString:
    return scrolling(with_addresses(sanitised, source))


def with_addresses(sanitised: str, source: int) -> str:
    return _PICTURE.sub(rf"\1{reverse('source', args=[source])}{PICTURE_PREFIX}\2", sanitised)


def without_addresses(html: str) -> str:
    return _PLACED_PICTURE.sub(r"\1", html)


def picture_names(sanitised: str) -> set[str]:
    return {name for _, name in _PICTURE.findall(sanitised)}


def scrolling(html: str) -> SafeString:
    """A wide table scrolls by itself, also by keyboard, and pictures load as they come into view."""
    html = html.replace("<table>", '<div class="scrolls" tabindex="0"><table>').replace("</table>", "</table></div>")
    html = _EMPTY_HEADER.sub(r"<td\1></td>", html)  # a screen reader would announce a heading with no name
    return SafeString(html.replace("<img ", '<img loading="lazy" '))
