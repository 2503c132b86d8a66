"""What a section is tagged with: its own decision, or else the nearest chapter's, or else what the methods found."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from core.queries import among
from manuals.places import paths_of
from ontology.graph import Graph
from tagging.methods.levels import Level, Levels
from tagging.models import Decision, Tag

Standing = dict[str, list[Decision]]  # by key: the last word on each concept, the oldest first

KEYS_AT_ONCE = 10_000
LEVELS: dict[str, Level] = {
    Decision.Verdict.YES: Level.ABOUT,
    Decision.Verdict.MENTIONS: Level.MENTIONS,
    Decision.Verdict.NO: Level.REJECTED,
}


def standing_decisions(keys: Iterable[str]) -> Standing:
    wanted, in_effect = list(keys), Decision.in_effect()
    last = {
        (it.key_id, it.concept_id, it.for_chapter): it
        for start in range(0, len(wanted), KEYS_AT_ONCE)
        for it in in_effect.filter(key__in=wanted[start : start + KEYS_AT_ONCE])
    }
    standing = defaultdict(list)
    for decision in sorted(last.values(), key=lambda it: it.pk):
        if decision.verdict != Decision.Verdict.WITHDRAWN:
            standing[decision.key_id].append(decision)
    return dict(standing)


def ruling(path: Sequence[str], standing: Standing, graph: Graph) -> dict[int, Decision]:
    """By concept, for the section at the end of a path of keys. One on a deprecated concept holds for its successor."""
    chapters = (it for key in path for it in standing.get(key, ()) if it.for_chapter)
    own = (it for it in standing.get(path[-1], ()) if not it.for_chapter)
    nearest = {concept: it for it in (*chapters, *own) if (concept := graph.in_use(it.concept_id)) is not None}
    return {concept: it for concept, it in nearest.items() if it.verdict in LEVELS}  # an exception rules nothing


def resolve(found: Levels, ruled: dict[int, Decision]) -> Levels:
    return {**found, **{concept: LEVELS[it.verdict] for concept, it in ruled.items()}} if ruled else found


def found_on(item_ids: Iterable[int]) -> dict[int, dict[int, int]]:
    """The levels that the methods gave to each item."""
    found: dict[int, dict[int, int]] = defaultdict(dict)
    for item, concept, level in Tag.objects.filter(item__in=among(item_ids)).values_list("item", "concept", "level"):
        found[item][concept] = level
    return found


def rulings_for(item_ids: Collection[int]) -> Callable[[int, Graph], dict[int, Decision]]:
    """Gives the `ruling` for any of these items, without further queries."""
    paths = paths_of(item_ids) if Decision.objects.exists() else {}
    standing = standing_decisions({key for path in paths.values() for key in path})
    return lambda item, graph: ruling(paths[item], standing, graph) if standing and item in paths else {}


def levels_of(item_ids: Collection[int], graph: Graph) -> dict[int, Levels]:
    found, ruled = found_on(item_ids), rulings_for(item_ids)
    return {item: resolve(found[item], ruled(item, graph)) for item in item_ids}


def decisions_on(keys: Collection[str]) -> Iterator[tuple[str, str]]:
    for key, decisions in standing_decisions(keys).items():
        yield from ((key, str(decision)) for decision in decisions)
