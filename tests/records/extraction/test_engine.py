import random

import pytest

from core.errors import Refusal
from records.extraction.engine import extract
from records.extraction.files import read_ontology, write_ontology
from records.extraction.learning.inferring import infer_ontology
from records.extraction.learning.model import Model
from records.extraction.learning.training import train
from records.extraction.lookup import Lookup
from records.extraction.values import Example, Span

PIN = "{name: PIN, register: Projects, column: PIN}"
PINS = {"PIN": Lookup([(1, "20417"), (2, "20418"), (3, "31100")])}


def values(fields, text, lookups=None, groups=""):
    return extract(text, read_ontology(f"fields: [{fields}]\ngroups: [{groups}]".encode()), lookups)


def sure(*arguments, **options):
    return [it.value for it in values(*arguments, **options) if it.is_sure]


def test_the_simplest_field_is_a_name():
    assert sure("{name: Parcel}", "Parcel No. 104:A is large") == ["104"]
    assert sure("{name: Owner}", "Owner: Example Farms\nThe owner agrees.") == ["Example Farms"]
    assert sure("{name: Owner}", "Parcel\tOwner\n1\tExample Farms") == ["Example Farms"]


@pytest.mark.parametrize(
    "written", ["F-0012(45)118", "F-12(45)118", "F 0012 (45) 118", "F-OO12(45)118", "f0012-45-118"]
)
def test_a_look_up_forgives_how_a_code_is_written(written):
    lookups = {"Project": Lookup([(7, "F-0012(45)118"), (8, "F-0012(46)118")])}
    [value] = values("{name: Project, register: Projects, column: Number}", f"Work on {written} began.", lookups)
    assert (value.value, value.entry.id, value.is_sure) == ("F-0012(45)118", 7, True)


def test_one_of_two_near_values_is_never_picked():
    [value] = values(PIN, "PIN: 20419", PINS)
    assert not value.is_sure
    assert sorted(it.text for it in value.candidates) == ["20417", "20418"]
    assert [it.is_sure for it in values(PIN, "PIN: 20417\nPIN: 20418", PINS)] == [False, False]


def test_a_look_up_wins_over_patterns():
    field = r"{name: PIN, register: Projects, column: PIN, patterns: [{pattern: '\b9\d{4}\b', precision: 0.99}]}"
    assert [it.value for it in values(field, "PIN: 99999, now under PIN 31100", PINS)] == ["31100"]


def test_a_short_number_that_is_in_the_register_by_chance_is_not_applied():
    assert sure(PIN, "It cost 20417 dollars.", PINS) == []


def test_evidence_is_combined_by_bayes_rule():
    field = r"""{name: X, patterns: [{pattern: 'K\d+', precision: 0.4}],
        before: [{pattern: see, precision: 0.3, coverage: 0.5}]}"""
    odds = {text: (p := values(field, text)[0].probability) / (1 - p) for text in ("see K1", "or K1")}
    assert odds["see K1"] == pytest.approx((0.4 / 0.6) * (0.3 / 0.7) * 9, rel=0.01)
    assert odds["or K1"] == pytest.approx((0.4 / 0.6) * 0.5 / (1 - 0.5 * 0.7 / 0.3 / 9), rel=0.01)


def test_limits_of_range_place_and_mentions():
    span = "{name: Span, kind: number, unit: ft, lowest: 3 m, highest: 100 ft, most: any, prior: 0.9}"
    assert sure(span, "2 m, 6.096 m, 200 ft and 40 acres") == ["20 ft"]
    assert sure("{name: Date, kind: date, place: start, prior: 0.9}", "1/2/2020 " + "word " * 700 + "3/4/2021") == [
        "2020-01-02"
    ]
    people = "{name: People, kind: person, most: any, prior: 0.95, fewest_mentions: 2}"
    assert sure(people, "Maria Lund and John Ek spoke. Ms. Lund left.") == ["Maria Lund"]


def test_a_name_that_two_people_have_goes_to_review():
    staff = {"Who": Lookup([(1, "Lund, Maria"), (2, "Lund, Mark"), (3, "Ek, John")])}
    found = values(
        "{name: Who, kind: person, most: any, prior: 0.95, register: Staff, column: Name}",
        "M. Lund met John Ek.",
        staff,
    )
    assert {it.value: (it.is_sure, len(it.candidates)) for it in found} == {
        "Ek, John": (True, 0),
        "M. Lund": (False, 2),
    }


