"""Walks over broader links. None recurses, since a chain may be thousands of terms deep."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence

from ontology.terms import Term

MAX_PATH_SHOWN = 12  # labels; the middle of a longer cycle is left out of its warning


def inherit(parents: Mapping[str, Iterable[str]], given: Mapping[str, str]) -> dict[str, str]:
    """`given`, with each descendant added under its nearest ancestor's value. The first given wins a tie."""
    children = defaultdict(list)
    for child, above in parents.items():
        for parent in above:
            children[parent].append(child)
    values = dict(given)
    queue = deque(given)
    while queue:
        parent = queue.popleft()
        for child in children[parent]:
            if child not in values:
                values[child] = values[parent]
                queue.append(child)
    return values


def break_cycles(terms: Sequence[Term]) -> list[str]:
    """Drop each broader link that closes a cycle, and return a warning for each."""
    unvisited = {term.iri: term for term in terms}
    warnings = []
    for start in terms:
        if not unvisited.pop(start.iri, None):
            continue
        path, depths, remaining = [start], {start.iri: 0}, [iter(tuple(start.broader))]
        while path:
            iri = next(remaining[-1], None)
            if iri is None:
                del depths[path.pop().iri]
                remaining.pop()
            elif iri in depths:
                path[-1].broader.remove(iri)
                warnings.append(_cycle_warning(path, depths[iri]))
            elif parent := unvisited.pop(iri, None):
                depths[iri] = len(path)
                path.append(parent)
                remaining.append(iter(tuple(parent.broader)))
    return warnings


def _cycle_warning(path: list[Term], start: int) -> str:
    labels = [term.label for term in path[start : start + MAX_PATH_SHOWN]]
    if len(path) - start > MAX_PATH_SHOWN:
        labels[-2:] = ["…", path[-1].label]
    return (
        f"“{labels[-1]}” was not put under “{labels[0]}”, because that closes a cycle: "
        f"{' → '.join([*labels, labels[0]])}."
    )
