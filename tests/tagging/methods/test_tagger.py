import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.graph import Node
from ontology.terms import Case, Clause, Kind, Rule, Settings, Term, Use
from tagging.methods.explaining import explain
from tagging.methods.tagger import Tagger


def nodes_of(*terms):
    return {at: Node(at, "", 1, [], term) for at, term in enumerate(terms)}


def term(label, text=None, **settings):
    return Term("", label, "", [text] * bool(text), settings={text or label: Settings(**settings)})


def tags(terms, text, places=(), title=""):
    return [terms[it.concept].label for it in Tagger().revised(nodes_of(*terms)).find(title, text, places)]


def test_context_words_must_or_must_not_be_near():
    terms = [term("Slope", "grade", not_near=("rebar", "Grade 60")), term("Steel", "grade", near=("rebar",))]
    assert tags(terms, "A 5% grade.") == ["Slope"]
    assert tags(terms, "Use Grade 60 rebars.") == ["Steel"]
    assert tags(terms, "Use Grade 60 bars.") == []
    assert tags(terms, f"The grade {'is far ' * 6} from rebar.") == ["Slope"]


@pytest.mark.parametrize(
    ("label", "settings", "found", "missed"),
    [
        ("Utility Accommodation", {"case": Case.EXACT}, "Utilities Accommodation", "utility accommodation"),
        ("Tc", {"kind": Kind.ACRONYM}, "Tc", "TC"),
        ("HGL", {"case": Case.ANY}, "hgls", "hg"),
        ("GIS", {}, "GIS", "GIs"),
    ],
)
def test_capitals_count_as_they_are_set_to(label, settings, found, missed):
    terms = [term(label, **settings)]
    assert (tags(terms, f"The {found}."), tags(terms, f"The {missed}.")) == ([label], [])


def test_the_nearest_place_decides_a_meaning():
    terms = [term("Entrance", "inlet", only_in=("hds5", "hec/9")), term("Structure", "inlet", not_in=("epanet",))]
    assert tags(terms, "An inlet.", ["hds5", "hds5/1"]) == tags(terms, "An inlet.", ["hec", "hec/9"]) == ["Entrance"]
    assert tags(terms, "An inlet.", ["hec", "hec/5"]) == tags(terms, "An inlet.") == ["Structure"]
    assert tags(terms, "An inlet.", ["epanet"]) == []


def test_a_label_that_does_not_tag_hides_no_shorter_one():
    terms = [term("Culvert"), term("Box culvert", use=Use.SEARCH), Term("", "Arch culvert", "", automatic=False)]
    assert tags(terms, "A box culvert.") == tags(terms, "An arch culvert.") == ["Culvert"]


def ruled(*clauses, threshold=1):
    return [Term("", "Topic zz", "", rule=Rule(clauses, threshold))]


@pytest.mark.parametrize(
    ("clauses", "threshold", "met", "unmet"),
    [
        ([Clause("permit", 2), Clause("agenda", -1)], 2, "Two permits.", "Agenda: permits."),
        ([Clause("permit", 2), Clause("to:", -2)], 2, "A permit to dig.", "To : all. A permit."),
        ([Clause("permit", times=3)], 2, "A permit, a permit.", "A permit."),
        ([Clause("permit")], 1, "A permit.", "Permitted."),
        ([Clause("permit", near="wetland")], 1, "A wetland permit.", f"A wetland {'word ' * 10} permit."),
        ([Clause("whereas", within=10)], 1, "Now whereas", "Now and then, whereas"),
        ([Clause(r"4\(f\)", is_pattern=True, near="park")], 1, "A § 4(F) park.", "Section 4(f)."),
        ([Clause("D E E D")], 1, "A   D E E D", "DEED"),
    ],
)
def test_a_rule_adds_up_its_clauses(clauses, threshold, met, unmet):
    terms = ruled(*clauses, threshold=threshold)
    assert (tags(terms, met), tags(terms, unmet)) == (["Topic zz"], [])


def test_a_title_weighs_more_in_a_rule():
    terms = ruled(Clause("permit"), threshold=2)
    assert (tags(terms, "A permit.", title="Permits"), tags(terms, "A permit.")) == (["Topic zz"], [])


@pytest.mark.parametrize(
    ("terms", "text", "reason"),
    [
        ([term("PE")], "the pe", "case-sensitive"),
        ([term("ROW")], "FIRST ROW OF PILES", "whole line is in capitals"),
        ([term("storm drain")], "a storm. Drain it", "parted by"),
        ([term("grade", use=Use.SEARCH)], "grade", "for search only"),
        ([Term("", "grade", "", automatic=False)], "grade", "never applied automatically"),
        ([term("grade", only_in=("roads",))], "grade", "only in ROADS"),
        ([term("grade", near=("steep", "percent"))], "grade", "needs “steep” or “percent” within 10 words"),
        ([term("grade", not_near=("steel", "rebar"))], "grade rebar", "“rebar” is within 10 words"),
        ([term("inlet"), term("curb inlet")], "curb inlet", "longer label “curb inlet”"),
        ([term("lid"), term("Low impact", "LID", kind=Kind.ACRONYM)], "a LID", "here it means Low impact"),
        (ruled(Clause("permit", 2), threshold=3), "a permit", "scores 2, and needs 3: +2 for “permit”"),
        ([term("storm drain")], "drain the storm", "not in a row"),
        ([term("storm drain")], "nothing", "None of its labels"),
    ],
)
def test_a_miss_is_explained(terms, text, reason):
    nodes = nodes_of(*terms)
    (miss,) = explain(Tagger().revised(nodes), "", text, (), str.upper, nodes[0]).misses
    assert reason in miss.text


phrases = st.lists(st.sampled_from(["box", "culvert", "head", "wall", "headwall", "ROW"]), min_size=1, max_size=3).map(
    " ".join
)


@given(
    st.lists(phrases, max_size=6),
    st.dictionaries(st.integers(0, 7), st.none() | phrases),
    st.lists(phrases).map(" ".join),
)
def test_a_revised_tagger_is_as_a_new_one_and_leaves_the_old_one_alone(labels, changes, text):
    old = nodes_of(*map(term, labels))
    new = {at: node for at, node in old.items() if at not in changes}
    new |= {at: Node(at, "", 1, [], term(label)) for at, label in changes.items() if label}

    def found(tagger):
        return sorted((it.concept, it.mentions) for it in tagger.find("", text))

    tagger = Tagger().revised(old)
    before = found(tagger)
    assert found(tagger.revised(new)) == found(Tagger().revised(new))
    assert found(tagger) == before
