"""The ready-made kinds of value."""

from collections.abc import Callable, Iterable

from core.errors import Refusal
from core.text.words import fold
from records.extraction.fields import KINDS, Field
from records.extraction.kinds import amounts, citations, contacts, dates, organisations, persons, times
from records.extraction.kinds.found import Found

ORDERED = ("date", "time", "duration", "number", "money")
NAMES = ("person", "organisation", "party")


def _parties(text: str) -> list[Found]:
    bodies = list(organisations.organisations(text))
    inside = {at for it in bodies if it.fit > 0.5 for at in range(it.start, it.end)}
    return [*bodies, *(it for it in persons.persons(text) if it.start not in inside and it.fit > 0.1)]


FINDERS: dict[str, Callable[[str], Iterable[Found]]] = {
    "text": lambda text: (),
    "date": dates.dates,
    "period": dates.periods,
    "time": times.times,
    "duration": times.durations,
    "number": amounts.numbers,
    "money": amounts.money,
    "email": contacts.emails,
    "phone": contacts.phones,
    "state": contacts.states,
    "citation": citations.citations,
    "person": persons.persons,
    "organisation": organisations.organisations,
    "party": _parties,
}
# Anything can be one of these, if other evidence says so.
_AS_WRITTEN: dict[str, Callable[[str], str]] = {
    "text": lambda written: " ".join(written.split()),
    "person": persons.plain_name,
    "organisation": organisations.plain_organisation,
    "party": lambda written: organisations.plain_organisation(persons.plain_name(written)),
}


def for_field(found: Iterable[Found], field: Field) -> Iterable[Found]:
    return filter(None, (amounts.in_unit(it, field.unit) for it in found)) if field.unit else found


def read(field: Field, written: str) -> Found | None:
    """As a value of the field's kind, if it is one."""
    if field.kind in _AS_WRITTEN:
        return Found(0, len(written), value) if (value := _AS_WRITTEN[field.kind](written)) else None
    text = written.strip()
    forms = [text, text.upper(), f"{text}:00", f"${text}"]  # as people type a state, an hour or a price
    found = (it for form in forms for it in for_field(FINDERS[field.kind](form), field))
    return next((it for it in found if 2 * (it.end - it.start) > len(text)), None)


def normalise(field: Field, typed: str) -> str:
    """A value as a person typed it, in its normal form. Refuses what is not of the field's kind."""
    return _required(field, typed).value


def limit_of(field: Field, text: str) -> float:
    return _required(field, text).size


def _required(field: Field, typed: str) -> Found:
    if found := read(field, typed):
        return found
    unit = f" that can be converted to {field.unit}" * bool(field.unit)
    raise Refusal(f"“{typed[:80]}” is not of the kind “{KINDS[field.kind]}”{unit}.")


def family_of(kind: str, value: str) -> str:
    """The same for all values that `is_same` may hold for."""
    if kind == "time":
        return value.split()[0]
    if kind == "person":
        return persons.name_parts(value).surname
    return fold(value.split()[0]).strip(".") if kind in NAMES else "".join(value.casefold().split())


def is_same(kind: str, one: str, other: str) -> bool:
    """Whether two values may name one thing, as "Dr. Burns" and "Jane Burns" may."""
    if kind in ("organisation", "party"):
        return organisations.same_organisation(one, other)
    if kind == "person":
        return persons.same_person(one, other)
    return times.same_time(one, other) if kind == "time" else family_of(kind, one) == family_of(kind, other)
