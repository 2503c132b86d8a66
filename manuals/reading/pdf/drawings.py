"""A page's vector paths -> ruling lines, and the panels that text may sit on."""

from dataclasses import dataclass, field
from typing import Any

from manuals.reading.blocks import Box
from manuals.reading.pdf.model import Sheet

THICKEST_RULE = 3.5  # points
SHORTEST_RULE = 3.0  # anything shorter is a corner piece or a dot
STRAIGHT = 0.6  # how far a ruling line may be off level
PANEL_WIDTH, PANEL_HEIGHT = 90, 22  # room for two short lines
PANEL_OPERATIONS = 20  # enough for a rounded rectangle
WHITE = 0.98


@dataclass(slots=True)
class Drawing:
    rules: list[Box] = field(default_factory=list)
    panels: list[Box] = field(default_factory=list)
    paths: list[dict[str, Any]] = field(default_factory=list)  # as pdf-oxide gives them


def read_drawing(paths: list[dict[str, Any]], sheet: Sheet, angle: int) -> Drawing:
    rules: list[Box] = []
    panels: list[Box] = []
    last_fill = None
    for path in paths:
        x, y, width, height = path["bbox"]
        if width < SHORTEST_RULE and height < SHORTEST_RULE:
            continue
        stroked, fill = path["stroke_color"] is not None, path["fill_color"]
        white = fill is not None and min(fill) > WHITE
        if width <= THICKEST_RULE or height <= THICKEST_RULE:
            rules.append((x, y, x + width, y + height))
            continue
        rules += _rules_in(path["operations"], stroked)
        if width > PANEL_WIDTH and (stroked or not white) and path["operations_count"] <= PANEL_OPERATIONS:
            # Word shades a paragraph line by line.
            above = panels[-1] if panels and not stroked and fill == last_fill else None
            below = above and max(abs(above[0] - x), abs(above[2] - x - width), abs(above[1] - y - height)) < STRAIGHT
            panels.append((x, y, x + width, panels.pop()[3] if below else y + height))
            last_fill = fill
    panels = [panel for panel in panels if panel[3] - panel[1] > PANEL_HEIGHT]
    cos, sin, dx, dy = sheet.turn(angle)

    def turned(box: Box) -> Box:
        x0, y0, x1, y1 = box
        a, b, c, d = (
            x0 * cos + y0 * sin - dx,
            x1 * cos + y1 * sin - dx,
            x0 * sin - y0 * cos - dy,
            x1 * sin - y1 * cos - dy,
        )
        return a if a < b else b, c if c < d else d, b if a < b else a, d if c < d else c  # `min` and `max` are slow

    return Drawing(list(map(turned, rules)), list(map(turned, panels)), paths)


def _rules_in(operations: list[dict[str, Any]], stroked: bool) -> list[Box]:
    rules: list[Box] = []
    start = here = (0.0, 0.0)
    for step in operations:
        kind = step["op"]
        if kind == "rectangle":
            x0, y0, x1, y1 = step["x"], step["y"], step["x"] + step["width"], step["y"] + step["height"]
            if min(abs(x1 - x0), abs(y1 - y0)) <= THICKEST_RULE:
                rules.append((x0, y0, x1, y1))
            elif stroked:
                rules += [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
            continue
        there = start if kind == "close_path" else (step.get("x", step.get("x3", 0)), step.get("y", step.get("y3", 0)))
        if kind == "move_to":
            start = there
        elif stroked and kind != "curve_to" and min(abs(there[0] - here[0]), abs(there[1] - here[1])) < STRAIGHT:
            rules.append((here[0], here[1], there[0], there[1]))
        here = there
    return rules
