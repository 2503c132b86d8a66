"""One walk through a web page, which yields its paragraphs and tables."""

import base64
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from html import escape
from urllib.parse import unquote

from manuals.reading.blocks import Block, Removal
from manuals.reading.counting import FORMATS_BY_FIRST, written
from manuals.reading.lists import BULLET
from manuals.reading.paragraphs import Flow, Paragraph, Role, aside_block
from manuals.reading.pictures import LINKED, MISSING_PICTURE, UNREADABLE, add_picture, picture_html
from manuals.reading.spans import Look, Span, struck_out
from manuals.reading.symbols import shown_text
from manuals.reading.web.equations import math_text
from manuals.reading.web.parsing import Element, whole_number, words
from manuals.reading.web.styles import BODY_POINTS, Declarations, StyleSheet, restyled
from manuals.reading.web.tables import read_table

BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "footer", "address", "center", "hr", "form", "fieldset"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "hgroup", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "pre", "body"),
    *("figure", "figcaption", "details", "summary", "legend", "table", "caption", "tr", "td", "th", "aside"),
}
UNSEEN = {"script", "style", "template", "title", "meta", "link", "xml", "colgroup"}
EMBEDDED = {"svg", "canvas", "iframe", "object", "video", "audio"}
CONTENT = ("article", "section", "main", "aside", "blockquote", "figure")  # a header within one is not the site's
CONTROLS = {"button", "select", "textarea", "dialog"}
NAVIGATION_ROLES = {"navigation", "search", "menu", "menubar", "contentinfo"}
NAVIGATION_NAME = re.compile(r"(?:site-?|main-?|top-?|side-?)?nav(?:bar|igation)?|breadcrumbs?|skip-?(?:link|nav)")
ROLES: dict[str, Role] = {"caption": "caption", "figcaption": "caption", "blockquote": "quote"}
HEADING_CLASS = re.compile(r"(?:^|\s)(?:p_|mso)?heading_?([1-6])(?:\s|$)", re.I)  # as help authoring tools write them
NUMBER_FORMATS = FORMATS_BY_FIRST | {
    f"{case}-{name}": case + kind
    for case in ("lower", "upper")
    for name, kind in (("alpha", "Letter"), ("latin", "Letter"), ("roman", "Roman"))
}
SPACES = re.compile(r"\s+")
PERMALINKS = ("¶", "#", "§", "🔗", "\uf0c1")


@dataclass(slots=True)
class Series:
    format: str  # "bullet" for a list without numbers
    next: int = 1
    step: int = 1


@dataclass(frozen=True, slots=True)
class Setting:
    """What an element passes on to those within it."""

    look: Look = Look(size=BODY_POINTS)  # noqa: RUF009 (a tuple)
    font: str = ""
    link: str = ""
    role: Role = ""
    level: int = 0
    depth: int = 0  # in lists
    centred: bool = False
    series: Series | None = None


@dataclass(slots=True)
class Findings:
    """All but the text."""

    removed: list[Removal] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)
    problems: Counter[str] = field(default_factory=Counter)
    paragraphs: list[Paragraph] = field(default_factory=list)  # with those in tables, where covers are often set


class Walk:
    def __init__(self, sheet: StyleSheet, findings: Findings) -> None:
        self._sheet, self._findings = sheet, findings
        self._flow: Flow = []
        self._spans: list[Span] = []
        self._marker = ""  # of a list item whose first paragraph is still to come

    def read(self, element: Element, setting: Setting) -> Flow:
        self._element(element, setting)
        self._end_paragraph(setting)
        return self._flow

    def _element(self, element: Element, outer: Setting) -> None:
        tag = element.tag
        if tag in UNSEEN:
            return
        style = self._sheet.of(element)
        if reason := _reason_to_leave_out(element, style, outer):
            self._remove(reason, words(element))
            return
        setting = _setting(element, style, outer)
        if tag in BLOCKS or setting.level != outer.level:
            self._end_paragraph(outer)
            self._block(element, setting)
            self._end_paragraph(setting)
        elif tag == "img":
            self._spans.append(self._picture(element))
        elif tag == "input":
            self._write(_shown_value(element), setting)
        elif tag == "math":
            text = math_text(element).strip()
            self._spans += [Span(" "), Span(text, html=escape(text))]
        elif tag in EMBEDDED:
            self._remove("embedded drawing or media", words(element))
            self._findings.problems["Embedded drawings (SVG), frames and media are left out"] += 1
        else:
            if tag == "br":
                self._spans.append(Span("\n"))
            self._children(element, setting)

    def _children(self, element: Element, setting: Setting) -> None:
        self._write(element.text, setting)
        for child in element:
            self._element(child, setting)
            self._write(child.tail, setting)

    def _block(self, element: Element, setting: Setting) -> None:
        inside = Setting(setting.look, setting.font)
        if element.tag == "table":
            self._flow += read_table(
                element,
                lambda cell: Walk(self._sheet, self._findings).read(cell, inside),
                lambda text: [Paragraph([Span(" ".join(text.split()), inside.look)])] if text.strip() else [],
            )
        elif element.tag == "pre":
            for line_break in element.iter("br"):
                line_break.text = "\n"
            if text := "".join(map(str, element.itertext())).strip("\n").rstrip():
                self._flow.append(Block("code", text, f"<pre>{escape(text, quote=False)}</pre>"))
        elif element.tag == "aside":
            walk = Walk(self._sheet, self._findings)
            walk._children(element, inside)
            walk._end_paragraph(inside)
            self._flow += [aside_block(walk._flow)] if walk._flow else []
        elif element.tag == "li":
            self._marker = " ".join(filter(None, (self._marker.strip(BULLET), _marker(element, setting.series))))
            self._children(element, setting)
            self._end_paragraph(setting)
            self._marker = ""
        else:
            self._children(element, setting)

    def _write(self, text: str | None, setting: Setting) -> None:
        text = SPACES.sub(" ", (text or "").replace("\N{SOFT HYPHEN}", "").replace("\N{ZERO WIDTH SPACE}", ""))
        if not self._spans or self._spans[-1].text[-1:].isspace():
            text = text.lstrip()
        if text.strip() and setting.look.script == "sup" and setting.link.startswith("#"):
            mark = f"[{text.strip('[] ')}]"  # of a note: a bare raised number after a value reads as its exponent
            self._spans.append(Span(mark, setting.look, html=f"<sup>{escape(mark)}</sup>"))
        elif text:
            self._spans.append(Span(shown_text(text, setting.font), setting.look, setting.link))

    def _end_paragraph(self, setting: Setting) -> None:
        spans, self._spans = self._spans, []
        shown = [span for span in spans if span.html or span.text.strip()]
        if not shown:
            return
        is_entry = not setting.level and all(span.link.startswith("#") and span.text for span in shown)
        role = "contents" if is_entry else setting.role
        paragraph = Paragraph(
            spans, None, role, setting.level, self._marker, indent=setting.depth, centred=setting.centred
        )
        self._marker = ""
        self._findings.removed += struck_out(spans)
        self._findings.paragraphs.append(paragraph)
        self._flow.append(paragraph)

    def _remove(self, reason: str, text: str) -> None:
        if text:
            self._findings.removed.append(Removal(reason, text))

    def _picture(self, element: Element) -> Span:
        """Only one that is written into the page is kept: an address is never followed."""
        kind, _, encoded = element.get("src", "").strip().partition(";base64,")
        description = element.get("alt", "").strip()
        problem = LINKED
        if kind.lower().startswith("data:"):
            problem = UNREADABLE
            with suppress(ValueError):
                if name := add_picture(self._findings.pictures, base64.b64decode(unquote(encoded) + "==")):
                    width = element.get("width", "")
                    return Span("", html=picture_html(name, description, 0 if "%" in width else whole_number(width, 0)))
        self._findings.problems[problem] += 1
        self._remove("description of a missing picture", description)
        return Span("", html=MISSING_PICTURE)


