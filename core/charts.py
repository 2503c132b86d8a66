"""Line charts as inline SVG. They need no script, and static/milepost/charts.css gives them their look."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

WIDTH, HEIGHT = 520, 280
LEFT, RIGHT, TOP, BOTTOM = 62, 18, 28, 46  # margins
TICKS = 6  # about so many on an axis
STYLES = 4  # of series, which differ in their dashes as well as their colour
_LETTER = 7  # the width of one, roughly


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    y: float
    mark: str = ""  # a word or two, written beside it
    url: str = ""
    name: str = ""  # for its tooltip and for screen readers, in place of its values


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    points: Sequence[Point]
    dots: bool = True  # or else only those that are marked or linked have one


@dataclass(frozen=True, slots=True)
class Axis:
    label: str
    low: float | None = None  # or else it fits the points
    high: float | None = None
    format: Callable[[float], str] = "{:,g}".format
    whole: bool = False  # it has no ticks at fractions


def line_chart(title: str, series: Sequence[Series], x: Axis, y: Axis, description: str = "") -> str:
    """Safe HTML. `description` tells those who cannot see it what it shows."""
    points = [point for line in series for point in line.points]
    across = _Scale(x, [it.x for it in points], LEFT, WIDTH - RIGHT)
    up = _Scale(y, [it.y for it in points], HEIGHT - BOTTOM, TOP)
    # What is within an image is hidden from screen readers, and links must not be.
    role = "group" if any(point.url for point in points) else "img"
    parts = [
        f'<svg class="chart" viewBox="0 0 {WIDTH} {HEIGHT}" role="{role}" aria-label="{escape(title)}">',
        f"<desc>{escape(description)}</desc>" * bool(description),
        '<g aria-hidden="true">',
        *_axes(across, up),
        *(_legend(series) if len(series) > 1 else ()),
        "</g>",
        *(part for at, line in enumerate(series) for part in _line(line, at, across, up)),
        "</svg>",
    ]
    return "".join(parts)


class _Scale:
    def __init__(self, axis: Axis, values: list[float], start: float, end: float) -> None:
        self.axis, self.start, self.end = axis, start, end
        low = min(values, default=0) if axis.low is None else axis.low
        high = max(values, default=1) if axis.high is None else axis.high
        high = high if high > low else low + 1
        power = 10.0 ** math.floor(math.log10((high - low) / TICKS))
        step = next(it * power for it in (1, 2, 5, 10) if it * power * TICKS >= high - low)
        step = max(step, 1) if axis.whole else step
        first, last = math.floor(round(low / step, 9)), math.ceil(round(high / step, 9))
        self.ticks = [round(at * step, 12) for at in range(first, max(last, first + 1) + 1)]

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)

    def in_words(self, value: float) -> str:
        return f"{self.axis.label}: {self.axis.format(value)}"


def _text(x: float, y: float, text: str, kind: str, more: str = "") -> str:
    return f'<text class="{kind}" x="{x:g}" y="{y:g}"{more}>{escape(text)}</text>'


def _axes(across: _Scale, up: _Scale) -> Iterator[str]:
    for tick in up.ticks:
        yield f'<path class="grid" d="M{LEFT} {up(tick)}H{WIDTH - RIGHT}"/>'
        yield _text(LEFT - 8, up(tick) + 4, up.axis.format(tick), "tick end")
    for tick in across.ticks:
        yield _text(across(tick), HEIGHT - BOTTOM + 18, across.axis.format(tick), "tick")
    yield f'<path class="axis" d="M{LEFT} {TOP}V{HEIGHT - BOTTOM}H{WIDTH - RIGHT}"/>'
    yield _text((LEFT + WIDTH - RIGHT) / 2, HEIGHT - 6, across.axis.label, "label")
    yield _text(-(TOP + HEIGHT - BOTTOM) / 2, 14, up.axis.label, "label", ' transform="rotate(-90)"')


def _legend(series: Sequence[Series]) -> Iterator[str]:
    x = LEFT
    for at, line in enumerate(series):
        yield f'<g class="series-{at % STYLES}"><path class="line" d="M{x} 10h24"/></g>'
        yield _text(x + 30, 14, line.name, "tick start")
        x += 46 + _LETTER * len(line.name)


def _line(line: Series, index: int, across: _Scale, up: _Scale) -> Iterator[str]:
    corners = " ".join(f"{across(it.x)},{up(it.y)}" for it in line.points)
    yield f'<g class="series-{index % STYLES}"><polyline class="line" points="{corners}"/>'
    marked = 0
    for point in line.points:
        x, y = across(point.x), up(point.y)
        name = escape(point.name or f"{across.in_words(point.x)}, {up.in_words(point.y)}")
        if line.dots or point.mark or point.url:
            kind, radius = ("dot marked", 6) if point.mark else ("dot", 4)
            dot = f'<circle class="{kind}" cx="{x}" cy="{y}" r="{radius}"><title>{name}</title></circle>'
            yield f'<a href="{escape(point.url)}" aria-label="{name}">{dot}</a>' if point.url else dot
        if point.mark:
            half = _LETTER * len(point.mark) / 2
            # Above and below in turn, so that neighbours' marks do not overlap.
            yield _text(min(max(x, LEFT + half), WIDTH - half), y + (22 if marked % 2 else -12), point.mark, "mark")
            marked += 1
    yield "</g>"
