"""Formatted text inside a paragraph, and the plain text and HTML that say the same."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby
from typing import Literal, NamedTuple

from manuals.reading.blocks import Removal

Script = Literal["", "sup", "sub"]

RAISED = dict(zip("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ", strict=True))
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Raised by custom, and no exponents: "4th", and a letter that stands in for the degree sign.
AFTER_NUMBER = {"st": "st", "nd": "nd", "rd": "rd", "th": "th", "o": "°"}
PHRASE = re.compile(r"(?:\b[^\W\d]{2,}\W+){2}[^\W\d]{2}")  # small print that was made by raising or lowering it
MONOSPACED = re.compile(r"courier|consol|mono(?:space)?\b|menlo|monaco|typewriter|source code", re.I)
WEB_LINK = re.compile(r"https?://|mailto:", re.I)


class Look(NamedTuple):
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    struck: bool = False
    monospaced: bool = False
    script: Script = ""
    size: float = 0  # in points


PLAIN = Look()


@dataclass(slots=True)
class Span:
    text: str
    look: Look = PLAIN
    link: str = ""
    html: str = ""  # for what is not just text: a picture, an equation, the mark of a note


def raised(text: str) -> str:
    """A superscript in plain text, so that 10³ never reads 103."""
    core = text.strip()
    if core and all(character in RAISED for character in core):
        return "".join(RAISED.get(character, character) for character in text)
    if not any(map(str.isalnum, core)) or core == "TM":
        return text
    return text.replace(core, f"^({core})")


def lowered(text: str) -> str:
    """A subscript in plain text. Letters stay on the line, where a search for "Tc" finds them."""
    return text if re.search(r"\d\.\d", text) else text.translate(LOWERED)


def _joined(spans: Iterable[Span]) -> list[Span]:
    """Editors cut text into pieces wherever it was once changed, even in the middle of an exponent."""
    joined: list[Span] = []
    for (look, link, html), group in groupby(spans, lambda span: (span.look, span.link, span.html)):
        pieces = list(group)
        joined += pieces if html else [Span("".join(span.text for span in pieces), look, link)]
    return joined


def plain_text(spans: Iterable[Span]) -> str:
    """Struck-out words are left out: without their line, they would read as if they were in force."""
    pieces: list[str] = []
    kept = (span for span in spans if not span.look.struck)
    for script, group in groupby(kept, lambda span: "" if span.html else span.look.script):
        text = "".join(span.text for span in group)
        if not script or PHRASE.search(text):
            pieces.append(text)
        elif script == "sub":
            pieces.append(lowered(text))
        elif pieces and pieces[-1][-1:].isdecimal() and (ending := text.rstrip().lower()) in AFTER_NUMBER:
            pieces.append(AFTER_NUMBER[ending] + text[len(ending) :])
        else:
            pieces.append(raised(text))
    return "".join(pieces)


def inline_html(spans: Iterable[Span]) -> str:
    pieces = []
    for link, group in groupby(_joined(spans), lambda span: span.link):
        html = "".join(span.html or _marked_up(span) for span in group)
        pieces.append(f'<a href="{escape(link)}">{html}</a>' if WEB_LINK.match(link) else html)
    return "".join(pieces).strip().removeprefix("<br>").removesuffix("<br>")


def _marked_up(span: Span) -> str:
    html = escape(span.text, quote=False).replace("\n", "<br>").replace("\t", "\N{EM SPACE}")
    if span.text.isspace():
        return html
    look = span.look
    tags = (
        look.script,
        look.monospaced and "code",
        look.struck and "s",
        look.underlined and not span.link and "u",
        look.italic and "em",
        look.bold and "strong",
    )
    for tag in filter(None, tags):
        html = f"<{tag}>{html}</{tag}>"
    return html


def struck_out(spans: Iterable[Span], page: int | None = None) -> list[Removal]:
    groups = groupby(spans, lambda span: span.look.struck)
    texts = ("".join(span.text for span in group).strip() for struck, group in groups if struck)
    return [Removal("struck-out text (shown, but not searched)", text, page) for text in texts if text]


def after(spans: Iterable[Span], characters: int) -> list[Span]:
    """All but the first characters."""
    rest = []
    for span in spans:
        rest.append(replace(span, text=span.text[characters:]))
        characters = max(characters - len(span.text), 0)
    return [span for span in rest if span.text or span.html]


def split_at_tabs(spans: Iterable[Span]) -> list[list[Span]]:
    columns: list[list[Span]] = [[]]
    for span in spans:
        for index, text in enumerate([span.text] if span.html else span.text.split("\t")):
            if index:
                columns.append([])
            columns[-1].append(Span(text, span.look, span.link, span.html))
    return columns
