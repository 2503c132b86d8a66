"""The query tree. The parser makes it, and each backend compiles it."""

from collections.abc import Iterator
from dataclasses import dataclass

# How much a word counts in each text field of the index.
FIELD_WEIGHTS = {"heading": 3.0, "text": 1.0}


@dataclass(frozen=True, slots=True)
class Phrase:
    """One stem, or several in a row, in any text field."""

    stems: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class OneOf:
    """A field of ids holds one of these. It adds nothing to the score."""

    field: str
    ids: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class AllOf:
    """With no parts, it matches everything that it does not exclude."""

    parts: tuple["Node", ...] = ()
    excluded: tuple["Node", ...] = ()


@dataclass(frozen=True, slots=True)
class AnyOf:
    """With no parts, it matches nothing."""

    parts: tuple["Node", ...] = ()


Node = Phrase | OneOf | AllOf | AnyOf
EVERYTHING = AllOf()
NOTHING = AnyOf()


def wanted_phrases(node: Node) -> Iterator[Phrase]:
    if isinstance(node, Phrase):
        yield node
    elif not isinstance(node, OneOf):
        for part in node.parts:
            yield from wanted_phrases(part)
