"""Ready-made fields, each of which takes every value of its kind."""

from records.extraction.fields import Field

READY = {
    it.kind: it
    for it in (
        Field("Date mentioned", "date", most=None, prior=0.95, filter=False),
        Field("Period", "period", most=None, prior=0.95),
        Field("Cited standard or law", "citation", most=None, prior=0.95, applies_to="both"),
        Field("Person", "person", most=None, prior=0.95, fewest_mentions=2),
        Field("Organisation", "organisation", most=None, prior=0.95, fewest_mentions=2),
    )
}
