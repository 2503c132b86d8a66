from typing import NamedTuple


class Found(NamedTuple):
    """Something of one kind, at its place in a text."""

    start: int
    end: int
    value: str  # in its normal form
    fit: float = 1.0  # the chance that it is of this kind at all
    size: float = 0.0  # by which values are put in order
    unit: str = ""  # of a number
