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
                warnings.append(cycle_warning(path, depths[iri]))
            elif parent := unvisited.pop(iri, None):
                depths[iri] = len(path)
                path.append(parent)
                remaining.append(iter(tuple(parent.broader)))
    return warnings


def path_up(parents: Mapping[str, Iterable[str]], start: str, ancestor: str) -> list[str]:
    """The shortest way from one to the other, with both. Empty if there is none."""
    below = {start: start}
    queue = deque([start])
    while queue and ancestor not in below:
        child = queue.popleft()
        for parent in parents.get(child, ()):
            if parent not in below:
                below[parent] = child
                queue.append(parent)
    path = [ancestor] if ancestor in below else []
    while path and path[-1] != start:
        path.append(below[path[-1]])
    return path[::-1]


def cycle_warning(path: Sequence[Term], start: int, closing: int = -1) -> str:
    """The cycle is the path from `start` on. Its first or last term, by `closing`, lost its link to the next."""
    labels = [term.label for term in path[start : start + MAX_PATH_SHOWN]]
    if len(path) - start > MAX_PATH_SHOWN:
        labels[-2:] = ["…", path[-1].label]
    return (
        f"“{labels[closing]}” was not put under “{labels[(closing + 1) % len(labels)]}”, because that closes a cycle: "
        f"{' → '.join([*labels, labels[0]])}."
    )
