"""An ontology file in Owlready2's store, loaded without following anything that the file points to."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import owlready2
import pyoxigraph
from lxml import etree
from pyoxigraph import Literal, RdfFormat, Triple

from core.errors import Refusal
from ontology.exchange.vocabulary import tidy

BASE_IRI = "http://milepost.invalid/ontology"  # for a file that has relative IRIs and no base of its own

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "obo": "http://purl.obolibrary.org/obo/",
    "oboInOwl": "http://www.geneontology.org/formats/oboInOwl#",
    "milepost": "urn:milepost:",
}

_OWL = f"{{{NAMESPACES['owl']}}}"
_WHOLE = "whole-iri"


def expand(name: str) -> str:
    """The IRI that a name such as `skos:broader` stands for."""
    prefix, local = name.split(":")
    return NAMESPACES[prefix] + local


class Graph:
    """Statements by property. Nodes are IRIs, or begin with `_:` if they have none.

    Asking the store, and not Owlready2's Python classes, is what lets cycles, punning and SKOS concepts through.
    """

    def __init__(self, world: owlready2.World) -> None:
        self._world = world
        self._iris: dict[int, str] = dict(world.graph.execute("SELECT storid, iri FROM resources"))
        self._ids = {iri: number for number, iri in self._iris.items()}

    def links(self, *properties: str) -> dict[str, list[str]]:
        """For each subject, the nodes that these properties lead to."""
        found = defaultdict(list)
        for number in self._numbers(properties):
            for subject, _, target in self._world._get_obj_triples_spo_spo(None, number, None):
                found[self._node(subject)].append(self._node(target))
        return {subject: sorted(set(targets)) for subject, targets in found.items()}

    def texts(self, *properties: str) -> dict[str, list[str]]:
        """For each subject, its English and untagged values: by property, then American or plain English first."""
        found = defaultdict(list)
        for number in self._numbers(properties):
            ranked = []
            for subject, _, value, kind in self._world._get_data_triples_spod_spod(None, number, None, None):
                language = kind.lower() if isinstance(kind, str) else ""
                if language.partition("-")[0] in ("", "@", "@en") and (text := tidy(str(value))):
                    ranked.append(({"@en-us": 0, "@en": 1, "": 2}.get(language, 3), subject, text))
            for _, subject, text in sorted(ranked, key=lambda value: value[0]):
                found[self._node(subject)].append(text)
        return dict(found)

    def _numbers(self, properties: tuple[str, ...]) -> list[int]:
        return [self._ids[iri] for iri in map(expand, properties) if iri in self._ids]

    def _node(self, number: int) -> str:
        return self._iris.get(number) or f"_:{number}"


@contextmanager
def open_graph(data: bytes, syntax: RdfFormat, name: str) -> Iterator[Graph]:
    """Load a file. `RdfFormat.RDF_XML` stands for any XML, which may turn out to be OWL/XML."""
    data, form = _for_owlready(data, syntax, name)
    world = owlready2.World()
    try:
        try:
            # Ontology.load() would go on to fetch imports and to run the module that an annotation names.
            world.get_ontology(BASE_IRI).graph.parse(io.BytesIO(data), format=form, default_base=BASE_IRI)
        except owlready2.OwlReadyOntologyParsingError as error:
            raise Refusal(f"{name} is not valid OWL. Open it in Protégé and save it as RDF/XML.") from error
        yield Graph(world)
    finally:
        world.close()


def _for_owlready(data: bytes, syntax: RdfFormat, name: str) -> tuple[bytes, str]:
    """The file as OWL/XML or N-Triples, with Owlready2's name for that format.

    Owlready2 has no parser for Turtle or JSON-LD, and its RDF/XML parser silently loses labels that are written as
    attributes and languages that are set on an enclosing element.
    """
    if syntax == RdfFormat.RDF_XML:
        root = _xml_root(data, name)
        if root.tag == _OWL + "Ontology" and root.get(f"{{{NAMESPACES['rdf']}}}about") is None:
            return _plain_owl_xml(root), "owlxml"
        if NAMESPACES["rdf"] not in root.nsmap.values():
            raise Refusal(f"{name} is XML or HTML, but not an ontology. Save it as RDF/XML, OWL/XML or Turtle.")
        data = etree.tostring(root, encoding="utf-8")
    try:
        quads = pyoxigraph.parse(data, syntax, base_iri=BASE_IRI, lenient=True)
        triples = (_untyped(quad.triple) for quad in quads if not isinstance(quad.object, Triple))
        return pyoxigraph.serialize(triples, format=RdfFormat.N_TRIPLES) or b"", "ntriples"
    except SyntaxError as error:
        if syntax == RdfFormat.JSON_LD and "remote context" in error.msg:
            raise Refusal(
                f"{name} takes its @context from another address, and Milepost fetches nothing. "
                "Put the context in the file, or save it as Turtle."
            ) from error
        raise Refusal(f"{name} is not valid {syntax.name}. {error.msg}") from error


def _plain_owl_xml(root: etree._Element) -> bytes:
    """OWL/XML with untyped values and whole IRIs.

    Owlready2 completes an IRI in one way for a class and in another for its annotations, which parts the two.
    It leaves abbreviated IRIs alone, so each is written after a prefix that stands for nothing.
    """
    root.set("ontologyIRI", root.get("ontologyIRI") or BASE_IRI)
    base = root.base or root.attrib["ontologyIRI"]

    def whole(iri: str) -> str:
        if re.match(r"[A-Za-z][\w+.-]*:", iri):
            return f"{_WHOLE}:{iri}"
        joined = base.rstrip("#") + iri if iri.startswith(("#", "/")) else base + iri
        return f"{_WHOLE}:{joined}"

    for element in root.iter():
        if element.tag == _OWL + "IRI":
            element.tag, element.text = _OWL + "AbbreviatedIRI", whole((element.text or "").strip())
        elif element.tag == _OWL + "Literal":
            element.attrib.pop("datatypeIRI", "")
        elif element.tag != _OWL + "Prefix" and "IRI" in element.attrib:
            element.set("abbreviatedIRI", whole(element.attrib.pop("IRI")))
    root.insert(0, root.makeelement(_OWL + "Prefix", name=_WHOLE, IRI=""))
    return etree.tostring(root, encoding="utf-8")


def _untyped(triple: Triple) -> Triple:
    """Only text is read, and Owlready2 gives up on a whole file for one malformed number."""
    if isinstance(value := triple.object, Literal) and not value.language:
        return Triple(triple.subject, triple.predicate, Literal(value.value))
    return triple


def _xml_root(data: bytes, name: str) -> etree._Element:
    """The document with its entities written out. libxml2 limits their growth, which the RDF parsers do not."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "entity" in error.msg.lower():
            raise Refusal(
                f"{name} has XML entities that are undefined, point to other files or expand too far "
                f"(line {error.lineno}). Save it without entities."
            ) from error
        raise Refusal(f"{name} is not well-formed XML: {error.msg}.") from error
