"""From what a librarian wants to the decisions that it takes, and what those would change."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from core.errors import Refusal
from manuals.places import paths_of
from ontology.graph import Graph, Node
from tagging.decisions import Choice, Verdict, with_subsections
from tagging.methods.levels import counted_under
from tagging.models import Decision
from tagging.resolving import Standing, found_on, resolve, ruling, standing_decisions

MOST_SECTIONS = 100_000
MOST_PAIRS = 500_000  # of a section and a concept: they are written in one transaction

Slot = tuple[str, bool]  # a key, and whether with all below it. It holds one decision on a concept.


class Pick(NamedTuple):
    item: int
    key: str
    for_chapter: bool = False


@dataclass(frozen=True)
class Wish:
    concept: int
    verdict: Verdict  # WITHDRAWN leaves the sections to the methods
    picks: Sequence[Pick]
    left_out: Sequence[Pick] = ()  # within the chapters that were picked


@dataclass
class Effect:
    """Of one wish, in items. A section has a concept if the concept's filter finds it."""

    concept: Node
    verdict: Verdict
    gained: list[int] = field(default_factory=list)
    lost: list[int] = field(default_factory=list)
    having: list[int] = field(default_factory=list)  # before and after
    lacking: list[int] = field(default_factory=list)
    left_out: list[int] = field(default_factory=list)
    contrary: dict[int, Decision] = field(default_factory=dict)  # earlier decisions, as near or nearer


@dataclass
class Rehearsal:
    choices: list[Choice]
    effects: list[Effect]
    sections: int
    overrides: bool

    @property
    def contrary(self) -> int:
        return len({item for effect in self.effects for item in effect.contrary})

    @property
    def fingerprint(self) -> str:
        """Another, if applying it would decide or override anything else."""
        met = sorted({decision.pk for effect in self.effects for decision in effect.contrary.values()})
        return hashlib.sha256(repr((self.choices, met)).encode()).hexdigest()


def rehearse(wishes: Iterable[Wish], graph: Graph, override: bool = False) -> Rehearsal:
    """One wish for each concept. Without `override`, contrary decisions go on holding."""
    wishes = list(wishes)
    picks = {pick for wish in wishes for pick in wish.picks}
    items = {it.item for it in picks} | with_subsections(it.item for it in picks if it.for_chapter)
    _check_size(len(items), 0)
    paths = {item: _slots(path) for item, path in paths_of(items).items()}
    under: dict[Slot, list[int]] = defaultdict(list)
    for item in sorted(paths):
        for slot in paths[item]:
            under[slot].append(item)
    covered = [sorted({item for it in wish.picks for item in under[it.key, it.for_chapter]}) for wish in wishes]
    _check_size(len(items), sum(map(len, covered)))

    standing = standing_decisions({key for key, _ in under})
    held: dict[int | None, dict[Slot, Decision]] = defaultdict(dict)
    for decisions in standing.values():
        for it in decisions:
            held[graph.in_use(it.concept_id)][it.key_id, it.for_chapter] = it
    choices, effects = [], []
    for wish, its_items in zip(wishes, covered, strict=True):
        effects.append(Effect(graph.nodes[wish.concept], wish.verdict))
        decided = _decide(wish, {item: paths[item] for item in its_items}, held[wish.concept], effects[-1], override)
        choices += [Choice(key, wish.concept, verdict, whole) for (key, whole), verdict in sorted(decided.items())]
    _count(effects, covered, paths, standing, _after(standing, choices, graph), graph)
    chosen = {item for effect, its in zip(effects, covered, strict=True) for item in set(its) - set(effect.left_out)}
    return Rehearsal(choices, effects, len(chosen), override)


def _check_size(sections: int, pairs: int) -> None:
    if sections > MOST_SECTIONS:
        raise Refusal(f"A batch can have {MOST_SECTIONS:,} sections at most, and this has {sections:,}. Divide it.")
    if pairs > MOST_PAIRS:
        raise Refusal(f"A batch can change {MOST_PAIRS:,} tags at most, and this could change {pairs:,}. Divide it.")


def _slots(path: list[str]) -> list[Slot]:
    """Where a decision for the section may be, from the farthest to the nearest."""
    return [*((key, True) for key in path), (path[-1], False)]


