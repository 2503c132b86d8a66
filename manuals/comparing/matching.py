"""Which section of a new edition is which of the last one, by text, title and place.

The surest pairs are made first. Each one is then evidence for its parent, its children and its neighbours, which is
what tells twenty sections called "Overview" apart.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from rapidfuzz import fuzz

from core.text.words import stemmed

# What each kind of evidence is worth, at its strongest.
TEXT, TITLE, RARE_TITLE, CHILDREN, PARENT, NEIGHBOUR, NUMBER = 4.0, 2.0, 0.6, 2.5, 1.0, 0.6, 0.4
UNRELATED_TEXT = -1.5
THRESHOLDS = (5.0, 4.0, 3.2, 2.4)  # the scores that make a pair, round by round
CLEAR_LEAD = 0.5  # over the next best, without which a pair waits for more evidence
SURE = 3.4  # a pair with a lower score is shown to the librarian as doubtful
FULL_TEXT = 20  # pairs of words, from which a text is full evidence
COMMON = 8  # a pair of words or a title that more sections have suggests no candidates
PART_OF = 0.6  # of a section's text that must be in another for it to be split from it, or merged into it


@dataclass(frozen=True)
class Likeness:
    """What a section is recognised by."""

    number: str
    title: str
    text: str
    wording: str  # a hash of the text
    parent: int | None  # an index into the same edition

    @cached_property
    def name(self) -> str:
        return stemmed(self.title)

    @cached_property
    def shingles(self) -> frozenset[int]:
        words = stemmed(self.text).split()
        return frozenset(map(hash, pairwise(["", *words])))


@dataclass
class Matching:
    pairs: dict[int, int] = field(default_factory=dict)  # new -> old, by index
    doubtful: set[int] = field(default_factory=set)  # new
    split_from: dict[int, int] = field(default_factory=dict)  # new -> the old one that had its text
    merged_into: dict[int, int] = field(default_factory=dict)  # old -> the new one that has its text


def match(new: Sequence[Likeness], old: Sequence[Likeness], decided: Mapping[int, int | None] = {}) -> Matching:
    """`decided` has the librarian's own answers: for a new section, the old one that it is, or None."""
    return _Matcher(new, old, decided).run()


class _Side:
    def __init__(self, sections: Sequence[Likeness]) -> None:
        self.sections = sections
        self.names = Counter(section.name for section in sections)
        self.children: dict[int | None, list[int]] = defaultdict(list)
        for index, section in enumerate(sections):
            self.children[section.parent].append(index)
        self.before = {second: first for family in self.children.values() for first, second in pairwise(family)}
        self.after = {first: second for second, first in self.before.items()}


