"""Which facet each concept of an ontology file belongs to."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ontology.exchange.hierarchy import inherit
from ontology.exchange.vocabulary import summary
from ontology.terms import Term

DEFAULT_FACET = "Topic"
MAX_TOP_FACETS = 12  # more would not fit the left rail
DEEPEST_NESTING = 10  # as in the admin


def assign_facets(
    terms: Sequence[Term], given: Mapping[str, str], site: Mapping[str, str], title: str, name: str
) -> list[str]:
    """Set the facet of each term, and return the facets in display order.

    `given` maps IRIs to the facets that the file states, in their order, and `site` maps the IRIs that the site
    holds to theirs. Descendants inherit both. Other terms go by their top class, or else under `title`.
    An empty name of a facet stands for the file's own `name`.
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
    # A file's name may change, which is no reason to move its concepts.
    unnamed = [term for term in terms if not term.facet]
    usual = Counter(site[term.iri] for term in unnamed if term.iri in site).most_common(1)
    for term in unnamed:
        term.facet = site.get(term.iri) or (usual[0][0] if usual else name)
    used = {term.facet for term in terms}
    order = dict.fromkeys([*given.values(), *site.values(), *named.values(), title, name])
    return [facet for facet in order if facet in used]


def nesting(wider: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """The facet that each is nested in, without the links that close a cycle or lead too deep, and a warning."""
    kept, dropped = dict(wider), []
    for facet in wider:
        above = facet
        for _ in range(DEEPEST_NESTING):
            above = kept.get(above, "")
        if above:
            del kept[facet]
            dropped.append(f"“{facet}”")
    what = f"Facets that would be part of themselves, or more than {DEEPEST_NESTING} deep, were not nested"
    return kept, summary(what, dropped)
