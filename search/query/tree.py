"""The query tree. The parser makes it, and each backend compiles it."""

from collections.abc import Iterator
from dataclasses import dataclass

# How much a word counts in each text field. A heading needs no more: it is short, and adds to the text's score.
FIELD_WEIGHTS = {"heading": 1.0, "text": 1.0, "captions": 1.0}
USUAL_FIELDS = ("heading", "text")


@dataclass(frozen=True, slots=True)
class Phrase:
    """One stem, or several in a row."""

    stems: tuple[str, ...]
    fields: tuple[str, ...] = USUAL_FIELDS


@dataclass(frozen=True, slots=True)
class Prefix:
    """Any stem that starts so."""

    start: str
    fields: tuple[str, ...] = USUAL_FIELDS


@dataclass(frozen=True, slots=True)
class Keyword:
    """One of the tokens that `keywords.py` makes. It adds nothing to the score."""

    token: str


@dataclass(frozen=True, slots=True)
class OneOf:
    """A field of ids holds one of these. It adds nothing to the score."""

    field: str
    ids: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class AllOf:
    """With no parts, it matches everything that it does not exclude. Bonuses only add to the score."""

    parts: tuple["Node", ...] = ()
    excluded: tuple["Node", ...] = ()
    bonuses: tuple["Node", ...] = ()


@dataclass(frozen=True, slots=True)
class AnyOf:
    """At least so many of the parts, whose scores add up. With no parts, it matches nothing."""

    parts: tuple["Node", ...] = ()
    least: int = 1


@dataclass(frozen=True, slots=True)
class BestOf:
    """Ways of saying one thing. Only the best scores, so a text gains nothing by using them all."""

    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Weighted:
    node: "Node"
    factor: float


@dataclass(frozen=True, slots=True)
class Fixed:
    node: "Node"
    score: float


Node = Phrase | Prefix | Keyword | OneOf | AllOf | AnyOf | BestOf | Weighted | Fixed
EVERYTHING = AllOf()
NOTHING = AnyOf()


def best_of(*parts: Node) -> Node:
    unique = tuple(dict.fromkeys(parts))
    return unique[0] if len(unique) == 1 else BestOf(unique)


def wanted_words(node: Node) -> Iterator[Phrase | Prefix]:
    """What a match must or may have, to be marked in it."""
    if isinstance(node, Phrase | Prefix):
        yield node
    elif isinstance(node, Weighted | Fixed):
        yield from wanted_words(node.node)
    elif isinstance(node, AllOf | AnyOf | BestOf):
        for part in node.parts:
            yield from wanted_words(part)
