import pytest

from core.errors import Refusal
from ontology.exchange.formats import read_vocabulary
from ontology.terms import Term

SITE = [Term("urn:1", "Culvert", "Element"), Term("urn:2", "Inlet", "Element"), Term("urn:3", "Inlet", "BMP")]


def outline(vocabulary):
    labels = {term.iri: term.label for term in vocabulary.terms}
    return [(term.facet, term.label, [labels.get(iri, iri) for iri in term.broader]) for term in vocabulary.terms]


def test_repeated_rows_merge(read):
    vocabulary = read(
        "Synonyms,TERM,definition,Broader\nRCB | box,Box culvert,,Pipe\nbox|RCBC,box  Culvert,Square.,Pipe|Bridge\n"
        ",Pipe\n,Bridge\n"
    )
    assert outline(vocabulary)[0] == ("Topic", "Box culvert", ["Pipe", "Bridge"])
    assert (vocabulary.terms[0].synonyms, vocabulary.terms[0].definition) == (["RCB", "box", "RCBC"], "Square.")
    assert vocabulary.warnings == []


def test_a_row_without_a_facet_takes_its_parents_wherever_that_stands(read):
    vocabulary = read("facet,term,broader\n,Wet pond,Pond\n,Pond,Basin\nBMP,Basin,\n,Cost,\n,Box,culvert\n", SITE)
    assert [term.facet for term in vocabulary.terms] == ["BMP", "BMP", "BMP", "Topic", "Element"]
    assert vocabulary.facets == ["BMP", "Topic", "Element"]
    assert vocabulary.terms[-1].broader == ["urn:1"]


def test_slips_in_a_facets_name_do_not_split_it(read):
    assert read("facet,term\nbmp.,a\nＢＭＰ,b\nBMP,c\nELEMENT,e\n", SITE).facets == ["BMP", "Element"]


def test_a_missing_broader_term_is_created_once(read):
    vocabulary = read("facet,term,broader\nBMP,Wet,Pond\n,Dry,pond\n")
    assert outline(vocabulary) == [("BMP", "Wet", ["Pond"]), ("BMP", "Dry", ["Pond"]), ("BMP", "Pond", [])]
    assert vocabulary.warnings == ["The broader term “Pond” (line 2) was not found, so it was created."]


def test_known_terms_keep_their_iris_and_facets(read):
    terms = read("facet,term\n,CULVERT\nbmp,inlet\nTopic,Inlet\n", SITE).terms
    assert [(term.iri, term.facet) for term in terms[:2]] == [("urn:1", "Element"), ("urn:3", "BMP")]
    assert terms[2].iri.startswith("urn:milepost:concept:")


def test_importing_again_changes_nothing(read):
    table = "facet,term,broader\nBMP,Inlet,Pond\nElement,Inlet,\n,C++,\n,C#,C++\n"
    first = read(table)
    assert len({term.iri for term in first.terms}) == 5
    assert read(table).terms == first.terms
    assert read(table, first.terms).terms == first.terms[:4]


def test_a_broader_label_means_the_term_in_the_same_facet(read):
    assert read("facet,term,broader\nBMP,Forebay,Inlet\n", SITE).terms[0].broader == ["urn:3"]


def test_a_cycle_is_broken_and_named(read):
    vocabulary = read("term,broader\nA,B\nB,A\n")
    assert outline(vocabulary) == [("Topic", "A", ["B"]), ("Topic", "B", [])]
    assert "A → B → A" in vocabulary.warnings[0]


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        ("term,synonym\na,b\n", "not read: “synonym”"),
        ("term,definition\na,\n,b\n", "skipped: line 3"),
        ("term,definition\na,b\na,c\n", "kept their first: “a” (line 3)"),
        ("term,synonyms\na,b; c\n", "Only | separates synonyms"),
    ],
)
def test_what_is_left_out_or_doubtful_is_reported(read, table, warning):
    [found] = read(table).warnings
    assert warning in found


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("term\n", "no terms"),
        (f"term,synonyms\na,{'x' * 301}\n", "line 2: .* longer than 300"),
        ("term\nInlet\n", "line 2: “Inlet” is a term in the facets “Element” and “BMP”"),
        ("facet,term,broader\nTopic,Grate,Inlet\n", "line 2: “Inlet” is a term in the facets"),
        ("term,broader\nGrate,Inlet\n", "line 2: “Inlet” is a term in the facets"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_or_ambiguous_table_is_refused(read, table, message):
    with pytest.raises(Refusal, match=message):
        read(table, SITE)


def test_a_real_table_with_other_headers_is_told_what_to_rename(shared_data):
    with pytest.raises(Refusal, match=r"no column named “term”.*“Name”, “Description”"):
        read_vocabulary(shared_data / "manuals/tables/epa-wqx-location-types.csv")
