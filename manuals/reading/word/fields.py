"""Fields: an instruction that is not shown, and the result that Word last computed for it."""

import re
from dataclasses import dataclass

from manuals.reading.symbols import shown_text
from manuals.reading.word.markup import Element, W, child, integer, is_on, value

GENERATED_LISTS = ("TOC", "TOA", "INDEX")
# Word computes these each time that it draws the page, and saves no result.
UNSAVED_NUMBERS = ("LISTNUM", "AUTONUM", "AUTONUMLGL", "AUTONUMOUT")
CLOCK = re.compile(r"\s*(?:DATE|TIME|PRINTDATE)\b", re.I)


@dataclass(slots=True)
class Field:
    start: Element
    instruction: str = ""
    in_result: bool = False
    has_result: bool = False

    @property
    def name(self) -> str:
        return "".join(self.instruction.split()[:1]).upper()

    @property
    def link(self) -> str:
        address = re.match(r'\s*HYPERLINK\s+"?([^"\s]+)"?(?:.*\\l\s+"([^"]+)")?', self.instruction, re.I)
        return "#".join(filter(None, address.groups())) if address else ""

    def drawn_text(self) -> str:
        """What a field without a saved result shows."""
        rest = self.instruction.strip()[len(self.name) :].strip()
        if self.name == "SYMBOL" and (code := re.match(r"0x[0-9a-fA-F]{1,3}\b|[1-9]\d{0,3}\b", rest)):
            font = re.search(r'\\f\s*"([^"]+)"', rest)
            return shown_text(chr(int(code[0], 0)), font[1].lower() if font else "")
        if self.name == "EQ":
            return _equation(rest)
        if self.name == "MACROBUTTON":
            return rest.partition(" ")[2]
        if (box := child(self.start, W + "ffData", W + "checkBox")) is not None:
            return "☒" if is_on(box, W + ("default" if child(box, W + "checked") is None else "checked")) else "☐"
        if (menu := child(self.start, W + "ffData", W + "ddList")) is not None:
            chosen = integer(value(menu, W + "result") or value(menu, W + "default"))
            return "".join(value(entry) for entry in menu.findall(W + "listEntry")[chosen : chosen + 1])
        return ""


def unclosed_fields(root: Element) -> set[Element]:
    """The starts of fields that never end, which would otherwise swallow the rest of the text."""
    starts = []
    for mark in root.iter(W + "fldChar"):
        if mark.get(W + "fldCharType") == "begin":
            starts.append(mark)
        elif mark.get(W + "fldCharType") == "end" and starts:
            starts.pop()
    return set(starts)


def shows_today(paragraph: Element) -> bool:
    """Whether it has a date that is renewed on opening or printing, and so is not the manual's."""
    fields = paragraph.iter(W + "instrText", W + "fldSimple")
    return any(CLOCK.match(each.get(W + "instr") or each.text or "") for each in fields)


def _equation(code: str) -> str:
    """The fractions, roots and scripts of Word's oldest equations. Any other switch is shown as it was typed."""
    term = r"((?:[^(),;]|\([^()]*\))*)"
    code = re.sub(rf"\\s\\up\s*\d*\s*\({term}\)", r"^(\1)", code, flags=re.I)
    code = re.sub(rf"\\s\\do\s*\d*\s*\({term}\)", r"_(\1)", code, flags=re.I)
    code = re.sub(rf"\\r\s*\([,;]?{term}\)", r"√(\1)", code, flags=re.I)
    code = re.sub(r"\\f\s*\((\d+)[,;] ?(\d+)\)$", r" \1/\2", code, flags=re.I)  # it may follow a whole number
    return re.sub(rf"\\f\s*\({term}[,;]{term}\)", r"((\1)/(\2))", code, flags=re.I)
