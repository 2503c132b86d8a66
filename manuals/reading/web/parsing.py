"""The bytes of a web page -> its elements."""

import codecs
import re
import unicodedata
from contextlib import suppress

from lxml import etree
from lxml.html import defs

from core.errors import Refusal
from core.text.decoding import decode

Element = etree._Element

MAX_DEPTH = 200  # pages from site builders reach about 50
KNOWN_TAGS = defs.tags | {"main", "details", "summary", "picture", "template", "dialog", "mark", "svg", "math"}
DECLARED_WITHIN = 8192  # bytes: scripts and comments often push it past the standard's 1,024
DECLARED = re.compile(rb"""<(?:meta[^>]*?charset|\?xml[^>]*?encoding)\s*=\s*["']?([\w-]+)""", re.I)
BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
CONTROLS = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\ufeff]")
BINARY_SHARE = 0.02  # of control characters; random bytes have a tenth
# Browsers show what follows the first two, and the parser would take the rest of the page for the others' content.
EARLY_END = re.compile(r"</(?:body|html)\s*>|<(?:script|title|style|textarea|iframe)\b[^<>]*/>", re.I)
STRUCTURE = re.compile(r"<(/?(?:p|td|th|tr|li|ul|ol))(?=[\s>])", re.I)
END_BEFORE = {"p": "</p>", "td": "</td></th>", "th": "</td></th>", "tr": "</td></th></tr>"}


def text_of(data: bytes, declares_charset: bool = False) -> str:
    text = (declares_charset and _as_declared(data)) or decode(data, "The file")
    clean, controls = CONTROLS.subn("", text)
    if controls > max(BINARY_SHARE * len(text), 2):
        raise Refusal("The file is not text, whatever its name says. Check that it is the right file.")
    return unicodedata.normalize("NFC", clean).replace("\r\n", "\n").replace("\r", "\n")


def _as_declared(data: bytes) -> str:
    """Empty where there is no declaration, or an editor has saved the file in another way and left it standing."""
    declared = DECLARED.search(data[:DECLARED_WITHIN])
    if not declared or data.startswith(BYTE_ORDER_MARKS):
        return ""
    with suppress(UnicodeError):
        if not data.isascii():
            return data.decode("utf-8")
    with suppress(LookupError, UnicodeError):
        name = codecs.lookup(declared[1].decode()).name
        if not name.startswith("utf"):
            return data.decode("cp1252" if name in ("iso8859-1", "ascii") else name)  # as browsers do
    return ""


def _closed(html: str) -> str:
    """In a browser a paragraph, cell or item ends the one before. After an open <font>, the parser would nest them."""
    in_item = False

    def close(start: re.Match[str]) -> str:
        nonlocal in_item
        tag = start[1].lower()
        end = "</li>" if tag == "li" and in_item else END_BEFORE.get(tag, "")
        if tag.lstrip("/") in ("li", "ul", "ol"):
            in_item = tag == "li"
        return end + start[0]

    return STRUCTURE.sub(close, html)


def parse(html: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    html = _closed(EARLY_END.sub("", html))
    root = etree.fromstring(html.encode("utf-8", "replace") + b"<p></p>", parser)
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_DEPTH:
            raise Refusal(
                f"Its lists or tags are nested more than {MAX_DEPTH} deep. Look for tags that are not closed."
            )
    return root


def words(element: Element) -> str:
    """The bare text of something that is only reported."""
    return " ".join(" ".join(map(str, element.itertext())).split())


def whole_number(text: str | None, default: int) -> int:
    digits = re.match(r"\s*(\d{1,6})", text or "")
    return int(digits[1]) if digits else default