class _Matcher:
    def __init__(self, new: Sequence[Likeness], old: Sequence[Likeness], decided: Mapping[int, int | None]) -> None:
        self.new, self.old = _Side(new), _Side(old)
        self.result = Matching({index: other for index, other in decided.items() if other is not None})
        self.open_new = set(range(len(new))) - decided.keys()
        self.open_old = set(range(len(old))) - set(self.result.pairs.values())
        self.own_scores: dict[tuple[int, int], float] = {}

    def run(self) -> Matching:
        unchanged = self._pair_unchanged()
        changed_new = [index for index in range(len(self.new.sections)) if index not in unchanged]
        changed_old = set(range(len(self.old.sections))) - set(unchanged.values())
        sharing = self._sharing_text(changed_new, changed_old)
        alike = self._alike(sharing)
        for threshold in THRESHOLDS:
            while self._round(alike, threshold, CLEAR_LEAD):
                pass
        while self._round(alike, THRESHOLDS[-1], 0):
            pass
        self._find_parts(sharing)
        return self.result

    def _pair(self, new: int, old: int) -> None:
        self.result.pairs[new] = old
        self.open_new.discard(new)
        self.open_old.discard(old)

    def _pair_unchanged(self) -> dict[int, int]:
        """Most of an edition, at no cost: the only section on each side with this title and this text."""
        groups: dict[tuple[str, str], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for which, side in enumerate((self.new, self.old)):
            for index, section in enumerate(side.sections):
                if section.wording:
                    groups[section.name, section.wording][which].append(index)
        lone = {new[0]: old[0] for new, old in groups.values() if len(new) == len(old) == 1}
        unchanged = {new: old for new, old in lone.items() if new in self.open_new and old in self.open_old}
        for new, old in unchanged.items():
            self._pair(new, old)
        return unchanged

    def _sharing_text(self, new: Iterable[int], old: Iterable[int]) -> dict[int, list[int]]:
        """For each new section, the few old ones that have the most of its rarer wording."""
        holders: dict[int, list[int]] = defaultdict(list)
        for index in old:
            for shingle in self.old.sections[index].shingles:
                holders[shingle].append(index)
        rare = {shingle: found for shingle, found in holders.items() if len(found) <= COMMON}
        shared = {
            index: Counter(other for shingle in self.new.sections[index].shingles for other in rare.get(shingle, ()))
            for index in new
        }
        return {index: sorted(found, key=lambda it: (-found[it], it))[:COMMON] for index, found in shared.items()}

    def _alike(self, sharing: dict[int, list[int]]) -> dict[int, set[int]]:
        by_name, by_number = defaultdict(list), defaultdict(list)
        for index in self.open_old:
            by_name[self.old.sections[index].name].append(index)
            by_number[self.old.sections[index].number].append(index)
        alike = {}
        for index in self.open_new:
            section = self.new.sections[index]
            groups = [by_name[section.name], by_number[section.number]]
            alike[index] = {*sharing[index], *(other for group in groups if len(group) <= COMMON for other in group)}
        return alike

    def _by_place(self, new: int) -> set[int | None]:
        pairs, parent = self.result.pairs, self.new.sections[new].parent
        family = self.old.children.get(None if parent is None else pairs.get(parent, -1), [])
        name = self.new.sections[new].name
        return {
            *(other for other in family if len(family) <= 5 * COMMON or self.old.sections[other].name == name),
            *(self.old.sections[pairs[child]].parent for child in self.new.children.get(new, ()) if child in pairs),
            self.old.after.get(pairs.get(self.new.before.get(new, -1), -1)),
            self.old.before.get(pairs.get(self.new.after.get(new, -1), -1)),
        }

    def _round(self, alike: dict[int, set[int]], threshold: float, lead: float) -> bool:
        scored = sorted(
            (
                (self._score(new, old), new, old)
                for new in self.open_new
                for old in self.open_old.intersection(alike[new] | self._by_place(new))
            ),
            key=lambda candidate: (-candidate[0], *candidate[1:]),  # equals pair up in reading order
        )
        rivals: dict[tuple[str, int], list[float]] = defaultdict(list)
        for score, new, old in scored:
            rivals["new", new].append(score)
            rivals["old", old].append(score)
        before = len(self.open_new)
        for score, new, old in scored:
            if score < threshold:
                break
            ours, theirs = rivals["new", new], rivals["old", old]
            margin = score - max([0, *ours[1:2], *theirs[1:2]]) if score >= max(ours[0], theirs[0]) else -1
            if new in self.open_new and old in self.open_old and (margin >= lead or not lead):
                self._pair(new, old)
                if score < SURE or margin < CLEAR_LEAD:
                    self.result.doubtful.add(new)
        return len(self.open_new) < before

    def _score(self, new: int, old: int) -> float:
        if (new, old) not in self.own_scores:
            self.own_scores[new, old] = self._own_score(self.new.sections[new], self.old.sections[old])
        pairs = self.result.pairs

        def paired(ours: int | None, theirs: int | None) -> bool:
            return theirs is None if ours is None else pairs.get(ours, -1) == theirs

        same_parent = paired(self.new.sections[new].parent, self.old.sections[old].parent)
        neighbours = sum(
            paired(ours.get(new), theirs.get(old)) and (same_parent or new in ours)
            for ours, theirs in ((self.new.before, self.old.before), (self.new.after, self.old.after))
        )
        children = self.new.children.get(new, [])
        kept = sum(child in pairs and self.old.sections[pairs[child]].parent == old for child in children)
        family = 2 * kept / (len(children) + len(self.old.children[old]) + 0.5) if kept else 0
        return self.own_scores[new, old] + PARENT * same_parent + NEIGHBOUR * neighbours + CHILDREN * family

    def _own_score(self, new: Likeness, old: Likeness) -> float:
        title = max(fuzz.ratio(new.name, old.name), 0.85 * fuzz.token_set_ratio(new.name, old.name)) / 100
        score = TITLE * max(0, 2 * title - 1) + NUMBER * (bool(new.number) and new.number == old.number)
        score += RARE_TITLE * (new.name == old.name and self.new.names[new.name] == self.old.names[old.name] == 1)
        if fewer := min(len(new.shingles), len(old.shingles)):
            shared = len(new.shingles & old.shingles)
            similarity = shared / (len(new.shingles) + len(old.shingles)) + shared / fewer / 2
            weight = min(1, 0.25 + fewer / FULL_TEXT)
            score += weight * (TEXT * similarity + UNRELATED_TEXT * max(0, 1 - similarity / 0.3))
        return score

    def _find_parts(self, sharing: dict[int, list[int]]) -> None:
        for new, others in sharing.items():
            ours = self.new.sections[new].shingles
            for old in others:
                theirs = self.old.sections[old].shingles
                shared = len(ours & theirs)
                if shared >= FULL_TEXT / 2 and self.result.pairs.get(new) != old:
                    if new not in self.result.pairs and shared >= PART_OF * len(ours):
                        self.result.split_from.setdefault(new, old)
                    if old in self.open_old and shared >= PART_OF * len(theirs):
                        self.result.merged_into.setdefault(old, new)
