"""A table of contents as nested lists. It can have thousands of links, which a template would be slow to write."""

from html import escape

from django.utils.safestring import SafeString

from manuals.contents import Entry
from manuals.models import Edition
from portal.pages.addresses import section_url


def contents_html(
    entries: list[Entry], pinned_to: Edition | None, current: int | None = None, opened: bool | None = None
) -> SafeString:
    """With `opened` true or false, each chapter can be folded, and starts so."""

    def level(entries: list[Entry], folding: bool) -> str:
        items = []
        for entry in entries:
            number = f'<span class="number">{escape(entry.number)}</span> ' if entry.number else ""
            here = ' aria-current="page"' if entry.id == current else ""
            below = level(entry.children, False) if entry.children else ""
            if below and folding:
                summary = f'<summary><span class="hidden">Sections of {escape(entry.title)}</span></summary>'
                below = f"<details{' open' if opened else ''}>{summary}{below}</details>"
            url = section_url(entry.key, pinned_to)
            items.append(f'<li><a href="{url}"{here}>{number}{escape(entry.title)}</a>{below}</li>')
        return f"<ol>{''.join(items)}</ol>"

    return SafeString(level(entries, opened is not None))
