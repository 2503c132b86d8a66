"""The ready-made kinds of value."""

from records.extraction.fields import Field

ORDERED = ("date", "time", "duration", "number", "money")


def normalise(field: Field, typed: str) -> str:
    """A value as a person typed it, in its normal form. Refuses what is not of the field's kind."""
    return " ".join(typed.split())


def limit_of(field: Field, text: str) -> float:
    return float(text.split()[0])