def _reason_to_leave_out(element: Element, style: Declarations, outer: Setting) -> str:
    tag = element.tag
    if tag in ("html", "body", "main"):
        return ""
    if style.get("display") == "none" or style.get("visibility") == "hidden":
        return "hidden text"
    if tag in CONTROLS and not outer.level:  # the title of a panel that folds is a button
        return "form control"
    if tag == "a" and "#" in element.get("href", "") and words(element) in PERMALINKS:
        return "navigation"
    names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
    is_named = tag in ("div", "ul", "ol", "a", "table") and any(map(NAVIGATION_NAME.fullmatch, names))
    if tag == "nav" or element.get("role") in NAVIGATION_ROLES or (is_named and _is_mostly_links(element)):
        return "navigation"
    if tag in ("header", "footer") and next(element.iterancestors(*CONTENT), None) is None:
        return f"site {tag}" if tag == "footer" or next(element.iter("h1", "h2"), None) is None else ""
    return ""


def _shown_value(field: Element) -> str:
    kind = field.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return "☐ " if field.get("checked") is None else "☒ "
    return f" {field.get('value', '')} " if kind in ("text", "number", "date") else ""


def _is_mostly_links(element: Element) -> bool:
    """A manual on waterways has a section named "navigation" too."""
    return 2 * sum(len(words(link)) for link in element.iter("a")) >= len(words(element))


def _setting(element: Element, style: Declarations, outer: Setting) -> Setting:
    tag = str(element.tag)
    setting = replace(
        outer,
        look=restyled(outer.look, style),
        font=style.get("font-family", outer.font).partition(",")[0].strip("'\" "),
        link=element.get("href", "").strip() if tag == "a" else outer.link,
        role=ROLES.get(tag, outer.role),
        level=_heading_level(element) or (0 if outer.level and _is_below_title(element) else outer.level),
        centred=style["text-align"] == "center" if "text-align" in style else outer.centred,
    )
    if tag not in ("ol", "ul"):
        return setting
    kind = style.get("list-style-type") or style.get("list-style") or element.get("type", "")
    series = Series(NUMBER_FORMATS.get(kind, "decimal") if tag == "ol" and kind != "none" else "bullet")
    if element.get("reversed") is not None:
        series.next, series.step = len(element.findall("li")), -1
    series.next = whole_number(element.get("start"), series.next)
    return replace(setting, depth=outer.depth + 1, series=series)


def _is_below_title(element: Element) -> bool:
    """Where a heading's tag was not closed, the text below it is within it."""
    if element.tag not in ("p", "ul", "ol", "table"):
        return False
    parent = element.getparent()
    return element.getprevious() is not None or bool(parent is not None and (parent.text or "").strip())


def _heading_level(element: Element) -> int:
    if re.fullmatch("h[1-6]", str(element.tag)):
        return int(str(element.tag)[1])
    if element.get("role") == "heading":
        return whole_number(element.get("aria-level"), 2)
    named = HEADING_CLASS.search(element.get("class", "")) if element.tag == "p" else None
    return int(named[1]) if named else 0


def _marker(item: Element, series: Series | None) -> str:
    if series is None or series.format == "bullet":
        return BULLET
    count = whole_number(item.get("value"), series.next)
    series.next = count + series.step
    return f"{written(count, series.format)}."
