"""The OWL classes and SKOS concepts of a graph, as terms."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePath
from urllib.parse import unquote

from core.errors import Refusal
from ontology.exchange.facets import assign_facets
from ontology.exchange.graph import NAMESPACES, Graph, expand
from ontology.exchange.hierarchy import break_cycles, inherit
from ontology.exchange.vocabulary import Vocabulary, other_names, summary, tidy
from ontology.terms import LONGEST_LABEL, Term

SYNONYMS = (
    "skos:altLabel",
    "skos:hiddenLabel",
    "oboInOwl:hasExactSynonym",
    "oboInOwl:hasSynonym",
    "oboInOwl:hasNarrowSynonym",
    "oboInOwl:hasBroadSynonym",
    "oboInOwl:hasRelatedSynonym",
)
DEFINITIONS = ("skos:definition", "obo:IAO_0000115", "rdfs:comment", "skos:scopeNote")
TITLES = ("skos:prefLabel", "rdfs:label", "dcterms:title", "dc:title")

# Nodes without an IRI, and the languages' own words such as owl:Thing, are never concepts.
_NOT_CONCEPTS = ("_:", *(NAMESPACES[prefix] for prefix in ("rdf", "rdfs", "owl", "xsd", "skos", "skosxl")))
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z\d])(?=[A-Z][a-z]{2})")

_Links = dict[str, list[str]]


def read_concepts(graph: Graph, name: str, known: Sequence[Term]) -> Vocabulary:
    site = {term.iri: term.facet for term in known}
    types = graph.links("rdf:type")
    labels = _names(graph, ["skosxl:prefLabel"], ["skos:prefLabel", "rdfs:label"])
    parents = _parents(graph, types, labels)
    # A file that extends the site's ontology names the site's concepts without describing them.
    parents = {iri: above for iri, above in parents.items() if iri not in site or iri in labels or above}
    marked = _marked_facets(graph, parents, name)

    terms, warnings = _terms(graph, {iri: above for iri, above in parents.items() if iri not in marked}, labels, name)
    if not terms:
        raise Refusal(f"{name} holds no OWL classes or SKOS concepts to import.")
    missing = {iri for term in terms for iri in term.broader if iri not in parents and iri not in site}
    for term in terms:
        term.broader = [iri for iri in term.broader if iri not in missing]
    imports = sorted(iri for targets in graph.links("owl:imports").values() for iri in targets)
    warnings += summary("Imported ontologies are not fetched; import them as files if you need them", imports)
    warnings += summary("Links to broader concepts that are not in the file were dropped", sorted(missing))
    warnings += break_cycles(terms)

    facets = _place_in_facets(graph, types, terms, marked, site, name)
    for term in terms:
        term.broader = [iri for iri in term.broader if iri not in marked]
    return Vocabulary(terms, facets, warnings)


def _place_in_facets(
    graph: Graph, types: _Links, terms: list[Term], marked: list[str], site: dict[str, str], name: str
) -> list[str]:
    titles = {iri: texts[0][:LONGEST_LABEL] for iri, texts in graph.texts(*TITLES).items()}
    members = _scheme_members(graph, types)
    heads = [*_instances(types, {expand("owl:Ontology")}), *members]
    title = next((titles[iri] for iri in heads if iri in titles), tidy(PurePath(name).stem)[:LONGEST_LABEL])
    given = {iri: titles.get(iri) or _label_from(iri) for iri in marked}
    for scheme, concepts in members.items():
        facet = titles.get(scheme) or (title if len(members) == 1 else _label_from(scheme))
        # Thesauri with one scheme often leave out skos:inScheme.
        for iri in concepts if len(members) > 1 else [*concepts, *_skos_concepts(graph, types)]:
            given.setdefault(iri, facet)
    used = assign_facets(terms, given, site, title)
    return list(dict.fromkeys([*(given[iri] for iri in marked), *used]))


def _instances(types: _Links, classes: Collection[str]) -> list[str]:
    return [node for node, kinds in types.items() if any(kind in classes for kind in kinds)]


def _concept_types(graph: Graph) -> Collection[str]:
    """skos:Concept and a thesaurus's own kinds of it."""
    return inherit(graph.links("rdfs:subClassOf"), {expand("skos:Concept"): ""})


