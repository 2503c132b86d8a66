"""What an extraction ontology must be like, whether it comes from a form or a file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from core.errors import Refusal
from ontology.checking import check_phrase, compiled
from records.extraction.fields import APPLIES_TO, KINDS, PLACES, RELATIONS, ExtractionOntology, Field, Group, Pattern
from records.extraction.kinds import ORDERED, limit_of
from records.extraction.values import THRESHOLD

MOST_FIELDS = 200
MOST_PATTERNS = 100  # and labels, of one field
LONGEST_NAME = 100
FARTHEST = 50  # words between a context pattern and its value


@contextmanager
def naming(what: str, name: object) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{what} “{str(name)[:LONGEST_NAME]}”: {refusal}") from refusal


def _require(condition: object, message: str) -> None:
    if not condition:
        raise Refusal(message)


def _check_name(name: str) -> None:
    _require(name.strip() and len(name) <= LONGEST_NAME, f"A name has from 1 to {LONGEST_NAME} characters.")


def check_field(field: Field) -> None:
    with naming("Field", field.name):
        _check_name(field.name)
        _require(field.kind in KINDS, f"There is no kind “{field.kind}”. The kinds are {', '.join(KINDS)}.")
        _require(field.place in PLACES, f"There is no place “{field.place}”. The places are {', '.join(PLACES)}.")
        counts = (field.most, field.fewest_words, field.most_words, field.fewest_mentions)
        _require(all(it is None or it >= 1 for it in counts), "A number of values, words or mentions is 1 or more.")
        _require(0 < field.prior < 1, "The prior is above 0 and below 1.")
        _require(THRESHOLD <= field.threshold <= 1, f"The threshold is from {THRESHOLD} to 1.")
        _require(field.applies_to in APPLIES_TO, f"It applies to one of these: {', '.join(APPLIES_TO)}.")
        _require(bool(field.register) == bool(field.column), "A look-up needs both a register and its column.")
        _require(not (field.register and field.facet), "It can look up a register or a facet, but not both.")
        patterns = field.patterns + field.before + field.after
        _require(len(patterns + field.labels) <= MOST_PATTERNS, f"It has over {MOST_PATTERNS} labels and patterns.")
        for label in field.labels:
            check_phrase(label)
        for pattern in patterns:
            _check_pattern(pattern)
        _check_limits(field)


def _check_pattern(pattern: Pattern) -> None:
    compiled(pattern.text)
    _require(0 < pattern.precision <= 1, f"The precision of “{pattern.text}” must be above 0 and at most 1.")
    _require(0 <= pattern.coverage <= 1, f"The coverage of “{pattern.text}” must be from 0 to 1.")
    _require(0 <= pattern.within <= FARTHEST, f"“{pattern.text}” can be from 0 to {FARTHEST} words from its value.")


def _check_limits(field: Field) -> None:
    if field.fewest_words and field.most_words:
        _require(field.fewest_words <= field.most_words, "Its fewest words are more than its most words.")
    _require(not field.unit or field.kind == "number", "Only a number has a unit.")
    limits = [text for text in (field.lowest, field.highest) if text]
    _require(not limits or field.kind in ORDERED, f"A range needs one of the kinds {', '.join(ORDERED)}.")
    sizes = [limit_of(field, text) for text in limits]
    _require(sizes == sorted(sizes), "Its lowest value is above its highest.")


def check_group(group: Group, fields: Sequence[Field]) -> None:
    kinds, members = {it.name: it.kind for it in fields}, [it.field for it in group.members]
    with naming("Group", group.name):
        _check_name(group.name)
        _require(len(set(members)) == len(members) > 1, "It needs two or more fields, each named once.")
        _require(group.most is None or group.most >= 1, "The most instances must be 1 or more.")
        _require(len(group.constraints) <= MOST_PATTERNS, f"It has over {MOST_PATTERNS} constraints.")
        for member in group.members:
            _require(member.field in kinds, f"There is no field “{member.field}”.")
            _require(0 <= member.fewest <= member.most > 0, f"“{member.field}” needs a count such as 1 or 0-2.")
        for it in group.constraints:
            _require(it.relation in RELATIONS, f"“{it}” needs one of these: {', '.join(RELATIONS)}.")
            _require(it.left != it.right and {it.left, it.right} <= {*members}, f"“{it}” must name two of its fields.")
            if it.relation not in ("equals", "differs from", "precedes"):
                comparable = kinds[it.left] == kinds[it.right] and kinds[it.left] in ORDERED
                _require(comparable, f"“{it}” needs two fields of the same kind, one of {', '.join(ORDERED)}.")


def check_ontology(ontology: ExtractionOntology) -> None:
    most = max(len(ontology.fields), len(ontology.groups))
    _require(most <= MOST_FIELDS, f"An extraction ontology can have {MOST_FIELDS} fields and as many groups.")
    for field in ontology.fields:
        check_field(field)
    for group in ontology.groups:
        check_group(group, ontology.fields)
    for message, names in (
        ("Two fields are called “{}”.", [it.name for it in ontology.fields]),
        ("Two groups are called “{}”.", [it.name for it in ontology.groups]),
        ("The field “{}” is in two groups.", [it.field for group in ontology.groups for it in group.members]),
    ):
        counts = Counter(map(str.casefold, names))
        for name in names:
            _require(counts[name.casefold()] == 1, message.format(name))
