"""The formatting that a paragraph or run has, from its styles and its own properties."""

import re
from functools import cache

from docx.oxml.styles import CT_Styles

from manuals.reading.paragraphs import Role
from manuals.reading.spans import MONOSPACED, Look, Script
from manuals.reading.word.markup import OFF, VAL, Element, W, child, integer, points, value

# The properties that matter here, by Word's own names.
Properties = dict[str, str]

RUN_VALUES = ("rStyle", "b", "i", "u", "strike", "dstrike", "vanish", "vertAlign", "position", "sz")
PARAGRAPH_VALUES = ("pStyle", "outlineLvl", "jc", "pageBreakBefore", "numId", "ilvl")
NAMES = {W + name: name for name in (*RUN_VALUES, *PARAGRAPH_VALUES)}
FONTS, INDENT, NUMBERING = W + "rFonts", W + "ind", W + "numPr"

BODY_LEVEL = 9  # the outline level that means "not in the outline"
DEFAULT_POINTS = 10
SCRIPT_SHIFT = 2  # points: text that is moved this far off the line is a superscript or subscript made by hand
ROLES: dict[Role, re.Pattern[str]] = {
    "caption": re.compile(r".*caption.*|.*(?:figure|table) ?title.*"),
    "title": re.compile(r"title|subtitle"),
    "quote": re.compile(r"(?:intense )?quote"),
}


def read_properties(element: Element | None) -> Properties:
    found: Properties = {}
    for item in () if element is None else element:
        tag = str(item.tag)
        if name := NAMES.get(tag):
            found[name] = item.get(VAL, "1")
        elif tag == FONTS:
            if font := item.get(W + "asciiTheme") or item.get(W + "ascii"):
                found["font"] = font
        elif tag == INDENT:
            if indent := item.get(W + "left") or item.get(W + "start"):
                found["indent"] = indent
        elif tag == NUMBERING:
            found |= read_properties(item)
    return found


def is_set(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in OFF


def heading_level(properties: Properties) -> int:
    level = integer(properties.get("outlineLvl"), BODY_LEVEL)
    return level + 1 if 0 <= level < BODY_LEVEL else 0


@cache
def role_of(style_name: str) -> Role:
    return next((role for role, pattern in ROLES.items() if pattern.fullmatch(style_name)), "")


class Styles:
    def __init__(self, root: CT_Styles) -> None:
        styles = root.findall(W + "style")
        self._elements = {style.get(W + "styleId", ""): style for style in styles}
        self._resolved: dict[str, Properties] = {}
        self._runs: dict[tuple[object, ...], tuple[Look, str, bool]] = {}
        self._defaults = read_properties(child(root, W + "docDefaults", W + "rPrDefault", W + "rPr"))
        usual = (
            each for each in styles if each.get(W + "type") == "paragraph" and each.get(W + "default", "0") not in OFF
        )
        self.default = next((style.get(W + "styleId", "") for style in usual), "")

    def resolve(self, identifier: str) -> Properties:
        """A style's properties with those that it inherits, and its name."""
        if identifier not in self._resolved:
            chain: dict[str, Element] = {}
            ancestor = identifier
            while ancestor in self._elements and ancestor not in chain:
                chain[ancestor] = self._elements[ancestor]
                ancestor = value(chain[ancestor], W + "basedOn")
            found: Properties = {}
            for style in reversed(chain.values()):
                found["name"] = value(style, W + "name").lower()
                if built_in := re.fullmatch(r"heading ?([1-9])", found["name"]):
                    found["outlineLvl"] = str(int(built_in[1]) - 1)
                if style.find(f"{W}tblStylePr[@{W}type='firstRow']") is not None:
                    found["firstRow"] = "1"  # a table style that sets its first row apart
                found |= read_properties(child(style, W + "rPr")) | read_properties(child(style, W + "pPr"))
            self._resolved[identifier] = found
        return self._resolved[identifier]

    def linked_level(self, character_style: str) -> int:
        """Word gives a heading style's twin to words that are only part of a paragraph."""
        return heading_level(self.resolve(value(self._elements.get(character_style), W + "link")))

    def run(self, paragraph_style: str, element: Element | None) -> tuple[Look, str, bool]:
        """A run's look, its font, and whether it is hidden."""
        own = read_properties(element)
        key = (paragraph_style, *own.items())
        if key not in self._runs:
            found = self._defaults | self.resolve(paragraph_style) | self.resolve(own.get("rStyle", "")) | own
            self._runs[key] = _look(found), found.get("font", "").lower(), is_set(found, "vanish")
        return self._runs[key]


def _look(properties: Properties) -> Look:
    return Look(
        bold=is_set(properties, "b"),
        italic=is_set(properties, "i"),
        underlined=is_set(properties, "u"),
        struck=is_set(properties, "strike") or is_set(properties, "dstrike"),
        monospaced=bool(MONOSPACED.search(properties.get("font", ""))),
        script=_script(properties),
        size=points(properties.get("sz"), 2) or DEFAULT_POINTS,
    )


def _script(properties: Properties) -> Script:
    alignment, shift = properties.get("vertAlign"), points(properties.get("position"), 2)
    if alignment in ("superscript", "subscript"):
        return "sup" if alignment == "superscript" else "sub"
    return "sup" if shift >= SCRIPT_SHIFT else "sub" if shift <= -SCRIPT_SHIFT else ""
