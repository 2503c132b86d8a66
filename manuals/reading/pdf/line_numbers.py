"""Line numbers in the margin of a specification or a draft."""

from itertools import pairwise

from manuals.reading.blocks import Removal
from manuals.reading.pdf.model import Page

LINE_NUMBER_STEPS = (1, 5, 10)


def remove_line_numbers(page: Page) -> list[Removal]:
    """Specifications number every line, or every fifth or tenth, to the left of all their text."""
    lines = [line for line in page.lines if line.angle == page.angle]
    words = [line for line in lines if not line.text.isdecimal()]
    edge = min((line.left for line in words), default=0)
    numbers = [line for line in lines if line.text.isdecimal() and line.right < edge]
    steps = {int(after.text) - int(before.text) for before, after in pairwise(numbers)}
    if len(steps) != 1 or (step := steps.pop()) not in LINE_NUMBER_STEPS or int(numbers[0].text) % step:
        return []
    # The first column of a table counts too, but it does not run down the margin with prose beside it.
    apart = (numbers[-1].baseline - numbers[0].baseline) / (len(numbers) - 1) / numbers[0].style.size
    in_margin = numbers[0].right < 0.125 * page.sheet.size(page.angle)[0] and len(numbers) > len(words) / 2
    if not (in_margin and len(numbers) >= 10 if step == 1 else apart > 0.9 * step):
        return []
    taken = set(map(id, numbers))
    page.lines = [line for line in page.lines if id(line) not in taken]
    return [Removal("line numbers", " ".join(line.text for line in numbers), page.number)]
