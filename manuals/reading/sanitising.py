"""The HTML that a section may hold. Nothing in it runs, and nothing loads from another host."""

import re

import nh3

from manuals.reading.blocks import PICTURE_PREFIX

TAGS = {
    *("p", "br", "hr", "em", "strong", "u", "s", "sub", "sup", "code", "pre", "a", "span", "div"),
    *("ul", "ol", "li", "dl", "dt", "dd", "blockquote", "aside", "figure", "figcaption", "img"),
    *("table", "caption", "thead", "tbody", "tr", "th", "td"),
}
ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt", "width", "height"},
    "ol": {"start", "type"},
    "li": {"value"},
    "th": {"colspan", "rowspan", "scope"},
    "td": {"colspan", "rowspan"},
}
CLASSES = {
    "p": {"caption", "footnote", "equation", "source"},
    "ul": {"marked"},  # a list whose items each start with their own printed marker, in a span
    "span": {"marker"},
}
OWN_PICTURE = re.compile(re.escape(PICTURE_PREFIX) + r"[\w-]+\.(png|jpg|gif)")


def _keep_own_pictures(tag: str, attribute: str, value: str) -> str | None:
    return None if attribute == "src" and not OWN_PICTURE.fullmatch(value) else value


sanitise = nh3.Cleaner(
    tags=TAGS,
    attributes=ATTRIBUTES,
    allowed_classes=CLASSES,
    attribute_filter=_keep_own_pictures,
    url_schemes={"http", "https", "mailto"},
).clean
