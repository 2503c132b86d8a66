"""Word's equations, written on one line. Brackets say what the layout said: (a + b)/(2g), R^(2/3)."""

import re
from collections.abc import Callable, Iterable
from html import escape
from typing import NamedTuple

from manuals.reading.spans import RAISED, lowered, raised
from manuals.reading.symbols import shown_text
from manuals.reading.word.markup import Element, M, W, child, name_of

NUMBER = r"\d+(?:[.,]\d+)*"
SUBSCRIPT = r"(?:[₀-₉]+|_\w|_\(\))?"
EXPONENT = rf"(?:[{''.join(RAISED.values())}]+|\^\(\))?"
# One number, letter or bracket, once every bracket has been emptied.
BASE = re.compile(rf"(?:{NUMBER}|[^\W\d][\u0300-\u036f\u20d0-\u20ff]?|\(\)){SUBSCRIPT}")
FACTOR = re.compile(BASE.pattern + EXPONENT)
LOOSE_OPERATORS = "=+-−–±<>≤≥≈≅≠,;([{"  # these bind less tightly than a fraction's bar


class Math(NamedTuple):
    text: str
    html: str


def _sequence(element: Element | None) -> Math:
    if element is None:
        return Math("", "")
    parts = [(item, read_math(item)) for item in element if not name_of(item).endswith("Pr")]
    parts = [(item, part) for item, part in parts if part.text]
    pieces: list[Math | str] = []
    for index, (item, part) in enumerate(parts):
        before = "".join(other.text for _, other in parts[max(index - 2, 0) : index]).rstrip()[-1:]
        after = "".join(other.text for _, other in parts[index + 1 : index + 3]).lstrip()[:1]
        is_fraction = item.tag == M + "f" or (item.tag == M + "box" and child(item, M + "e", M + "f") is not None)
        if is_fraction and before.isdigit() and re.fullmatch(r"\d+/\d+", part.text):
            pieces += [" ", part, " "]  # a mixed number
        elif is_fraction and (before not in LOOSE_OPERATORS or after not in LOOSE_OPERATORS + ")]}" or after == "("):
            pieces += ["(", part, ")"]
        elif index and _would_run_together(*parts[index - 1], item, part):
            pieces += [" ", part]
        else:
            pieces.append(part)
    return _join(pieces)


def _would_run_together(earlier: Element, before: Math, item: Element, part: Math) -> bool:
    if earlier.tag == item.tag == M + "r":
        return False  # pieces of one word or number
    return part.text[0].isalnum() and (before.text[-1].isalnum() or earlier.tag in (M + "rad", M + "nary"))


def read_math(element: Element) -> Math:
    name = name_of(element)
    if name == "t":
        return _join([shown_text(element.text or "", "").replace("&", "")])
    if name == "sym":
        return _join([symbol(element)])
    if name == "r":
        return _join(read_math(item) for item in element if not name_of(item).endswith("Pr"))
    return STRUCTURES.get(name, _sequence)(element)


def symbol(element: Element) -> str:
    """The character of a <w:sym>."""
    code = element.get(W + "char", "")
    return (
        shown_text(chr(int(code, 16)), element.get(W + "font", "").lower())
        if re.fullmatch("[0-9A-Ca-cEeFf]?[0-9A-Fa-f]{1,3}", code)
        else ""
    )


def _join(pieces: Iterable[Math | str], separator: str = "") -> Math:
    parts = [Math(piece, escape(piece, quote=False)) if isinstance(piece, str) else piece for piece in pieces]
    return Math(separator.join(part.text for part in parts), separator.join(part.html for part in parts))


def _argument(element: Element, name: str) -> Math:
    math = _sequence(child(element, M + name))
    return Math(math.text.strip(), math.html.strip())


def _option(element: Element, name: str, default: str) -> str:
    found = child(element, f"{M}{name_of(element)}Pr", M + name)
    return default if found is None else found.get(M + "val", "1")


