"""The statements of an ontology file, read without following anything that the file points to."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain
from operator import itemgetter

import pyoxigraph
from lxml import etree
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple

from core.errors import Refusal
from ontology.exchange.vocabulary import NOT_IN_AN_IRI, escaped, tidy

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
_LANGUAGES = {"en-us": 0, "en": 1, "": 2}
_VALUE_RESTRICTIONS = ("DataHasValue", "DataOneOf", "FacetRestriction")


def expand(name: str) -> str:
    """The IRI that a name such as `skos:broader` stands for."""
    prefix, local = name.split(":")
    return NAMESPACES[prefix] + local


def abbreviate(iri: str) -> str:
    """As short a name as a person needs."""
    known = (f"{prefix}:{iri.removeprefix(start)}" for prefix, start in NAMESPACES.items() if iri.startswith(start))
    return next(known, None) or re.split(r"[#/]", iri.rstrip("#/"))[-1]


Statement = tuple[str, str, str | Literal]  # nodes are IRIs, or begin with `_:` if they have none


class Graph:
    """Statements by property.

    Reading these, and not Owlready2's Python classes, is what lets cycles, punning and SKOS concepts through.
    """

    def __init__(self, statements: Iterable[Statement]) -> None:
        self.nodes: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.values: dict[str, list[tuple[str, Literal]]] = defaultdict(list)
        self.asked: set[str] = set()  # the properties that have been read
        self.skipped_languages: set[str] = set()
        self._links: dict[tuple[str, ...], dict[str, list[str]]] = {}
        for subject, predicate, target in statements:
            if isinstance(target, str):
                self.nodes[predicate].append((subject, target))
            else:
                self.values[predicate].append((subject, target))
        # Mended now, so that every concept can be exported under its own IRI.
        if any(NOT_IN_AN_IRI.search("".join(chain.from_iterable(pairs))) for pairs in self.nodes.values()):
            self.nodes = {name: [(escaped(a), escaped(b)) for a, b in pairs] for name, pairs in self.nodes.items()}
            self.values = {name: [(escaped(a), b) for a, b in pairs] for name, pairs in self.values.items()}

    def links(self, *properties: str) -> dict[str, list[str]]:
        """For each subject, the nodes that these properties lead to."""
        if properties not in self._links:
            found = defaultdict(list)
            for predicate in self._asking(properties):
                for subject, target in self.nodes.get(predicate, ()):
                    found[subject].append(target)
            self._links[properties] = {subject: sorted(set(targets)) for subject, targets in found.items()}
        return self._links[properties]

    def texts(self, *properties: str, clean: Callable[[str], str] = tidy) -> dict[str, list[str]]:
        """For each subject, its English and untagged values: by property, then American or plain English first."""
        found = defaultdict(list)
        for predicate in self._asking(properties):
            ranked = []
            for subject, value in self.values.get(predicate, ()):
                language = (value.language or "").lower()
                if language.partition("-")[0] not in ("", "en"):
                    self.skipped_languages.add(language)
                elif text := clean(value.value):
                    ranked.append((_LANGUAGES.get(language, len(_LANGUAGES)), subject, text))
            for _, subject, text in sorted(ranked, key=itemgetter(0)):
                found[subject].append(text)
        return dict(found)

    def _asking(self, properties: Iterable[str]) -> list[str]:
        self.asked.update(iris := list(map(expand, properties)))
        return iris


def read_graph(data: bytes, syntax: RdfFormat, name: str) -> Graph:
    """`RdfFormat.RDF_XML` stands for any XML, which may turn out to be OWL/XML.

    Owlready2 reads that one alone. It has no parser for Turtle or JSON-LD, and its RDF/XML parser silently loses
    labels that are written as attributes and languages that are set on an enclosing element.
    """
    if syntax == RdfFormat.RDF_XML:
        root = _xml_root(data, name)
        if root.tag == _OWL + "Ontology" and root.get(f"{{{NAMESPACES['rdf']}}}about") is None:
            return Graph(_owl_xml_statements(_plain_owl_xml(root), name))
        if NAMESPACES["rdf"] not in root.nsmap.values():
            raise Refusal(f"{name} is XML or HTML, but not an ontology. Save it as RDF/XML, OWL/XML or Turtle.")
        data = etree.tostring(root, encoding="utf-8")
    try:
        return Graph(parse_statements(data, syntax))
    except SyntaxError as error:
        if syntax == RdfFormat.JSON_LD and "remote context" in error.msg:
            raise Refusal(
                f"{name} takes its @context from another address, and Milepost fetches nothing. "
                "Put the context in the file, or save it as Turtle."
            ) from error
        raise Refusal(f"{name} is not valid {syntax.name}. {error.msg}") from error


def parse_statements(data: bytes, syntax: RdfFormat) -> Iterator[Statement]:
    for quad in pyoxigraph.parse(data, syntax, base_iri=BASE_IRI, lenient=True):
        subject, target = quad.subject, quad.object
        if not isinstance(subject, Triple) and not isinstance(target, Triple):
            yield (
                subject.value if isinstance(subject, NamedNode) else str(subject),
                quad.predicate.value,
                target.value
                if isinstance(target, NamedNode)
                else target
                if isinstance(target, Literal)
                else str(target),
            )


def as_ntriples(statements: Iterable[Statement]) -> bytes:
    def written(node: str | Literal) -> str:
        if isinstance(node, Literal) or node.startswith("_:"):
            return str(node)
        return f"<{escaped(node)}>"

    return "".join(f"{' '.join(map(written, statement))} .\n" for statement in statements).encode()


def _owl_xml_statements(data: bytes, name: str) -> Iterator[Statement]:
    import owlready2

    with closing(owlready2.World()) as world:
        try:
            # Ontology.load() would go on to fetch imports and to run the module that an annotation names.
            world.get_ontology(BASE_IRI).graph.parse(io.BytesIO(data), format="owlxml", default_base=BASE_IRI)
        except owlready2.OwlReadyOntologyParsingError as error:
            raise Refusal(f"{name} is not valid OWL. Open it in Protégé and save it as RDF/XML.") from error
        iris: dict[int, str] = dict(world.graph.execute("SELECT storid, iri FROM resources"))

        def node(number: int) -> str:
            return iris.get(number) or f"_:b{abs(number)}"

        for row in world.graph.execute("SELECT s, p, o FROM objs ORDER BY rowid"):
            yield node(row[0]), node(row[1]), node(row[2])
        for subject, predicate, value, kind in world.graph.execute("SELECT s, p, o, d FROM datas ORDER BY rowid"):
            yield node(subject), node(predicate), _literal(str(value), iris.get(kind) or kind or "")


def _literal(text: str, kind: str) -> Literal:
    """Owlready2 has a language after an @, or a datatype, in one place."""
    try:
        if kind.startswith("@") and kind[1:]:
            return Literal(text, language=kind[1:])
        return Literal(text, datatype=NamedNode(kind)) if kind.startswith(NAMESPACES["xsd"]) else Literal(text)
    except ValueError:  # a malformed language, such as en_US
        return Literal(text, language="en" if kind.lower().startswith("@en") else "und")


def _plain_owl_xml(root: etree._Element) -> bytes:
    """OWL/XML with untyped values, as Owlready2 gives up on a file for one malformed number, and whole IRIs.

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
        elif element.tag == _OWL + "Literal" and not _in_restriction(element):
            element.attrib.pop("datatypeIRI", "")
        elif element.tag != _OWL + "Prefix" and "IRI" in element.attrib:
            element.set("abbreviatedIRI", whole(element.attrib.pop("IRI")))
    root.insert(0, root.makeelement(_OWL + "Prefix", name=_WHOLE, IRI=""))
    return etree.tostring(root, encoding="utf-8")


def _in_restriction(literal: etree._Element) -> bool:
    """There the reasoner needs its type."""
    return next(literal.iterancestors(*(_OWL + tag for tag in _VALUE_RESTRICTIONS)), None) is not None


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
