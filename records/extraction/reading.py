"""From scored candidates to values: the best reading, with the mentions of one thing merged."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import exp

from records.extraction.evidence import Candidate, log_odds, probability_of
from records.extraction.fields import Field
from records.extraction.kinds import family_of, is_same
from records.extraction.values import DOUBTFUL, THRESHOLD, Mention, Value

WITHHELD = 0.45  # the probability of what would be sure, but for a limit or a constraint
REPEATED = 0.2  # log-odds for each further mention, up to three
LEAST_FIT = 0.5  # of a mention that has nothing for it but being the same as a sure one


@dataclass(eq=False)
class Thing:
    """The mentions of one value."""

    mentions: list[Candidate]  # the fullest first
    probability: float = 0
    remarks: list[str] = field(default_factory=list)
    group: str = ""
    instance: int | None = None

    @property
    def head(self) -> Candidate:
        return self.mentions[0]

    @property
    def best(self) -> Candidate:
        return max(self.mentions, key=lambda it: it.probability)

    def withhold(self, reason: str) -> None:
        if self.probability >= THRESHOLD:
            self.probability = WITHHELD
            self.remarks.append(reason)

    def as_value(self) -> Value:
        head, is_lifting = self.head, self.probability >= THRESHOLD and self.head.learned is None
        mentions = sorted(
            Mention(it.start, it.end, max(it.probability, self.probability * (is_lifting and _is_plain(it))))
            for it in self.mentions
        )
        sentences = [sentence for _, sentence in self.best.evidence if sentence]
        times = [f"It is mentioned {len(mentions)} times."] * (len(mentions) > 1)
        evidence = (*sentences, *times, *self.remarks)
        entry = head.entries[0] if head.is_listed and len(head.entries) == 1 else None
        chance, choices = round(self.probability, 4), () if entry else head.entries
        return Value(
            head.field.name, head.value, chance, tuple(mentions), evidence, entry, choices, self.group, self.instance
        )


def _is_plain(it: Candidate) -> bool:
    return it.fit >= LEAST_FIT and not it.is_opposed


def without_overlaps(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The sure ones that together are likeliest, and then the others that overlap none of those."""
    every = sorted(candidates, key=lambda it: it.end)
    sure = [it for it in every if it.probability >= THRESHOLD]
    ends, totals = [it.end for it in sure], [0.0]
    for it in sure:
        totals.append(max(totals[-1], totals[bisect_right(ends, it.start)] + _worth(it)))
    chosen, at = [], len(sure)
    while at:
        if totals[at] == totals[at - 1]:
            at -= 1
        else:
            chosen.append(sure[at - 1])
            at = bisect_right(ends, sure[at - 1].start)
    chosen.reverse()
    starts = [it.start for it in chosen]

    def is_clear(it: Candidate) -> bool:
        before = bisect_left(starts, it.end)
        return not before or chosen[before - 1].end <= it.start

    return chosen + [it for it in every if it.probability < THRESHOLD and is_clear(it)]


def _worth(it: Candidate) -> float:
    """Look-up wins. Two short readings do not beat one long one merely by being two."""
    return (log_odds(it.probability) + 1 + 10 * it.is_listed) * float((it.end - it.start) ** 0.1) * it.probability


def merged(candidates: Sequence[Candidate]) -> list[Thing]:
    """Of one field. A short form joins the full one, unless it fits several."""
    families: dict[object, list[Thing]] = defaultdict(list)
    by_value: dict[tuple[str, object], Thing] = {}
    for it in sorted(candidates, key=lambda it: (it.fit < LEAST_FIT, -len(it.value), -it.probability, it.start)):
        if (thing := by_value.get((it.value, it.entries))) is None:
            family = families[family_of(it.field.kind, it.value)]
            fitting = [other for other in family[:50] if _may_join(it, other.head)]
            thing = by_value[it.value, it.entries] = fitting[0] if len(fitting) == 1 else Thing([])
            family += [] if thing.mentions else [thing]
        thing.mentions.append(it)
    things = [thing for family in families.values() for thing in family]
    for thing in things:
        best, further = thing.best, min(3, len(thing.mentions) - 1)
        odds = log_odds(best.probability) + REPEATED * further * (best.learned is None)
        thing.probability = min(best.ceiling, probability_of(odds))
    return things


def _may_join(it: Candidate, head: Candidate) -> bool:
    is_other_entry = it.is_listed and head.is_listed and not set(head.entries) <= set(it.entries)
    return not is_other_entry and is_same(it.field.kind, it.value, head.value)


def limited(things: Sequence[Thing], of: Field, most: int | None) -> list[Thing]:
    """The likeliest first. Where there can be only one, rivals share the probability, so a tie goes to review."""
    kept = [it for it in things if it.probability >= DOUBTFUL and len(it.mentions) >= of.fewest_mentions]
    if most == 1 and any(it.head.is_listed and it.probability >= THRESHOLD for it in kept):
        kept = [it for it in kept if it.head.is_listed]
    kept.sort(key=lambda it: (-it.probability, it.best.start))
    if most == 1 and len(kept) > 1:
        odds = [exp(log_odds(it.probability)) for it in kept]
        for thing, own in zip(kept, odds, strict=True):
            thing.probability = own / (1 + sum(odds[:5]))
            thing.remarks.append("The field takes one value, and there are rivals.")
        kept[0].probability = max(kept[0].probability, DOUBTFUL)
    for thing in kept[most or len(kept) :]:
        thing.withhold(f"The field takes {most} at most, and others are likelier.")
    return [it for it in kept if it.probability >= DOUBTFUL]
