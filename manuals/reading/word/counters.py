"""The automatic numbers that Word shows. The file holds only the rules for counting them."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from manuals.reading.lists import BULLET
from manuals.reading.numbering import SPELLED
from manuals.reading.word.markup import Element, W, child, integer, is_on, value
from manuals.reading.word.styles import Properties, Styles, read_properties

ROMAN = {
    "M": 1000,
    "CM": 900,
    "D": 500,
    "CD": 400,
    "C": 100,
    "XC": 90,
    "L": 50,
    "XL": 40,
    "X": 10,
    "IX": 9,
    "V": 5,
    "IV": 4,
    "I": 1,
}
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
ORDINAL_ENDINGS = {"one": "first", "two": "second", "three": "third", "ve": "fth", "t": "th", "ne": "nth", "y": "ieth"}
MAX_COUNT = 32767  # Word's own limit


@dataclass(slots=True)
class Level:
    start: int
    format: str
    pattern: str  # "%1-%2"
    style: str  # the paragraph style that is tied to it
    restarts_after: int  # a paragraph at one of this many top levels starts it again
    legal: bool  # shows every part of its number in digits
    indent: str
    hidden: bool
    glued: bool  # no space follows the number, so typed digits can finish it


class Marker(NamedTuple):
    text: str = ""
    depth: int = 0
    indent: str = ""  # the one that its list gives the paragraph
    glued: bool = False


@dataclass(slots=True)
class Series:
    levels: dict[int, Level]
    counts: dict[int, int]  # shared by all series of one definition, which continue each other
    restarts: set[int]  # the levels that start again when this series first uses them


def written(count: int, number_format: str) -> str:
    if number_format in ("none", "bullet"):
        return ""
    if number_format == "decimalZero":
        return f"{count:02}"
    if number_format.startswith("0"):  # a custom format, given by example: "001, 002, 003, ..."
        return str(count).zfill(len(number_format.partition(",")[0]))
    if not 0 < count <= MAX_COUNT:
        return str(count)
    if number_format.endswith(("Letter", "Roman")):
        repeats, letter = divmod(count - 1, 26)
        text = _roman(count) if number_format.endswith("Roman") else chr(ord("A") + letter) * (repeats + 1)
        return text.lower() if number_format.startswith("lower") else text
    if number_format == "ordinal":
        return f"{count}{'th' if count // 10 % 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(count % 10, 'th')}"
    if number_format in ("cardinalText", "ordinalText") and count < 100:
        return _spelled(count, number_format == "ordinalText").capitalize()
    return str(count)


def _roman(count: int) -> str:
    text = ""
    for letters, worth in ROMAN.items():
        repeats, count = divmod(count, worth)
        text += letters * repeats
    return text


def _spelled(count: int, ordinal: bool) -> str:
    tens, ones = divmod(count, 10)
    text = SPELLED[count - 1] if tens < 2 else TENS[tens - 2] + (f"-{SPELLED[ones - 1]}" if ones else "")
    if not ordinal:
        return text
    ending = next(filter(text.endswith, ORDINAL_ENDINGS), "")
    return text.removesuffix(ending) + ORDINAL_ENDINGS.get(ending, "th")


def _levels(parent: Element) -> dict[int, Level]:
    levels = {}
    for element in parent.iter(W + "lvl"):
        depth = integer(element.get(W + "ilvl"))
        number_format = child(element, W + "numFmt")
        levels[depth] = Level(
            start=integer(value(element, W + "start")),
            format=("" if number_format is None else number_format.get(W + "format")) or value(number_format),
            pattern=value(element, W + "lvlText"),
            style=value(element, W + "pStyle"),
            restarts_after=integer(value(element, W + "lvlRestart"), depth),
            legal=is_on(element, W + "isLgl"),
            indent=read_properties(child(element, W + "pPr")).get("indent", ""),
            hidden=is_on(element, W + "rPr", W + "vanish"),
            glued=value(element, W + "suff") == "nothing",
        )
    return levels


class Counters:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._series: dict[str, Series] = {}
        if root is None:
            return
        definitions = {each.get(W + "abstractNumId", ""): each for each in root.iterchildren(W + "abstractNum")}
        instances = {each.get(W + "numId", ""): each for each in root.iterchildren(W + "num")}
        shared = {name: Series(_levels(definition), {}, set()) for name, definition in definitions.items()}
        for identifier, instance in instances.items():
            name = value(instance, W + "abstractNumId")
            if list_style := value(definitions.get(name), W + "numStyleLink"):
                name = value(instances.get(styles.resolve(list_style).get("numId", "")), W + "abstractNumId")
            if name in shared:
                self._series[identifier] = _overridden(shared[name], instance)

    def count(self, style: str, inherited: Properties, own: Properties) -> Marker:
        """Count a paragraph, which has the properties of its style and its own."""
        series = self._series.get(own.get("numId") or inherited.get("numId", ""))
        if series is None:
            return Marker()
        tied = (depth for depth, level in series.levels.items() if level.style == style)
        depth = integer(own["ilvl"]) if "ilvl" in own else next(tied, integer(inherited.get("ilvl")))
        level = series.levels.get(depth)
        if level is None:
            return Marker()
        _advance(series, depth)
        return Marker(_marker(series, level), depth, level.indent, level.glued)


def _overridden(definition: Series, instance: Element) -> Series:
    series = Series(definition.levels | _levels(instance), definition.counts, set())
    for override in instance.iterchildren(W + "lvlOverride"):
        depth, start = integer(override.get(W + "ilvl")), value(override, W + "startOverride")
        if start and depth in series.levels:
            series.levels[depth] = replace(series.levels[depth], start=integer(start))
            series.restarts.add(depth)
    return series


def _advance(series: Series, depth: int) -> None:
    counts = series.counts
    for other, level in series.levels.items():
        if other in series.restarts and other <= depth:
            series.restarts.remove(other)
            counts.pop(other, None)
        if other == depth:
            counts[other] = counts.get(other, level.start - 1) + 1
        elif other < depth:
            counts.setdefault(other, level.start)  # a level that was skipped is counted as if it were there
        elif depth < level.restarts_after:
            counts.pop(other, None)


def _marker(series: Series, level: Level) -> str:
    if level.format == "bullet":
        return BULLET if level.pattern.strip() else ""

    def part(placeholder: re.Match[str]) -> str:
        depth = int(placeholder[1]) - 1
        if depth not in series.levels:
            return ""
        cited = series.levels[depth]
        in_digits = level.legal and cited.format not in ("decimalZero", "none")
        return written(series.counts.get(depth, cited.start), "decimal" if in_digits else cited.format)

    marker = " ".join(re.sub(r"%([1-9])", part, level.pattern).split())
    return marker if any(map(str.isalnum, marker)) and not level.hidden else ""
