"""What every ontology file is read into."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from ontology.terms import AppliesTo, Term

EXAMPLES = 5  # how many cases a warning names
LONGEST_MARK = 100  # of an export

NOT_IN_AN_IRI = re.compile(r'[\x00-\x20<>"{}|\\^`]')
_INVISIBLE = dict.fromkeys(map(ord, "\0\u00ad\u200b\u2060\ufeff"))


@dataclass
class Vocabulary:
    terms: list[Term] = field(default_factory=list)
    facets: list[str] = field(default_factory=list)  # in display order
    warnings: list[str] = field(default_factory=list)
    wider: dict[str, str] = field(default_factory=dict)  # the facet that each is nested in, if any
    iri: str = ""  # of the ontology itself, which outlives the file's name
    export: str = ""  # the mark that Milepost gave the file, if it wrote it
    unstated: frozenset[str] = frozenset()  # fields of Term that the file has no place for, as a table may not
    axioms: bytes = b""  # for the reasoner, as N-Triples: what the file says that terms do not hold
    applies_to: dict[str, AppliesTo] = field(default_factory=dict)  # of the facets that are not for manuals alone


def tidy(text: str) -> str:
    """Text on one line, without the differences that a reader cannot see."""
    return one_line(text if text.isascii() and "\0" not in text else _visible(text))


def _visible(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(_INVISIBLE)


def one_line(text: str) -> str:
    return " ".join(text.split())


def escaped(iri: str) -> str:
    """Files have IRIs with spaces, which strict readers refuse."""
    return NOT_IN_AN_IRI.sub(lambda found: quote(found[0]), iri)


def other_names(label: str, names: Iterable[str]) -> list[str]:
    """The names, once each and without the label. Case counts, since it tells an acronym from a word."""
    return [name for name in dict.fromkeys(names) if name != label]


def summary(what: str, cases: Sequence[str], shown: int = EXAMPLES) -> list[str]:
    """One warning for all cases of a kind, or none if there are no cases."""
    more = f" and {len(cases) - shown:,} more" if len(cases) > shown else ""
    return [f"{what}: {', '.join(cases[:shown])}{more}."] if cases else []


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