def _skos_concepts(graph: Graph, types: _Links) -> list[str]:
    return _instances(types, _concept_types(graph))


def _parents(graph: Graph, types: _Links, labels: _Links) -> _Links:
    """Every class and concept, with what it is directly under."""
    parents: _Links = {iri: [] for iri in _instances(types, {expand("owl:Class"), expand("rdfs:Class")})}
    parents |= {iri: [] for iri in _skos_concepts(graph, types)}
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
    used_as_types = {kind for kinds in types.values() for kind in kinds}.intersection(_concept_types(graph))
    left_out = used_as_types.union(_instances(types, {expand("skos:ConceptScheme")}))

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


def _scheme_members(graph: Graph, types: _Links) -> _Links:
    members: _Links = {scheme: [] for scheme in sorted(_instances(types, {expand("skos:ConceptScheme")}))}
    for concept, scheme in _both_ways(graph, "skos:topConceptOf", "skos:hasTopConcept"):
        members.setdefault(scheme, []).append(concept)
    for concept, schemes in graph.links("skos:inScheme").items():
        for scheme in schemes:
            members.setdefault(scheme, []).append(concept)
    return dict(sorted(members.items()))


def _marked_facets(graph: Graph, classes: Collection[str], name: str) -> list[str]:
    """The classes that are annotated as facets, in the order of their positions."""
    positions = {iri: values[0] for iri, values in graph.texts("milepost:facet").items() if iri in classes}
    for iri, position in positions.items():
        if not re.fullmatch(r"[+-]?\d{1,9}", position):
            raise Refusal(f"{name}: the facet position of {iri} is “{position[:40]}”. Make it a whole number.")
    return sorted(positions, key=lambda iri: (int(positions[iri]), iri))


def _names(graph: Graph, linked: Sequence[str], plain: Sequence[str]) -> _Links:
    """Each subject's names: those that it links to as SKOS-XL labels, then those that it states."""
    forms = graph.texts("skosxl:literalForm")
    names: _Links = defaultdict(list)
    for iri, nodes in graph.links(*linked).items():
        for node in nodes:
            if node in forms:
                names[iri] += forms[node]
    for iri, texts in graph.texts(*plain).items():
        names[iri] += texts
    return dict(names)


def _terms(graph: Graph, parents: _Links, labels: _Links, name: str) -> tuple[list[Term], list[str]]:
    synonyms = _names(graph, ["skosxl:altLabel", "skosxl:hiddenLabel"], SYNONYMS)
    definitions = graph.texts(*DEFINITIONS)
    terms, unlabelled, overlong = [], [], []
    for iri, above in parents.items():
        label, *further = labels.get(iri) or [_label_from(iri)]
        if len(label) > LONGEST_LABEL:
            raise Refusal(f"{name}: the label of {iri} is longer than {LONGEST_LABEL} characters. Shorten it.")
        if iri not in labels:
            unlabelled.append(f"“{label}”")
        names = other_names(label, [*further, *synonyms.get(iri, [])])
        overlong += [f"“{text[:40]}…”" for text in names if len(text) > LONGEST_LABEL]
        names = [text for text in names if len(text) <= LONGEST_LABEL]
        terms.append(Term(iri, label, "", names, above, definitions.get(iri, [""])[0]))
    return terms, [
        *summary("Concepts without an English or untagged label were named after their IRIs", unlabelled),
        *summary(f"Synonyms of more than {LONGEST_LABEL} characters were skipped", overlong),
    ]


def _label_from(iri: str) -> str:
    """`…#BoxCulvert` and `…/Box_Culvert` both give "Box Culvert"."""
    local = unquote(re.split(r"[#/:]", iri.rstrip("#/"))[-1])
    return (tidy(_WORD_BREAK.sub(" ", local)) or iri)[:LONGEST_LABEL]