def _decide(
    wish: Wish, paths: dict[int, list[Slot]], held: dict[Slot, Decision], effect: Effect, override: bool
) -> dict[Slot, Verdict]:
    """It notes in `effect` what is left out, and what is contrary."""
    wanted, left_out = ({(it.key, it.for_chapter) for it in picks} for picks in (wish.picks, wish.left_out))
    withdraws, marked = wish.verdict == Verdict.WITHDRAWN, wanted | left_out
    decided: dict[Slot, Verdict] = {}
    above: dict[Slot, list[Slot]] = {}  # each marked slot's way from the top

    def is_contrary(slot: Slot) -> bool:
        if slot not in held or held[slot].verdict == wish.verdict:
            return False
        if withdraws:
            return slot not in wanted and held[slot].verdict != Verdict.EXCEPTION
        return slot not in wanted or held[slot].verdict != Verdict.EXCEPTION  # a mere exception yields to a tag

    for item, slots in paths.items():
        at = max(at for at, slot in enumerate(slots) if slot in marked)
        above[slots[at]] = slots[: at + 1]
        if slots[at] in left_out:
            effect.left_out.append(item)
        elif contrary := [slot for slot in slots[at:] if is_contrary(slot)]:
            nearest = next(slot for slot in reversed(slots) if slot in held)
            if nearest in contrary:
                effect.contrary[item] = held[nearest]
            if override:
                decided |= dict.fromkeys(contrary, Verdict.WITHDRAWN)

    def verdict_in(slot: Slot) -> str:
        return decided.get(slot) or (held[slot].verdict if slot in held else Verdict.WITHDRAWN)

    def ruler(slots: list[Slot]) -> str:
        """The verdict that would hold at the end of the way."""
        return next((it for it in map(verdict_in, reversed(slots)) if it != Verdict.WITHDRAWN), Verdict.EXCEPTION)

    for slot, slots in sorted(above.items(), key=lambda pair: len(pair[1])):
        if slot in left_out:
            was = next((it for it in reversed(slots) if it in held), None)
            before = held[was].verdict if was else Verdict.EXCEPTION
            # It stays as it was, unless that is just what is being decided around it.
            is_inherited = was is not None and not set(slots[: slots.index(was)]) & wanted
            meant = Verdict.EXCEPTION if before == wish.verdict and is_inherited else Verdict(before)
            if ruler(slots) != meant:
                decided[slot] = meant
        elif withdraws:
            if slot in held:
                decided[slot] = Verdict.WITHDRAWN
            if ruler(slots) != Verdict.EXCEPTION:
                decided[slot] = Verdict.EXCEPTION
        elif override or not is_contrary(slot):
            decided[slot] = wish.verdict
    return decided


def _after(standing: Standing, choices: list[Choice], graph: Graph) -> Standing:
    replaced = {(it.key, it.concept, it.for_chapter) for it in choices}
    after = {
        key: [it for it in decisions if (key, graph.in_use(it.concept_id), it.for_chapter) not in replaced]
        for key, decisions in standing.items()
    }
    made: dict[tuple[int, Verdict, bool], Decision] = {}  # shared, as a model is slow to make and no key is read
    for key, concept, verdict, for_chapter in choices:
        if (concept, verdict, for_chapter) not in made:
            made[concept, verdict, for_chapter] = Decision(concept_id=concept, verdict=verdict, for_chapter=for_chapter)
        if verdict != Verdict.WITHDRAWN:
            after.setdefault(key, []).append(made[concept, verdict, for_chapter])
    return after


def _count(
    effects: list[Effect],
    covered: Sequence[Collection[int]],
    paths: dict[int, list[Slot]],
    before: Standing,
    after: Standing,
    graph: Graph,
) -> None:
    concerned: dict[int, list[Effect]] = defaultdict(list)
    for effect, items in zip(effects, covered, strict=True):
        for item in items:
            concerned[item].append(effect)
    found = found_on(concerned)
    for item, its_effects in sorted(concerned.items()):
        path = [key for key, _ in paths[item][:-1]]
        had, has = (counted_under(resolve(found[item], ruling(path, it, graph)), graph) for it in (before, after))
        for it in its_effects:
            outcomes = (it.lacking, it.gained), (it.lost, it.having)
            outcomes[it.concept.id in had][it.concept.id in has].append(item)