def test_two_fields_never_share_a_place():
    fields = """{name: Start, kind: date, prior: 0.4, before: [from]},
        {name: End, kind: date, prior: 0.4, before: [{pattern: 'from|to', precision: 0.6}]}"""
    assert [(it.field, it.value) for it in values(fields, "from 1/2/2020 to 3/4/2021") if it.is_sure] == [
        ("Start", "2020-01-02"),
        ("End", "2021-03-04"),
    ]


@pytest.mark.parametrize("text", ["Item\tNote\n1\tAB-11\n2\tAB-12\n3\tX9", "Ref: AB-11\nRef: AB-12\nRef: X9\nBy: Y8"])
def test_a_documents_formatting_is_applied_to_the_rest_of_it(text):
    assert sure(r"{name: Code, most: any, patterns: ['AB-\d+']}", text) == ["X9", "AB-11", "AB-12"]


def test_fields_group_into_instances():
    fields = ", ".join(f"{{name: {it}, kind: {it}, prior: 0.9}}" for it in ("person", "phone", "email"))
    text = "Maria Lund, 555-010-4477, lund@example.org\nJohn Ek, ek@example.org\n\nPaul Roe\n555-010-4477"
    found = values(fields, text, groups="{name: Contact, fields: {person: 1, phone: 0-1, email: 0-1}}")
    assert [sorted(it.value for it in found if it.instance == number) for number in (1, 2, 3)] == [
        ["555-010-4477", "Maria Lund", "lund@example.org"],
        ["John Ek", "ek@example.org"],
        ["555-010-4477", "Paul Roe"],
    ]


def test_a_broken_constraint_withholds_the_values():
    fields, group = (
        "{name: Start, kind: date}, {name: End, kind: date}",
        "{name: Term, most: 1, fields: {Start: 1, End: 1}, constraints: [Start before End]}",
    )
    assert sure(fields, "Start: 1/2/2020\nEnd: 3/4/2021", groups=group) == ["2020-01-02", "2021-03-04"]
    assert sure(fields, "Start: 1/2/2022\nEnd: 3/4/2021", groups=group) == []


def test_a_file_that_is_written_reads_back_the_same(request):
    for path in (
        *request.config.rootpath.glob("benchmarks/extraction/*.yaml"),
        request.config.rootpath / "samples/fields.yaml",
    ):
        ontology = read_ontology(path.read_bytes())
        assert read_ontology(write_ontology(ontology).encode()) == ontology


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("fields: [{name: A, knid: date}]", "Did you mean “kind”"),
        ("fields: [{name: A, patterns: ['(a']}]", "cannot be used"),
        ("fields: [{name: A}, {name: a}]", "Two fields"),
        ("fields: [{name: A, kind: date, lowest: soon}]", "not of the kind"),
        (
            "fields: [{name: A}, {name: B}]\ngroups: [{name: G, fields: [A, B], constraints: ['__import__(1)']}]",
            "two of its",
        ),
        ("fields: &a [*a]", "alias"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(written, cause):
    with pytest.raises(Refusal, match=cause):
        read_ontology(written.encode())


def permit(chance):
    crew, other = (f"{chance.choice('KLMN')}{chance.randrange(1000)}" for _ in range(2))
    lines = [f"The work goes to crew {crew} this week.", f"It replaces order {other} of last year.", "Thank you."]
    chance.shuffle(lines)
    return "\n".join(lines), crew


@pytest.mark.parametrize("with_places", [True, False])
def test_a_field_is_learned_from_examples_alone(with_places):
    chance = random.Random(0)
    examples = [
        Example(text, [Span("Crew", text.index(crew), text.index(crew) + len(crew))])
        if with_places
        else Example(text, values={"Crew": [crew]})
        for text, crew in (permit(chance) for _ in range(40))
    ]
    ontology = infer_ontology(examples)
    model = Model.from_bytes(train(ontology, examples).to_bytes())
    for text, crew in (permit(chance) for _ in range(10)):
        assert [it.value for it in extract(text, ontology, None, model) if it.is_sure] == [crew]
    assert train(ontology, examples[:3]) is None
