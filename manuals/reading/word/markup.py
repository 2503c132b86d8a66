"""Names and values in Word's XML."""

import re

from docx.oxml.ns import nsmap
from lxml import etree

Element = etree._Element

W, M, R, A, WP, C, DGM = (f"{{{nsmap[prefix]}}}" for prefix in ("w", "m", "r", "a", "wp", "c", "dgm"))
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
V = "{urn:schemas-microsoft-com:vml}"
VAL = W + "val"

OFF = ("0", "false", "off", "none")
POINTS = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "pi": 12, "px": 0.75}
MEASURE = re.compile(rf"(-?\d{{1,12}}(?:\.\d+)?)({'|'.join(POINTS)})?")


def name_of(element: Element) -> str:
    """Its tag without the namespace."""
    return str(element.tag).rpartition("}")[2]


def child(element: Element | None, *tags: str) -> Element | None:
    """The element at the end of a path of children."""
    for tag in tags:
        if element is None:
            break
        element = next(element.iterchildren(tag), None)
    return element


def value(element: Element | None, *tags: str) -> str:
    found = child(element, *tags)
    return "" if found is None else found.get(VAL, "")


def is_on(element: Element | None, *tags: str) -> bool:
    found = child(element, *tags)
    return found is not None and found.get(VAL) not in OFF


def integer(text: str | None, default: int = 0) -> int:
    return int(text) if text and re.fullmatch(r"-?\d{1,12}", text) else default


def points(text: str | None, per_point: float = 1) -> float:
    """A length that is a bare count of some fraction of a point or, in Strict Open XML, has its own unit."""
    measure = MEASURE.match(text or "")
    if not measure:
        return 0
    return float(measure[1]) * (POINTS[measure[2]] if measure[2] else 1 / per_point)


def words(element: Element, paragraph: str = W + "p") -> str:
    """The bare text of something that is only reported."""
    gaps = (paragraph, W + "tab", W + "ptab", W + "br")
    found = element.iter(*gaps, W + "t", W + "delText", M + "t", A + "t")
    return " ".join("".join(" " if node.tag in gaps else node.text or "" for node in found).split())
