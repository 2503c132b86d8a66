"""The OWL classes and SKOS concepts of a graph, as terms."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import PurePath
from urllib.parse import unquote

from core.errors import Refusal
from ontology.exchange.annotations import read_annotations
from ontology.exchange.axioms import axioms_of, skipped
from ontology.exchange.cells import read_applies_to
from ontology.exchange.facets import DEFAULT_FACET, assign_facets, nesting
from ontology.exchange.graph import BASE_IRI, Graph, expand
from ontology.exchange.hierarchy import break_cycles
from ontology.exchange.structure import Links, concept_types, instances, parents_in, scheme_members, skos_concepts
from ontology.exchange.vocabulary import LONGEST_MARK, Vocabulary, one_line, other_names, summary, tidy
from ontology.terms import LONGEST_LABEL, Kind, Settings, Term

SYNONYMS = (
    "skos:altLabel",
    "oboInOwl:hasExactSynonym",
    "oboInOwl:hasSynonym",
    "oboInOwl:hasNarrowSynonym",
    "oboInOwl:hasBroadSynonym",
    "oboInOwl:hasRelatedSynonym",
)
SUCCESSORS = ("dcterms:isReplacedBy", "obo:IAO_0100001")
DEFINITIONS = ("skos:definition", "obo:IAO_0000115", "rdfs:comment", "skos:scopeNote")
TITLES = ("dcterms:title", "dc:title")

_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z\d])(?=[A-Z][a-z]{2})")
_HIDDEN = Settings(Kind.HIDDEN)


def read_concepts(graph: Graph, name: str, known: Sequence[Term]) -> Vocabulary:
    site = {term.iri: term for term in known}
    types = graph.links("rdf:type")
    export = next((marks[0][:LONGEST_MARK] for marks in graph.texts("milepost:export").values()), "")
    wording = _Wording(graph, exported=bool(export))
    parents = parents_in(graph, types, wording.labels)
    # A file that extends the site's ontology names the site's concepts without describing them.
    described = {*wording.labels, *wording.synonyms, *wording.hidden, *wording.definitions, *_deprecated(graph)}
    parents = {iri: above for iri, above in parents.items() if iri not in site or iri in described or above}
    members = scheme_members(graph, types)
    marked = _marked_facets(graph, {*parents, *members}, name)

    terms, warnings = _terms(wording, {iri: above for iri, above in parents.items() if iri not in marked}, site, name)
    if not terms and not (marked and export):
        raise Refusal(f"{name} holds no OWL classes or SKOS concepts to import.")
    warnings += read_annotations(graph, terms, name, exported=bool(export))
    _link(graph, terms, both_ways=not export)
    imports = sorted(iri for targets in graph.links("owl:imports").values() for iri in targets)
    warnings += summary("Imported ontologies are not fetched; import them as files if you need them", imports)
    warnings += _drop_dangling(terms, {*parents, *site})
    warnings += break_cycles(terms)

    ontologies = instances(types, {expand("owl:Ontology")})
    # Neither the title of an export nor the name of its file says what a concept is about.
    heads, unnamed = ([], DEFAULT_FACET) if export else ([*ontologies, *members], name)
    facets = _place_in_facets(wording, heads, members, terms, marked, site, unnamed)
    above = {**parents, **graph.links("dcterms:isPartOf")}
    wider, loops = nesting(
        {facets[iri]: facets[it] for iri in marked for it in above.get(iri, ()) if it in marked and it != iri}
    )
    for term in terms:
        term.broader = [iri for iri in term.broader if iri not in marked]
    concepts = {term.iri for term in terms}
    axioms = axioms_of(graph, {*concepts, *site}, {iri: facets[iri] for iri in marked})
    warnings = [*warnings, *loops, *skipped(graph, concepts, {*concept_types(graph)})]
    own_iri = next((iri for iri in ontologies if not iri.startswith(("_:", BASE_IRI))), "")
    stated = graph.texts("milepost:appliesTo")
    applies_to = read_applies_to(
        (facets[it], stated[it][0], f"{name}, “{facets[it]}”") for it in marked if it in stated
    )
    names = list(dict.fromkeys(facets.values()))
    return Vocabulary(terms, names, warnings, wider, own_iri, export, axioms=axioms, applies_to=applies_to)


class _Wording:
    """The names and definitions of every subject. Those that Milepost has written are taken as they stand."""

    def __init__(self, graph: Graph, exported: bool) -> None:
        self.graph = graph
        self.clean = one_line if exported else tidy
        self._forms = graph.texts("skosxl:literalForm")
        self.labels = self._names(["skosxl:prefLabel"], ["skos:prefLabel", "rdfs:label"])
        self.synonyms = self._names(["skosxl:altLabel"], SYNONYMS)
        self.hidden = self._names(["skosxl:hiddenLabel"], ["skos:hiddenLabel"])
        self.definitions = graph.texts(*DEFINITIONS, clean=str.strip if exported else tidy)

    def _names(self, linked: Sequence[str], plain: Sequence[str]) -> Links:
        """Those that a subject links to as SKOS-XL labels, then those that it states."""
        names: Links = defaultdict(list)
        for iri, nodes in self.graph.links(*linked).items():
            for node in nodes:
                if node in self._forms:
                    names[iri] += self._forms[node]
        for iri, texts in self.graph.texts(*plain, clean=self.clean).items():
            names[iri] += texts
        return dict(names)

    def title(self, iri: str) -> str:
        return (self.labels.get(iri) or self._titles.get(iri) or [""])[0][:LONGEST_LABEL]

    @cached_property
    def _titles(self) -> Links:
        return self.graph.texts(*TITLES)


def _place_in_facets(
    wording: _Wording,
    heads: list[str],
    members: Links,
    terms: list[Term],
    marked: Collection[str],
    site: Mapping[str, Term],
    name: str,
) -> dict[str, str]:
    """The names of the facets in their order: by IRI if they are marked, or else by themselves."""
    title = next(filter(None, map(wording.title, heads)), "")
    named = {iri: wording.title(iri) or _label_from(iri) for iri in marked}
    given = dict(named)
    for scheme, concepts in members.items():
        facet = named.get(scheme) or wording.title(scheme) or (title if len(members) == 1 else _label_from(scheme))
        # Thesauri with one scheme often leave out skos:inScheme.
        for iri in concepts if len(members) > 1 else [*concepts, *skos_concepts(wording.graph)]:
            given.setdefault(iri, facet)
    stem = tidy(PurePath(name.removesuffix(".gz")).stem)[:LONGEST_LABEL] or DEFAULT_FACET
    used = assign_facets(terms, given, {iri: term.facet for iri, term in site.items()}, title, stem)
    return named | {facet: facet for facet in used}


def _deprecated(graph: Graph) -> set[str]:
    stated = {iri for iri, values in graph.texts("owl:deprecated").items() if values[0].lower() in ("true", "1")}
    return stated.union(instances(graph.links("rdf:type"), {expand("owl:DeprecatedClass")}))


def _link(graph: Graph, terms: list[Term], both_ways: bool) -> None:
    """In an exported file, a relation that has been removed at one end is gone."""
    related = defaultdict(set)
    for iri, others in graph.links("skos:related").items():
        related[iri].update(others)
        for other in others if both_ways else ():
            related[other].add(iri)
    deprecated, successors = _deprecated(graph), graph.texts(*SUCCESSORS) | graph.links(*SUCCESSORS)
    for iri, replaced in graph.links("dcterms:replaces").items():
        successors |= {old: [iri] for old in replaced if old not in successors}
    for term in terms:
        if term.iri in related:
            term.related = sorted(related[term.iri] - {term.iri})
        if term.iri in deprecated:
            term.deprecated = True
            term.successor = next((iri for iri in successors.get(term.iri, ()) if iri != term.iri), "")


def _drop_dangling(terms: list[Term], concepts: set[str]) -> list[str]:
    missing = {iri for term in terms for iri in (*term.broader, *term.related, term.successor)} - concepts - {""}
    for term in terms if missing else ():
        term.broader = [iri for iri in term.broader if iri not in missing]
        term.related = [iri for iri in term.related if iri not in missing]
        term.successor *= term.successor not in missing
    return summary("Links to concepts that are not in the file were dropped", sorted(missing))


def _marked_facets(graph: Graph, classes: Collection[str], name: str) -> dict[str, None]:
    """The classes and schemes that are annotated as facets, in the order of their positions."""
    positions = {iri: values[0] for iri, values in graph.texts("milepost:facet").items() if iri in classes}
    for iri, position in positions.items():
        if not re.fullmatch(r"[+-]?\d{1,9}", position):
            raise Refusal(f"{name}: the facet position of {iri} is “{position[:40]}”. Make it a whole number.")
    return dict.fromkeys(sorted(positions, key=lambda iri: (int(positions[iri]), iri)))


def _terms(wording: _Wording, parents: Links, site: Mapping[str, Term], name: str) -> tuple[list[Term], list[str]]:
    terms, unlabelled, overlong = [], [], []
    for iri, above in parents.items():
        label, *further = wording.labels.get(iri) or [site[iri].label if iri in site else _label_from(iri)]
        if len(label) > LONGEST_LABEL:
            raise Refusal(f"{name}: the label of {iri} is longer than {LONGEST_LABEL} characters. Shorten it.")
        if iri not in wording.labels and iri not in site:
            unlabelled.append(f"“{label}”")
        shown = [*further, *wording.synonyms.get(iri, ())]
        names = other_names(label, [*shown, *wording.hidden.get(iri, ())])
        overlong += [f"“{text[:40]}…”" for text in names if len(text) > LONGEST_LABEL]
        names = [text for text in names if len(text) <= LONGEST_LABEL]
        terms.append(term := Term(iri, label, "", names, above, wording.definitions.get(iri, [""])[0]))
        if iri in wording.hidden:
            term.settings = dict.fromkeys(set(names).difference(shown), _HIDDEN)
    defined_twice = [f"“{it.label}”" for it in terms if len(set(wording.definitions.get(it.iri, ()))) > 1]
    return terms, [
        *summary("Concepts without an English or untagged label were named after their IRIs", unlabelled),
        *summary(f"Synonyms of more than {LONGEST_LABEL} characters were skipped", overlong),
        *summary("Concepts with further definitions or comments kept their first", defined_twice),
    ]


def _label_from(iri: str) -> str:
    """`…#BoxCulvert` and `…/Box_Culvert` both give "Box Culvert"."""
    local = unquote(re.split(r"[#/:]", iri.rstrip("#/"))[-1])
    return (tidy(_WORD_BREAK.sub(" ", local)) or iri)[:LONGEST_LABEL]
