"""From what a file says, and what it said last time, to edits that leave the experts' own work alone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from ontology.edits import Edit, listed, merged, tidied
from ontology.exchange.hierarchy import cycle_warning, path_up
from ontology.exchange.vocabulary import Vocabulary, summary
from ontology.terms import Term


@dataclass(frozen=True)
class Merge:
    edits: list[Edit]
    facets: list[tuple[str, ...]]  # to be added, as a Change has them
    warnings: list[str]
    said: Vocabulary  # to be compared with next time


def merge(
    file: Vocabulary, last_time: Vocabulary, site: Vocabulary, from_files: Callable[[str], Iterable[Term]]
) -> Merge:
    """`from_files` gives what any file has said of an IRI, which tells a label that nobody here has edited.

    A synonym or parent goes only if this file brought it and now lacks it. So a short table can add to a large
    ontology. No concept is ever deleted.
    """
    present, bases = ({term.iri: term for term in it.terms} for it in (site, last_time))
    terms = [_completed(term, bases.get(term.iri), file.unstated) for term in _follow_moves(file, bases, present)]
    facet_here = _facet_names(file, last_time, site, present)
    results, deleted, kept = {}, [], []
    for term in terms:
        wanted = term if term.facet == facet_here[term.facet] else replace(term, facet=facet_here[term.facet])
        here, base = present.get(term.iri), bases.get(term.iri)
        if here is None and base:
            deleted.append(f"“{term.label}”")
        elif here is None:
            results[term.iri] = wanted
        elif here != wanted:
            base = replace(base, facet=facet_here[base.facet]) if base else _assumed(wanted, here, from_files)
            result, conflicts = merged(base, wanted, here)
            if overruled := list(dict.fromkeys([*conflicts, *_overruled(wanted, result)])):
                kept.append(f"the {listed(overruled)} of “{result.label}”")
            if _unordered(result) != _unordered(here):
                results[term.iri] = result
    cycles = _drop_cycles(results, present)
    edits = [Edit(present.get(iri), term) for iri, term in results.items() if term != present.get(iri)]

    in_file = {term.iri for term in terms}
    lost = [term for term in last_time.terms if term.iri not in in_file]
    staying = [here.label for term in lost if (here := present.get(term.iri)) and not here.deprecated]
    facets, renested = _new_facets(file, last_time, site, facet_here, {edit.term.facet for edit in edits})
    scopes = {facet_here[name]: it for name, it in file.applies_to.items() if name in facet_here}
    rescoped = [f"“{name}”" for name, it in scopes.items() if name in site.facets and site.applies_to.get(name) != it]
    warnings = [
        *cycles,
        *summary("The file says otherwise, but this site's version was kept of", kept),
        *summary("Concepts that were deleted here were not added again", deleted),
        *summary("Concepts that the file no longer has, which stay until they are deleted in the admin", staying),
        *summary("Facets that are here already keep their place, though the file nests them otherwise", renested),
        *summary("Facets that are here already apply to what they did, though the file says otherwise", rescoped),
    ]
    return Merge(edits, facets, warnings, replace(file, terms=[*terms, *lost]))


def _follow_moves(file: Vocabulary, bases: Mapping[str, Term], present: Mapping[str, Term]) -> list[Term]:
    """A table without IRIs gives a new one to a term that it moves to another facet. It is the same concept."""
    in_file = {term.iri for term in file.terms}
    lost = {term.label.casefold(): iri for iri, term in bases.items() if iri not in in_file}
    moved = {
        term.iri: lost.pop(term.label.casefold())
        for term in file.terms
        if lost and term.iri not in present and term.label.casefold() in lost
    }
    if not moved:
        return file.terms
    return [
        replace(
            term,
            iri=moved.get(term.iri, term.iri),
            broader=[moved.get(iri, iri) for iri in term.broader],
            related=[moved.get(iri, iri) for iri in term.related],
            successor=moved.get(term.successor, term.successor),
        )
        for term in file.terms
    ]


def _completed(term: Term, base: Term | None, unstated: Iterable[str]) -> Term:
    """Leaving a column out of a table takes nothing away."""
    return tidied(replace(term, **{name: getattr(base, name) for name in unstated}) if base else term)


def _facet_names(
    file: Vocabulary, last_time: Vocabulary, site: Vocabulary, present: Mapping[str, Term]
) -> dict[str, str]:
    """What each of the file's facets is called here. One that is gone has been renamed to where its concepts are."""
    spellings = {name.casefold(): name for name in site.facets}
    places: dict[str, Counter[str]] = defaultdict(Counter)
    for term in last_time.terms:
        if term.facet.casefold() not in spellings and term.iri in present:
            places[term.facet.casefold()][present[term.iri].facet] += 1
    spellings |= {name: counts.most_common(1)[0][0] for name, counts in places.items()}
    names = [*file.facets, *dict.fromkeys(term.facet for term in [*file.terms, *last_time.terms])]
    return {name: spellings.setdefault(name.casefold(), name) for name in names}


