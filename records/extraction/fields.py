"""An extraction ontology: the fields to find, the evidence for each, and how they group into instances."""

from collections.abc import Iterable
from dataclasses import dataclass

from records.extraction.values import THRESHOLD

KINDS = {
    "text": "Text or a code",
    "date": "Date",
    "period": "Period",
    "time": "Time of day",
    "duration": "Duration",
    "number": "Number, with or without a unit",
    "money": "Money",
    "email": "Email address",
    "phone": "Phone number",
    "citation": "Cited standard or law",
    "person": "Person",
    "organisation": "Organisation",
    "party": "Person or organisation",
    "state": "State or province",
}
PLACES = {
    "anywhere": "Anywhere",
    "title": "In the first lines",
    "start": "On about the first page",
    "end": "On about the last page",
}
APPLIES_TO = {"records": "Records", "manuals": "Sections of manuals", "both": "Both"}
RELATIONS = ("before", "after", "less than", "more than", "at most", "at least", "equals", "differs from", "precedes")


@dataclass(frozen=True)
class Pattern:
    text: str  # for RE2
    precision: float = 0.8  # how often what it points at is a value. Below the field's prior, it speaks against
    coverage: float = 0.0  # the share of the values that it points at. The higher, the more its absence counts
    within: int = 0  # of a context pattern: the words that may stand between it and the value


@dataclass(frozen=True)
class Field:
    name: str
    kind: str = "text"
    content_types: tuple[str, ...] = ()  # none: every document
    most: int | None = 1  # different values in a document; None for any number. A group's member goes by its group
    expected: bool = False
    place: str = "anywhere"
    labels: tuple[str, ...] = ()  # plain words before the value, such as "PIN:". The name serves if there are none
    patterns: tuple[Pattern, ...] = ()  # of the value itself
    before: tuple[Pattern, ...] = ()
    after: tuple[Pattern, ...] = ()
    fewest_words: int | None = None
    most_words: int | None = None
    lowest: str = ""  # written as a value is: "10 ft", "1990-01-01", "8:00 am"
    highest: str = ""
    unit: str = ""  # numbers are converted to it
    register: str = ""  # with `column`, or else `facet`: where the caller takes this field's `Lookup` from
    column: str = ""
    facet: str = ""
    fewest_mentions: int = 1  # a value that is mentioned less often is left out
    prior: float = 0.1  # the chance that something of the right kind is a value, before any evidence
    threshold: float = THRESHOLD  # from which the site applies a value
    applies_to: str = "records"
    filter: bool = True  # its values are a facet of search
    columns: tuple[str, ...] = ()  # of its register, that a match brings along. None: the first few


@dataclass(frozen=True)
class Member:
    field: str
    fewest: int = 0
    most: int = 1


@dataclass(frozen=True)
class Constraint:
    left: str
    relation: str  # "precedes" is about the order in the text; the others compare values
    right: str

    def __str__(self) -> str:
        return f"{self.left} {self.relation} {self.right}"


@dataclass(frozen=True)
class Group:
    name: str
    members: tuple[Member, ...]
    constraints: tuple[Constraint, ...] = ()
    most: int | None = None  # instances in a document


@dataclass(frozen=True)
class ExtractionOntology:
    fields: tuple[Field, ...] = ()
    groups: tuple[Group, ...] = ()

    def for_types(self, content_types: Iterable[str]) -> "ExtractionOntology":
        """The part that applies to a record of these content types."""
        wanted = {name.casefold() for name in content_types}
        fitting = (it for it in self.fields if not it.content_types or wanted & {*map(str.casefold, it.content_types)})
        return self._with(it for it in fitting if it.applies_to != "manuals")

    def for_sections(self) -> "ExtractionOntology":
        return self._with(it for it in self.fields if it.applies_to != "records")

    def _with(self, some: Iterable[Field]) -> "ExtractionOntology":
        fields = tuple(some)
        names = {it.name for it in fields}
        return ExtractionOntology(fields, tuple(it for it in self.groups if names & {m.field for m in it.members}))
