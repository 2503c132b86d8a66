"""How an element looks, from its tag, its attributes and the page's own style sheets."""

import re

from manuals.reading.spans import MONOSPACED, Look, Script
from manuals.reading.web.parsing import Element, whole_number

Declarations = dict[str, str]

BODY_POINTS = 12
HEADING_POINTS = {"h1": 24, "h2": 18, "h3": 14, "h4": 12, "h5": 12, "h6": 12}
FONT_POINTS = (7.5, 10, 12, 13.5, 18, 24, 36)  # <font size="1"> to <font size="7">
BY_TAG: dict[str, Declarations] = {
    **{tag: {"font-weight": "bold", "font-size": f"{size}pt"} for tag, size in HEADING_POINTS.items()},
    **{tag: {"font-weight": "bold"} for tag in ("b", "strong", "dt", "summary")},
    **{tag: {"font-style": "italic"} for tag in ("i", "em", "cite", "var", "dfn")},
    **{tag: {"text-decoration": "line-through"} for tag in ("s", "strike", "del")},
    **{tag: {"font-family": "monospace"} for tag in ("code", "tt", "kbd", "samp", "pre")},
    "u": {"text-decoration": "underline"},
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
    "big": {"font-size": "120%"},
    "center": {"text-align": "center"},
}
SCRIPTS: dict[str, Script] = {"super": "sup", "sub": "sub"}
SIZE = re.compile(r"(\d{0,3}\.?\d+)(pt|px|em|rem|%)")
SIMPLE_SELECTOR = re.compile(r"\w*(?:\.[\w-]+)?")


class StyleSheet:
    """Rules for a tag or a class, which is how word processors export their formatting."""

    def __init__(self, root: Element) -> None:
        self._rules: dict[str, Declarations] = {}
        for sheet in root.iter("style"):
            if sheet.get("media") != "print":
                self._read(re.sub(r"/\*.*?(?:\*/|$)|<!--|-->", "", sheet.text or "", flags=re.S))

    def _read(self, css: str) -> None:
        depth, selectors = 0, ""
        pieces = re.split(r"([{}])", css)
        for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
            if brace == "{":
                selectors = "" if depth else text.rpartition(";")[2]  # those within @media apply only sometimes
            else:
                for selector in filter(SIMPLE_SELECTOR.fullmatch, map(str.strip, selectors.lower().split(","))):
                    self._rules.setdefault(selector, {}).update(_declarations(text))
            depth = max(depth + (1 if brace == "{" else -1), 0)

    def of(self, element: Element) -> Declarations:
        tag = str(element.tag)
        found = BY_TAG.get(tag, {}) | self._rules.get(tag, {})
        if not element.attrib:
            return found
        found |= _from_attributes(element)
        for name in element.get("class", "").lower().split():
            found |= self._rules.get(f".{name}", {}) | self._rules.get(f"{tag}.{name}", {})
        return found | _declarations(element.get("style", ""))


def _declarations(css: str) -> Declarations:
    pairs = (each.partition(":") for each in css.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}


def _from_attributes(element: Element) -> Declarations:
    found = {"text-align": element.get("align", "").lower(), "font-family": element.get("face", "").lower()}
    if element.tag == "font" and (size := element.get("size", "").strip()):
        step = whole_number(size.lstrip("+-"), 3)
        step = {"+": 3 + step, "-": 3 - step}.get(size[0], step)
        found["font-size"] = f"{FONT_POINTS[min(max(step, 1), len(FONT_POINTS)) - 1]}pt"
    if element.get("hidden") not in (None, "until-found"):
        found["display"] = "none"
    return {name: value for name, value in found.items() if value}


def restyled(look: Look, style: Declarations) -> Look:
    if not style:
        return look
    weight, slant, font = style.get("font-weight"), style.get("font-style"), style.get("font-family")
    lines = style.get("text-decoration", "") + style.get("text-decoration-line", "")
    return Look(
        bold=weight.startswith(("bold", "6", "7", "8", "9")) if weight else look.bold,
        italic=slant != "normal" if slant else look.italic,
        underlined=look.underlined or "underline" in lines,
        struck=look.struck or "line-through" in lines,
        monospaced=bool(MONOSPACED.search(font)) if font else look.monospaced,
        script=SCRIPTS.get(style.get("vertical-align", ""), look.script),
        size=_points(style.get("font-size", ""), look.size),
    )


def _points(size: str, inherited: float) -> float:
    match = SIZE.fullmatch(size)
    if not match:
        return inherited
    units = {"pt": 1, "px": 0.75, "em": inherited, "rem": BODY_POINTS, "%": inherited / 100}
    return round(float(match[1]) * units[match[2]], 1)
