"""What a file says beyond its terms: the logic that is kept for the reasoner, and the rest, which is only named."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from pyoxigraph import Literal

from ontology.exchange.graph import NAMESPACES, Graph, Statement, abbreviate, as_ntriples, expand
from ontology.exchange.vocabulary import summary


def _properties(prefix: str, names: str) -> frozenset[str]:
    return frozenset(NAMESPACES[prefix] + name for name in names.split())


# Without one of these, nothing follows that the hierarchy does not show.
_TELLING = _properties(
    "owl", "equivalentClass disjointWith disjointUnionOf members onProperty unionOf intersectionOf complementOf oneOf"
)
# Nothing else reaches the reasoner, so it meets no import, rule or module that it might follow.
_LOGIC = (
    _TELLING
    | _properties(
        "owl",
        """someValuesFrom allValuesFrom hasValue hasSelf onClass onDataRange onDatatype withRestrictions cardinality
        minCardinality maxCardinality qualifiedCardinality minQualifiedCardinality maxQualifiedCardinality inverseOf
        equivalentProperty propertyDisjointWith propertyChainAxiom datatypeComplementOf sameAs differentFrom
        distinctMembers""",
    )
    | _properties("xsd", "minInclusive maxInclusive minExclusive maxExclusive length minLength maxLength pattern")
    | _properties("rdfs", "subClassOf subPropertyOf domain range")
    | _properties("rdf", "type first rest")
)
_TYPE, _SUBCLASS = expand("rdf:type"), expand("rdfs:subClassOf")
_NOT_LOGIC = (*_properties("owl", "Ontology Axiom Annotation"), NAMESPACES["skos"], "http://www.w3.org/2003/11/swrl#")
_PROPERTY_TYPES = _properties("owl", "ObjectProperty DatatypeProperty") | {expand("rdf:Property")}


def axioms_of(graph: Graph, concepts: Collection[str], facets: Mapping[str, str]) -> bytes:
    """Without the links between concepts, which experts may change. `facets` names the classes that are facets."""
    if _TELLING.isdisjoint(graph.nodes):
        return b""

    def statements() -> Iterator[Statement]:
        for predicate in sorted(_LOGIC):
            for subject, target in graph.nodes.get(predicate, ()):
                held = predicate == _SUBCLASS and subject in concepts and (target in concepts or target in facets)
                if not held and not (predicate == _TYPE and target.startswith(_NOT_LOGIC)):
                    yield subject, predicate, target
            yield from ((subject, predicate, value) for subject, value in graph.values.get(predicate, ()))
        yield from ((iri, expand("milepost:facet"), Literal(name)) for iri, name in facets.items())

    return as_ntriples(statements())


def skipped(graph: Graph, concepts: set[str], concept_types: set[str]) -> list[str]:
    """Warnings. It is to be called last, when the graph knows what has been read."""
    types = {node: set(kinds) for node, kinds in graph.links("rdf:type").items()}
    classes = concepts - concept_types | {expand("owl:NamedIndividual")}
    counts = {
        "restrictions": len(graph.nodes.get(expand("owl:onProperty"), ())),
        "equivalences": len(graph.nodes.get(expand("owl:equivalentClass"), ())),
        "disjoint classes": sum(len(graph.nodes.get(expand(it), ())) for it in ("owl:disjointWith", "owl:members")),
        "properties": sum(not _PROPERTY_TYPES.isdisjoint(kinds) for kinds in types.values()),
        "individuals": sum(node not in concepts and not classes.isdisjoint(kinds) for node, kinds in types.items()),
    }
    unread, labels = Counter[str](), graph.texts("rdfs:label")  # some editors give properties IRIs that say nothing
    for table in (graph.nodes, graph.values):
        for predicate in table.keys() - graph.asked - _LOGIC:
            name = f"“{labels[predicate][0][:40]}”" if predicate in labels else abbreviate(predicate)
            unread[name] += sum(pair[0] in concepts for pair in table[predicate])
    commonest = sorted((+unread).items(), key=lambda pair: (-pair[1], pair[0]))
    parts = [f"{name} ({count:,})" for name, count in counts.items() if count]
    left_out = "left out" if _TELLING.isdisjoint(graph.nodes) else "kept for the reasoner alone"
    return [
        *summary("Text in other languages than English was skipped", sorted(graph.skipped_languages)),
        *summary(f"What is not a concept was {left_out}", parts),
        *summary("Other statements about concepts were skipped", [f"{it} ({count:,})" for it, count in commonest]),
    ]
