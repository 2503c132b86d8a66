import pytest
from lxml import etree

from core.charts import BOTTOM, HEIGHT, LEFT, RIGHT, TOP, WIDTH, Axis, Point, Series, line_chart


def drawn(*series, y=None):
    return etree.fromstring(line_chart("A <chart>", series, Axis("Across"), y or Axis("Up")))


def test_points_are_placed_on_round_scales():
    chart = drawn(Series("One", [Point(0, 0), Point(10, 0.5)]), y=Axis("Up", 0, 1, "{:.0%}".format))
    middle = (HEIGHT - BOTTOM + TOP) / 2
    assert chart.xpath("//polyline/@points") == [f"{LEFT:.1f},{HEIGHT - BOTTOM:.1f} {WIDTH - RIGHT:.1f},{middle}"]
    assert chart.xpath("//text[@class='tick end']/text()") == ["0%", "20%", "40%", "60%", "80%", "100%"]


def test_text_stays_text_and_links_have_names():
    point = Point(1, 2, mark="<b>", url='/?a=1&b="')
    chart = drawn(Series("R&D", [point]), Series("Two", [Point(3, 4)], dots=False))
    assert (chart.get("role"), chart.get("aria-label")) == ("group", "A <chart>")
    assert dict(chart.find(".//a").attrib) == {"href": point.url, "aria-label": "Across: 1, Up: 2"}
    assert {"<b>", "R&D", "Two"} <= set(chart.xpath("//text/text()"))
    assert len(chart.xpath("//circle")) == 1


@pytest.mark.parametrize("points", [[], [Point(5, 5)], [Point(1, -3), Point(2, -3)]])
def test_a_chart_without_a_range_is_still_drawn(points):
    assert len(drawn(Series("One", points)).xpath("//circle")) == len(points)
