"""Which facet each concept of an ontology file belongs to."""

from collections.abc import Mapping, Sequence

from ontology.exchange.hierarchy import inherit
from ontology.terms import Term

MAX_TOP_FACETS = 12  # more would not fit the left rail


def assign_facets(terms: Sequence[Term], given: Mapping[str, str], site: Mapping[str, str], title: str) -> list[str]:
    """Set the facet of each term, and return the facets in display order.

    `given` maps IRIs to the facets that the file states, in their order, and `site` maps the IRIs that the site
    holds to theirs. Descendants inherit both. Other terms go by their top class, or else under `title`.
    """
    parents = {term.iri: term.broader for term in terms}
    outside = {iri: facet for iri, facet in site.items() if iri not in parents}
    facets = inherit(parents, outside) | inherit(parents, given)

    with_children = {iri for term in terms for iri in term.broader}
    tops = [term for term in terms if term.iri not in facets and not term.broader and term.iri in with_children]
    tops.sort(key=lambda term: (term.label.casefold(), term.iri))
    named = {term.iri: term.label for term in tops} if len(tops) <= MAX_TOP_FACETS else {}
    facets = inherit(parents, named) | facets

    for term in terms:
        term.facet = facets.get(term.iri, title)
    used = {term.facet for term in terms}
    return [
        facet for facet in dict.fromkeys([*given.values(), *site.values(), *named.values(), title]) if facet in used
    ]
