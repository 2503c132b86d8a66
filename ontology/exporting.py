"""The ontology as a file that gives the same ontology when it is imported."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from uuid import uuid4

from ontology.exchange.vocabulary import Vocabulary, one_line
from ontology.graph import Graph
from ontology.importing import vocabulary_of
from ontology.models.files import OntologyFile
from ontology.revisions import current_graph
from ontology.terms import Term

EXPORTS_REMEMBERED = 200  # an older one can still be imported, but then takes nothing away

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # as in text that was pasted from a PDF


@dataclass(frozen=True)
class Format:
    name: str
    purpose: str
    suffix: str
    media_type: str


FORMATS = {
    "xlsx": Format(
        "Excel",
        "To read, share or edit in a spreadsheet.",
        ".xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ),
    "owl": Format("OWL", "To edit in Protégé.", ".owl", "application/rdf+xml"),
    "skos": Format("SKOS in Turtle", "For thesaurus programs and other websites.", ".ttl", "text/turtle"),
    "skos-xml": Format("SKOS in RDF/XML", "The same, for programs that read XML alone.", ".rdf", "application/rdf+xml"),
}


def export_ontology(form: str) -> bytes:
    """In one of the FORMATS. What it says is remembered, so that importing it again brings only the edits to it."""
    graph = current_graph()
    terms = [_portable(term) for term in _in_tree_order(graph)]
    vocabulary = replace(vocabulary_of(graph), terms=terms, export=uuid4().hex[:16])
    content = _written(vocabulary, form)
    OntologyFile.of(vocabulary, f"ontology{FORMATS[form].suffix}", imported=False).save()
    old = OntologyFile.objects.filter(imported=False).values_list("pk", flat=True)[EXPORTS_REMEMBERED:]
    OntologyFile.objects.filter(pk__in=list(old)).only("pk").delete()
    return content


def _written(vocabulary: Vocabulary, form: str) -> bytes:
    # The writers' libraries are slow to load.
    if form == "xlsx":
        from ontology.exchange.workbooks import write_workbook

        return write_workbook(vocabulary)
    from ontology.exchange.rdf_writing import write_owl, write_skos

    return write_owl(vocabulary) if form == "owl" else write_skos(vocabulary, as_xml=form == "skos-xml")


def _in_tree_order(graph: Graph) -> Iterator[Term]:
    """Facet by facet, each concept after its first parent. The deprecated ones come last."""
    waiting, seen = [top for tops in graph.tops_by_facet.values() for top in tops][::-1], set()
    while waiting:
        if (concept := waiting.pop()) not in seen:
            seen.add(concept)
            yield graph.nodes[concept].term
            waiting += reversed(graph.below.get(concept, ()))
    yield from sorted((node.term for node in graph.deprecated.values()), key=lambda term: (term.label, term.iri))


def _portable(term: Term) -> Term:
    """With line ends and control characters as any format can hold them."""

    def label(text: str) -> str:
        return one_line(_NOT_IN_XML.sub(" ", text)) or "?"

    return replace(
        term,
        label=label(term.label),
        synonyms=list(map(label, term.synonyms)),
        settings={label(text): it for text, it in term.settings.items()},
        definition=_NOT_IN_XML.sub(" ", re.sub(r"\r\n?", "\n", term.definition)).strip(),
    )