def _grouped(math: Math, whole: re.Pattern[str] = FACTOR) -> Math:
    """In brackets, unless it is a single thing already."""
    outside, depth = "", 0
    for character in math.text:
        depth -= character in ")]"
        if depth == 0:
            outside += {"[": "(", "]": ")"}.get(character, character)
        depth += character in "(["
    return math if not math.text or whole.fullmatch(outside) else _join(["(", math, ")"])


def _scripts(below: Math, above: Math) -> Math:
    text = html = ""
    if below.text:
        text += (
            lowered(below.text)
            if below.text.isdecimal()
            else f"_({below.text})"
            if below.text[1:]
            else f"_{below.text}"
        )
        html += f"<sub>{below.html}</sub>"
    if above.text:
        text += raised(above.text)
        html += f"<sup>{above.html}</sup>"
    return Math(text, html)


def _scripted(element: Element) -> Math:
    base = _argument(element, "e")
    # Authors often select a whole word or product as the base ("ft", "CiA") and the page shows no bracket, so only
    # a base whose own layout is lost needs one.
    if any(item.tag in (M + "f", M + "rad", M + "sSup", M + "sSubSup") for item in element.findall(f"{M}e/*")):
        base = _grouped(base, BASE)
    scripts = _scripts(_argument(element, "sub"), _argument(element, "sup"))
    return _join([scripts, base] if element.tag == M + "sPre" else [base, scripts])


def _fraction(element: Element) -> Math:
    above, below = _argument(element, "num"), _argument(element, "den")
    if _option(element, "type", "bar") == "noBar":
        return _join([above, "; ", below])
    return _join([_grouped(above), "/", _grouped(below)])


def _radical(element: Element) -> Math:
    degree, radicand = _argument(element, "deg"), _argument(element, "e")
    if degree.text in ("", "2") or _option(element, "degHide", "0") in ("1", "on", "true"):
        return _join(["√(", radicand, ")"])
    return _join([_grouped(radicand, BASE), _scripts(Math("", ""), _join(["1/", _grouped(degree)]))])


def _arguments(element: Element) -> list[Math]:
    return [_sequence(item) for item in element.iterchildren(M + "e")]


def _delimited(element: Element) -> Math:
    inside = _join(_arguments(element), _option(element, "sepChr", "|"))
    opening, closing = _option(element, "begChr", "("), _option(element, "endChr", ")")
    return _join([opening.replace("〖", ""), inside, closing.replace("〗", "")])


def _large_operator(element: Element) -> Math:
    limits = _scripts(_argument(element, "sub"), _argument(element, "sup"))
    return _join([_option(element, "chr", "∫"), limits, " ", _grouped(_argument(element, "e"))])


def _function(element: Element) -> Math:
    argument = _grouped(_argument(element, "e"), re.compile(r"\(\)"))
    return _join([_argument(element, "fName"), argument])


def _limit(element: Element) -> Math:
    return _join([_argument(element, "e"), " [", _argument(element, "lim"), "]"])


def _accented(element: Element) -> Math:
    bar = "\u0305" if _option(element, "pos", "bot") == "top" else "\u0332"
    accent = bar if element.tag == M + "bar" else _option(element, "chr", "\u0302")
    return _join([_grouped(_argument(element, "e")), accent])


def _matrix(element: Element) -> Math:
    return _join((_join(_arguments(row), ", ") for row in element.iterchildren(M + "mr")), "; ")


def _phantom(element: Element) -> Math:
    return Math("", "") if _option(element, "show", "1") in ("0", "off", "false") else _argument(element, "e")


STRUCTURES: dict[str, Callable[[Element], Math]] = {
    **dict.fromkeys(("sSup", "sSub", "sSubSup", "sPre"), _scripted),
    **dict.fromkeys(("limLow", "limUpp"), _limit),
    **dict.fromkeys(("acc", "bar"), _accented),
    "f": _fraction,
    "rad": _radical,
    "d": _delimited,
    "nary": _large_operator,
    "func": _function,
    "m": _matrix,
    "eqArr": lambda element: _join(_arguments(element), "; "),
    "oMathPara": lambda element: _join(map(_sequence, element.iter(M + "oMath")), "; "),
    "phant": _phantom,
}
