"""Lines -> plain text and HTML, with hyphenation undone and superscripts kept in both."""

import re
from collections import Counter
from collections.abc import Iterable
from html import escape
from itertools import groupby

from manuals.reading.pdf.model import Line, Run

RAISED = dict(zip("0123456789+-−–=()n./, ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ·ᐟ˒ ", strict=True))
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
ALREADY_RAISED = re.compile(r"st|nd|rd|th|TM|[*†‡®©™°′'’\"]+")
WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
BROKEN = re.compile(r"([A-Za-z]+)-$")
LEADERS = re.compile(r" ?(?:\.{5,}(?: \.+(?!\d))*|(?:\. ){4,}\.(?!\d))\s*")


class Spelling:
    """How the document writes its words, which tells "drain-age" from "right-of-way" at the end of a line."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.words = Counter(WORD.findall("\n".join(line.text for line in lines).lower()))

    def keeps_hyphen(self, before: str, after: str) -> bool:
        start, end = BROKEN.search(before[-40:]), WORD.match(after)
        if not start or not end:
            return True
        head, tail = start[1].lower(), end[0]
        closed, hyphenated = self.words[head + tail], self.words[f"{head}-{tail}"]
        if closed or hyphenated:
            return hyphenated > closed
        # Each half has been counted once, here. Halves that are also words elsewhere make a compound.
        return before[: -len(start[0])].endswith("-") or (self.words[head] > 2 and self.words[tail.split("-")[0]] > 2)

    def unwrap(self, lines: list[Line]) -> list[Run]:
        """The runs of lines that form one paragraph."""
        runs: list[Run] = []
        before = ""
        for line in lines:
            if before.endswith("-") and before[-2:-1].isalnum() and not line.text.startswith(("and ", "or ", "to ")):
                if not self.keeps_hyphen(before, line.text):
                    runs[-1] = runs[-1]._replace(text=runs[-1].text[:-1])
            elif runs:
                runs.append(Run(" ", runs[-1].style))
            runs += line.runs
            before = line.text
        return runs


def without_start(runs: list[Run], count: int) -> list[Run]:
    """The runs without their first characters."""
    rest = []
    for run in runs:
        if count < len(run.text):
            rest.append(run._replace(text=run.text[count:]))
        count = max(0, count - len(run.text))
    return rest


def as_text(runs: list[Run]) -> str:
    pieces = []
    for script, group in groupby(runs, lambda run: run.script):
        text = "".join(run.text for run in group)
        pieces.append(_raised(text) if script == "sup" else text.translate(LOWERED) if script else text)
    return LEADERS.sub("\t", "".join(pieces)).strip()


def _raised(text: str) -> str:
    """An exponent must never read as more digits of its base."""
    if all(char in RAISED for char in text):
        return "".join(RAISED[char] for char in text)
    if ALREADY_RAISED.fullmatch(text.strip()):
        return text
    return f"^{text}" if len(text) == 1 else f"^({text.strip()})"


def as_html(runs: list[Run], code: bool = True) -> str:
    """`code` is whether a typewriter font means code, which it does not in a typewritten document."""

    def tags(run: Run) -> list[str]:
        wanted = (run.style.bold and "strong", run.style.italic and "em", code and run.style.mono and "code")
        return [tag for tag in (*wanted, run.script) if tag]

    pieces = []
    for names, group in groupby(runs, tags):
        text = LEADERS.sub("\t", "".join(run.text for run in group))
        html = escape(text, quote=False).replace("\t", "\u2003")
        for name in reversed(names) if text.strip() else ():
            html = f"<{name}>{html}</{name}>"
        pieces.append(html)
    return "".join(pieces).strip()
