"""The automatic numbers that Word shows. The file holds only the rules for counting them."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from docx.oxml.numbering import CT_Numbering

from manuals.reading.counting import FORMATS_BY_FIRST, written
from manuals.reading.lists import BULLET
from manuals.reading.word.markup import Element, W, child, integer, is_on, value
from manuals.reading.word.styles import Properties, Styles, read_properties

# The lists that Word has built in for fields, each by the first number of its levels.
LEGAL, OUTLINE = " ".join("1." * depth for depth in range(1, 10)), "I. A. 1. a) (1) (a) (i) (a) (i)"
FIELD_LISTS = {
    "NUMBERDEFAULT": "1) a) i) (1) (a) (i) 1. a. i.",
    "AUTONUM": "1. " * 9,
    **dict.fromkeys(("LEGALDEFAULT", "AUTONUMLGL"), LEGAL),
    **dict.fromkeys(("OUTLINEDEFAULT", "AUTONUMOUT"), OUTLINE),
}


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
    def __init__(self, root: CT_Numbering | None, styles: Styles) -> None:
        self._series: dict[str, Series] = {}
        self._latest: tuple[Series, int] | None = None  # the list and depth of the latest numbered paragraph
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
        self._latest = series, depth
        return Marker(_marker(series, level), depth, level.indent, level.glued)

    def count_field(self, instruction: str, heading_level: int, own_depth: int | None) -> str:
        """The number of a LISTNUM or AUTONUM field. `own_depth` is that of its paragraph, if it is in a list."""
        kind, name, *_ = [*instruction.upper().replace('"', " ").split(), ""]
        switches = dict(re.findall(r"\\([ls])\s*(\d{1,5})", instruction.lower()))
        depth = integer(switches.get("l"), 1 if kind == "LISTNUM" else max(heading_level, 1)) - 1
        if kind == "LISTNUM" and name not in FIELD_LISTS and self._latest:
            series = self._latest[0]
            if "l" not in switches:
                depth = self._latest[1] if own_depth is None else own_depth + 1
        else:
            key = name if name in FIELD_LISTS else kind if kind in FIELD_LISTS else "NUMBERDEFAULT"
            series = self._series.setdefault(key, _built_in(FIELD_LISTS[key]))
        if depth not in series.levels:
            return ""
        _advance(series, depth)
        series.counts[depth] = integer(switches.get("s"), series.counts[depth])
        return _marker(series, series.levels[depth])


def _built_in(examples: str) -> Series:
    levels = {}
    for depth, example in enumerate(examples.split()):
        places = iter(range(depth + 2 - len(re.findall(r"\w", example)), depth + 2))
        pattern = "".join(f"%{next(places)}" if each.isalnum() else each for each in example)
        number_format = FORMATS_BY_FIRST[example.strip("().")[-1]]
        levels[depth] = Level(1, number_format, pattern, "", depth, False, "", False, False)
    return Series(levels, {}, set())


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
