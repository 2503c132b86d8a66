"""What a label means in each manual or chapter, as one table, and the edits that make it so."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ontology.editing import with_label
from ontology.edits import Edit
from ontology.terms import ELSEWHERE, Term, Use

NOTHING, ALL = "none", "all"  # as a meaning, beside the IRI of a concept

Uses = Sequence[tuple[Term, str]]  # concepts, each with its spelling of the label


def meanings_of(uses: Uses) -> dict[str, str]:
    """By place, with ELSEWHERE for every place that is not named."""
    tagging = {term.iri: it for term, text in uses if (it := term.settings_of(text)).use != Use.SEARCH}
    general = [iri for iri, it in tagging.items() if not it.only_in or ELSEWHERE in it.only_in]
    named = {place for it in tagging.values() for place in it.only_in + it.not_in} - {ELSEWHERE}
    meanings = {ELSEWHERE: general}
    for place in sorted(named):
        own = [iri for iri, it in tagging.items() if place in it.only_in]
        meanings[place] = own or [iri for iri in general if place not in tagging[iri].not_in]
    return {place: ALL if len(iris) > 1 else iris[0] if iris else NOTHING for place, iris in meanings.items()}


def setting_meanings(uses: Uses, meanings: Mapping[str, str]) -> list[Edit]:
    """A concept that lacks the label gains it."""
    edits = []
    for term, text in uses:
        here = sorted(place for place, meaning in meanings.items() if meaning in (term.iri, ALL))
        # To name a place that it does not hold in is needed only within one that it does.
        not_here = sorted(it for it in meanings if it not in here and {ELSEWHERE, it.partition("/")[0]} & {*here})
        old = term.settings_of(text)
        use = Use.SEARCH if not here else Use.BOTH if old.use == Use.SEARCH else old.use
        only_in = () if here == [ELSEWHERE] else tuple(here)
        if here or text in term.labels:
            edits.append(with_label(term, text, replace(old, use=use, only_in=only_in, not_in=tuple(not_here))))
    return edits
