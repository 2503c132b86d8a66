"""A vocabulary as OWL classes for Protégé, or as a SKOS thesaurus."""

import io
import uuid
from collections.abc import Iterator
from contextlib import closing

import pyoxigraph
from pyoxigraph import Literal, RdfFormat

from ontology.exchange.annotations import MEANINGS, annotations_of
from ontology.exchange.graph import NAMESPACES, Statement, as_ntriples, expand
from ontology.exchange.vocabulary import Vocabulary
from ontology.terms import Term

ONTOLOGY_IRI = "urn:milepost:ontology"
_TITLE = "Milepost ontology"
_BORROWED = ("skos:altLabel", "skos:hiddenLabel", "skos:definition", "skos:related", "dcterms:isReplacedBy")
_PREFIXES = {name: NAMESPACES[name] for name in ("rdf", "rdfs", "owl", "xsd", "skos", "dcterms", "milepost")}

_Said = Iterator[tuple[str, str | Literal]]  # of one subject: properties by their short names, and values


def write_owl(vocabulary: Vocabulary) -> bytes:
    """RDF/XML, from Owlready2's store. Its Python classes would take minutes for a large thesaurus."""
    import owlready2

    with closing(owlready2.World()) as world:
        ontology, file = world.get_ontology(ONTOLOGY_IRI), io.BytesIO()
        ontology.graph.parse(io.BytesIO(as_ntriples(_classes(vocabulary))), format="ntriples")
        # Saving the ontology alone would make relative the IRIs that Protégé has coined in it, and Java's libraries
        # cannot resolve those against a URN.
        own = world.get_ontology("http://anonymous/").storid  # which every World has
        world.save(file, format="rdfxml", filter=lambda graph, subject, *_, **__: subject != own)
    return file.getvalue()


def write_skos(vocabulary: Vocabulary, as_xml: bool) -> bytes:
    syntax = RdfFormat.RDF_XML if as_xml else RdfFormat.TURTLE
    triples = pyoxigraph.parse(as_ntriples(_thesaurus(vocabulary)), RdfFormat.N_TRIPLES, lenient=True)
    return pyoxigraph.serialize(triples, format=syntax, prefixes=_PREFIXES) or b""


def facet_iri(name: str) -> str:
    return f"urn:milepost:facet:{uuid.uuid5(uuid.NAMESPACE_URL, name.casefold())}"


def _classes(vocabulary: Vocabulary) -> Iterator[Statement]:
    facets = {term.iri: term.facet for term in vocabulary.terms}

    def described(term: Term) -> _Said:
        yield "rdf:type", expand("owl:Class")
        yield "rdfs:label", _english(term.label)
        yield from (("rdfs:subClassOf", iri) for iri in term.broader)
        # The nearest facet above a class is its own.
        if {facets[iri] for iri in term.broader} != {term.facet}:
            yield "rdfs:subClassOf", facet_iri(term.facet)
        yield from _details(term)

    yield from _heading(vocabulary)
    yield from ((expand(name), expand("rdf:type"), expand("owl:AnnotationProperty")) for name in _BORROWED)
    yield from _facets(vocabulary, "owl:Class", "rdfs:label", "rdfs:subClassOf")
    for term in vocabulary.terms:
        yield from _about(term.iri, described(term))


def _thesaurus(vocabulary: Vocabulary) -> Iterator[Statement]:
    facets = {term.iri: term.facet for term in vocabulary.terms}

    def described(term: Term) -> _Said:
        yield "rdf:type", expand("skos:Concept")
        yield "skos:prefLabel", _english(term.label)
        yield "skos:inScheme", facet_iri(term.facet)
        if not term.deprecated and term.facet not in {facets[iri] for iri in term.broader}:
            yield "skos:topConceptOf", facet_iri(term.facet)
        yield from (("skos:broader", iri) for iri in term.broader)
        yield from _details(term)

    yield from _heading(vocabulary)
    yield from _facets(vocabulary, "skos:ConceptScheme", "skos:prefLabel", "dcterms:isPartOf")
    for term in vocabulary.terms:
        yield from _about(term.iri, described(term))


def _heading(vocabulary: Vocabulary) -> Iterator[Statement]:
    yield ONTOLOGY_IRI, expand("rdf:type"), expand("owl:Ontology")
    yield ONTOLOGY_IRI, expand("rdfs:label"), _english(_TITLE)
    yield ONTOLOGY_IRI, expand("milepost:export"), Literal(vocabulary.export)
    for name, meaning in MEANINGS.items():
        yield expand(name), expand("rdf:type"), expand("owl:AnnotationProperty")
        yield expand(name), expand("rdfs:comment"), _english(meaning)


def _facets(vocabulary: Vocabulary, kind: str, label: str, part_of: str) -> Iterator[Statement]:
    for position, name in enumerate(vocabulary.facets, 1):
        iri = facet_iri(name)
        yield iri, expand("rdf:type"), expand(kind)
        yield iri, expand(label), _english(name)
        yield iri, expand("milepost:facet"), Literal(position)
        if name in vocabulary.applies_to:
            yield iri, expand("milepost:appliesTo"), Literal(vocabulary.applies_to[name].value)
        if name in vocabulary.wider:
            yield iri, expand(part_of), facet_iri(vocabulary.wider[name])


def _details(term: Term) -> _Said:
    shown = term.shown_synonyms
    yield from (("skos:altLabel" if it in shown else "skos:hiddenLabel", _english(it)) for it in term.synonyms)
    if term.definition:
        yield "skos:definition", _english(term.definition)
    yield from (("skos:related", iri) for iri in term.related)
    if term.deprecated:
        yield "owl:deprecated", Literal(True)
    if term.successor:
        yield "dcterms:isReplacedBy", term.successor
    yield from ((name, Literal(value)) for name, value in annotations_of(term))


def _about(iri: str, said: _Said) -> Iterator[Statement]:
    return ((iri, expand(name), value) for name, value in said)


def _english(text: str) -> Literal:
    return Literal(text, language="en")
