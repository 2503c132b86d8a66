"""Which nodes of a graph are concepts, what each is under, and which schemes hold them."""

from collections.abc import Collection, Iterator

from ontology.exchange.graph import NAMESPACES, Graph, expand
from ontology.exchange.hierarchy import inherit

# Nodes without an IRI, and the languages' own words such as owl:Thing, are never concepts.
_NOT_CONCEPTS = ("_:", *(NAMESPACES[prefix] for prefix in ("rdf", "rdfs", "owl", "xsd", "skos", "skosxl")))

Links = dict[str, list[str]]


def instances(types: Links, classes: Collection[str]) -> list[str]:
    wanted = set(classes)
    return [node for node, kinds in types.items() if not wanted.isdisjoint(kinds)]


def concept_types(graph: Graph) -> Collection[str]:
    """skos:Concept and a thesaurus's own kinds of it."""
    return inherit(graph.links("rdfs:subClassOf"), {expand("skos:Concept"): ""})


def skos_concepts(graph: Graph) -> list[str]:
    return instances(graph.links("rdf:type"), concept_types(graph))


def parents_in(graph: Graph, types: Links, labels: Links) -> Links:
    """Every class and concept, with what it is directly under."""
    classes = set(map(expand, ["owl:Class", "rdfs:Class", "owl:DeprecatedClass"]))
    parents: Links = {iri: [] for iri in instances(types, classes)}
    parents |= {iri: [] for iri in skos_concepts(graph)}
    for child, parent in _superclasses(graph):
        parents.setdefault(child, []).append(parent)
        parents.setdefault(parent, [])
    for child, parent in _both_ways(graph, "skos:broader", "skos:narrower"):
        # An excerpt of a thesaurus links to concepts that it leaves out.
        for iri in (child, parent):
            if iri in labels:
                parents.setdefault(iri, [])
        if child in parents:
            parents[child].append(parent)
    used_as_types = {kind for kinds in types.values() for kind in kinds}.intersection(concept_types(graph))
    left_out = used_as_types.union(instances(types, {expand("skos:ConceptScheme")}))

    def is_concept(node: str) -> bool:
        return not node.startswith(_NOT_CONCEPTS) and node not in left_out

    return {iri: sorted(set(filter(is_concept, above))) for iri, above in parents.items() if is_concept(iri)}


def _superclasses(graph: Graph) -> Iterator[tuple[str, str]]:
    """Subclass links, with those in definitions such as "a box culvert is a culvert and has a box shape"."""
    stated = graph.links("rdfs:subClassOf")
    intersections, first, rest = (graph.links(name) for name in ("owl:intersectionOf", "rdf:first", "rdf:rest"))
    for child, above in stated.items():
        yield from ((child, parent) for parent in above if parent != child)
    for child, expressions in graph.links("rdfs:subClassOf", "owl:equivalentClass").items():
        cells = [cell for expression in expressions for cell in intersections.get(expression, [])]
        seen = set()
        while cells:
            if (cell := cells.pop()) not in seen:
                seen.add(cell)
                cells += rest.get(cell, [])
                for member in first.get(cell, []):
                    cells += intersections.get(member, [])
                    yield child, member


def _both_ways(graph: Graph, forward: str, inverse: str) -> Iterator[tuple[str, str]]:
    for subject, targets in graph.links(forward).items():
        yield from ((subject, target) for target in targets)
    for subject, targets in graph.links(inverse).items():
        yield from ((target, subject) for target in targets)


def scheme_members(graph: Graph, types: Links) -> Links:
    members: Links = {scheme: [] for scheme in sorted(instances(types, {expand("skos:ConceptScheme")}))}
    for concept, scheme in _both_ways(graph, "skos:topConceptOf", "skos:hasTopConcept"):
        members.setdefault(scheme, []).append(concept)
    for concept, schemes in graph.links("skos:inScheme").items():
        for scheme in schemes:
            members.setdefault(scheme, []).append(concept)
    return dict(sorted(members.items()))
