"""A section's stored HTML, made ready for a page."""

import re

from django.urls import reverse
from django.utils.safestring import SafeString

from manuals.reading.blocks import PICTURE_PREFIX

_PICTURE = re.compile(rf'<(img|a) ([^>]*?)(src|href)="{PICTURE_PREFIX}')


def displayed(sanitised: str, source: int) -> SafeString:
    pictures = reverse("source", args=[source]) + PICTURE_PREFIX
    html = _PICTURE.sub(rf'<\1 \2\3="{pictures}', sanitised).replace("<img ", '<img loading="lazy" ')
    # A wide table scrolls by itself, also by keyboard.
    html = html.replace("<table>", '<div class="scrolls" tabindex="0"><table>').replace("</table>", "</table></div>")
    return SafeString(html)