def _assumed(wanted: Term, here: Term, from_files: Callable[[str], Iterable[Term]]) -> Term:
    """The base where this file has not had the concept: it adds, and replaces only what other files have said."""
    base = Term(here.iri, "", wanted.facet, [text for text in wanted.labels if text in here.labels])
    for name in ("label", "definition"):
        ours, theirs = getattr(wanted, name), getattr(here, name)
        if ours and (ours == theirs or any(getattr(it, name) == theirs for it in from_files(here.iri))):
            setattr(base, name, theirs)
    base.synonyms = [text for text in base.synonyms if text != base.label]
    return base


def _overruled(wanted: Term, result: Term) -> list[str]:
    """What the file states and the concept will not have."""
    stated = {
        "preferred label": wanted.label != result.label,
        "facet": wanted.facet != result.facet,
        "labels": not set(wanted.synonyms) <= set(result.labels),
        "definition": wanted.definition not in ("", result.definition),
        "status": wanted.deprecated != result.deprecated,
        "broader concepts": not result.deprecated and not set(wanted.broader) <= set(result.broader),
    }
    return [name for name, differs in stated.items() if differs]


def _unordered(term: Term) -> Term:
    """Other programs shuffle labels and parents when they save."""
    return replace(term, synonyms=sorted(term.synonyms), broader=sorted(term.broader))


def _drop_cycles(results: dict[str, Term], present: Mapping[str, Term]) -> list[str]:
    """Neither the file nor the site has a cycle, so any that they make has a new link from a concept that is here."""
    terms = {**present, **results}
    changed = [iri for iri in results if iri in present]
    parents = {iri: term.broader for iri, term in terms.items()}
    parents |= {iri: [it for it in parents[iri] if it in present[iri].broader] for iri in changed}
    warnings = []
    for iri in changed:
        for parent in [it for it in results[iri].broader if it not in parents[iri]]:
            if path := path_up(parents, parent, iri):
                warnings.append(cycle_warning([terms[it] for it in [iri, *path[:-1]]], 0, closing=0))
            else:
                parents[iri].append(parent)
        results[iri] = replace(results[iri], broader=[it for it in results[iri].broader if it in parents[iri]])
    return warnings


def _new_facets(
    file: Vocabulary, last_time: Vocabulary, site: Vocabulary, facet_here: Mapping[str, str], used: set[str]
) -> tuple[list[tuple[str, ...]], list[str]]:
    """Those to add, and those that are here and that the file has nested anew."""
    filled = {term.facet for term in file.terms}
    added, renested = {}, []
    for name in file.facets:
        here, wider = facet_here[name], facet_here.get(file.wider.get(name, ""), "")
        if here in site.facets:
            if file.wider.get(name) != last_time.wider.get(name) and wider != site.wider.get(here, ""):
                renested.append(f"“{here}”")
        elif here in used or not (name in filled or name in last_time.facets):
            added[here] = (here, wider, *filter(None, [file.applies_to.get(name)]))
    return list(added.values()), renested
