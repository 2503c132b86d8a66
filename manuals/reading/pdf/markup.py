"""Lines -> plain text and HTML, with hyphenation undone and superscripts kept in both."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property
from html import escape

from manuals.reading.pdf.model import Line, Run, Script, Style
from manuals.reading.spans import Look, Span, inline_html, plain_text

WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
BROKEN = re.compile(r"([A-Za-z]+)-$")
TIGHT_END = re.compile(
    r"(?:\w[—–]|[a-z]{2}/|(?:https?:|www\.)\S*[/_=])$"
)  # a dash, a slash or a web address may end a line
LEADERS = re.compile(r" ?(?:\.{5,}(?: \.+(?!\d))*|(?:\. ){4,}\.(?!\d))\s*")


class Spelling:
    """How the document writes its words, which tells "drain-age" from "right-of-way" at the end of a line."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.text = "\n".join([line.text for line in lines]).lower()

    @cached_property
    def words(self) -> Counter[str]:
        words: Counter[str] = Counter()
        for token, count in Counter(self.text.split()).items():
            for word in WORD.findall(token):
                words[word] += count
        return words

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
        if len(lines) == 1:
            return list(lines[0].runs)
        runs: list[Run] = []
        before = ""
        for line in lines:
            if before.endswith("-") and before[-2:-1].isalnum() and not line.text.startswith(("and ", "or ", "to ")):
                if not self.keeps_hyphen(before, line.text):
                    runs[-1] = runs[-1]._replace(text=runs[-1].text[:-1])
            elif runs and not (before.endswith(("—", "–", "/", "_", "=")) and TIGHT_END.search(before)):
                runs.append(Run(" ", runs[-1].style))
            runs += line.runs
            before = line.text
        return runs


def without_start(runs: list[Run], count: int) -> list[Run]:
    """The runs without their first characters."""
    for index, run in enumerate(runs):
        if count < len(run.text):
            return [Run(run.text[count:], run.style, run.script), *runs[index + 1 :]]
        count -= len(run.text)
    return []


def as_text(runs: list[Run]) -> str:
    text = ""
    for run in runs:
        if run.script:
            text = plain_text(_spans(runs, code=False))
            break
        text += run.text
    return _without_leaders(text).strip()


def as_html(runs: list[Run], code: bool = True) -> str:
    """`code` is whether a typewriter font means code, which it does not in a typewritten document."""
    for _, style, script in runs:
        if script or style.bold or style.italic or (code and style.mono):
            return inline_html(_spans(runs, code))
    return escape(as_text(runs), quote=False).replace("\t", "\N{EM SPACE}")


def _spans(runs: list[Run], code: bool) -> list[Span]:
    return [Span(_without_leaders(run.text), _look(run.style, run.script, code)) for run in runs]


@cache
def _look(style: Style, script: Script, code: bool) -> Look:
    return Look(bold=style.bold, italic=style.italic, monospaced=code and style.mono, script=script)


def _without_leaders(text: str) -> str:
    return LEADERS.sub("\t", text) if "....." in text or ". . ." in text else text
