"""What a queue, a sample or a figure is for: all facets, one with those nested in it, or one concept."""

from ontology.graph import Graph, Node
from tagging.quality.estimates import Scope


def of_facet(facet: int, graph: Graph) -> Scope:
    facets = [facet]
    for wider in facets:
        facets += [nested for nested, above in graph.wider.items() if above == wider]
    return Scope(frozenset(facets))


def of_concept(node: Node) -> Scope:
    return Scope(frozenset([node.facet]), node.id)


def concepts_in(scope: Scope, graph: Graph) -> list[int]:
    if scope.subject is not None:
        return [scope.subject] * (scope.subject in graph.nodes)
    if scope.groups is None:
        return list(graph.nodes)
    return [concept for concept, node in graph.nodes.items() if node.facet in scope.groups]


def name_of_scope(scope: Scope, graph: Graph) -> str:
    if scope.subject is not None:
        return graph.nodes[scope.subject].label
    return next((name for facet, name in graph.facets.items() if facet in (scope.groups or ())), "All facets")
