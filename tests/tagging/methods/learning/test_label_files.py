import gzip
import io

import openpyxl
import pytest

from core.errors import Refusal
from ontology.graph import Graph
from ontology.terms import Term
from tagging.methods.learning import label_files
from tagging.methods.learning.label_files import read_labels

TERMS = [
    Term("urn:c", "Culvert", "Subject", ["cross drain"]),
    Term("urn:p", "Plans, specifications and estimate", "Subject"),
    Term("urn:b1", "Bearing", "Subject"),
    Term("urn:b2", "Bearing", "Survey"),
    Term("urn:old", "Drain pipe", "Subject", deprecated=True, successor="urn:c"),
]
GRAPH = Graph(1, {}, {}).with_terms({it.iri: it for it in TERMS})


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


JSON = '{"title": "Café", "text": "Words", "subjects": ["urn:c", "urn:p"]}\r\n\r\n'


@pytest.mark.parametrize(
    "data",
    [
        JSON.encode(),
        JSON.encode("utf-16"),
        gzip.compress(JSON.encode("utf-8-sig")),
        'title,text,subjects\nCafé,Words,"CULVERT | Plans, specifications and estimate"'.encode(),
        'Our labels\n\nTitle;Text;Subjects\nCafé;Words;"cross drain; urn:p"'.encode("cp1252"),
        'title,text,subjects\nCafé,Words,"Culvert, urn:p"'.encode(),
        "title\ttext\tsubjects\nCafé\tWords\t<urn:c> <urn:p>".encode(),
        "title,text,subjects\nCafé,Words,urn:old\nCafé,Words,urn:p".encode(),
        workbook(["Subjects", "Title", "Text"], ["Culvert\nurn:p", "Café", "Words"]),
    ],
)
def test_every_way_of_saving_it_gives_the_same(data):
    labels = read_labels(data, "labels", GRAPH)
    assert [vars(it) for it in labels.texts.values()] == [
        {"title": "Café", "text": "Words", "subjects": ["urn:c", "urn:p"]}
    ]
    assert not labels.warnings


def test_subjects_that_cannot_be_resolved_are_reported():
    labels = read_labels(b"text,subjects\nOne,Culvert|Ferry\nTwo,Ferry|Bearing\nThree,", "labels.csv", GRAPH)
    assert [it.text for it in labels.texts.values()] == ["One"]
    assert labels.warnings == [
        "“Ferry” is not in the ontology (line 2 and 1 more).",
        "“Bearing” names several concepts, so give its IRI (line 3).",
        "Left out, for want of a text or a known subject: line 3; line 4.",
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"text,tags\na,b", "no column named “subjects”"),
        (b"text,subjects\na,Ferry", "no text with a subject"),
        (JSON.encode() + b"[1]", "line 3: this is not a JSON object"),
        (b'{"text": "a", "subjects": [1]}', "line 1: it needs"),
        (gzip.compress(JSON.encode())[:-9], "cut short"),
        (gzip.compress(b"a" * 2000), "larger than"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(data, message, monkeypatch):
    monkeypatch.setattr(label_files, "MOST_BYTES", 1000)
    with pytest.raises(Refusal, match=message):
        read_labels(data, "labels", GRAPH)
