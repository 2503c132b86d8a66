"""Weights for all the evidence on a candidate: what was written, what the CRF says, and the words around it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

from records.extraction.evidence import Candidate, log_odds
from records.extraction.learning.crf import shape_of
from records.extraction.page import Page
from records.extraction.proposing import Proposals
from records.extraction.reading import merged

Features = dict[str, float]

FEWEST = 8  # examples of a kind, to learn from
AROUND = 10  # words on each side
MOST_MENTIONS = 6  # of a value, whose surroundings count
LOOSENESS = 1.0  # the inverse of the penalty on weights
WORD_WORTH = 0.35  # of a word nearby, beside a number. So words are held back more.
_WITHIN_A_WORD = re.compile(r"(?<=\w)(?:-[^\W\d_]|\w)")
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\w\s]")


@dataclass(frozen=True)
class Weigher:
    by_value: bool  # the examples only said which values are right, so a value's mentions are judged together
    weights: dict[str, float]

    def judge(self, proposals: Proposals) -> None:
        for candidates, features in cases(proposals, self.by_value):
            odds = sum(self.weights.get(name, 0) * value for name, value in features.items())
            for it in candidates:
                it.learned = odds
                it.evidence.append(
                    (0, f"In reviewed documents, text like this is {'usually' if odds > 0 else 'seldom'} a value.")
                )


def fit_weigher(examples: Sequence[tuple[Features, bool]], by_value: bool) -> Weigher:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    if sum(not truth for _, truth in examples) < FEWEST:  # the CRF is hardly ever wrong, so it has the last word
        return Weigher(by_value, {f"{'best' if by_value else 'own'} tagged odds": 2})
    names, (features, truths) = DictVectorizer(), zip(*examples, strict=True)
    fitted = LogisticRegression(C=LOOSENESS, fit_intercept=False, max_iter=300).fit(
        names.fit_transform(features), truths
    )
    weights = zip(names.feature_names_, fitted.coef_[0].round(4).tolist(), strict=True)
    return Weigher(by_value, {name: weight for name, weight in weights if abs(weight) > 0.005})


def cases(proposals: Proposals, by_value: bool) -> Iterator[tuple[list[Candidate], Features]]:
    page, things = proposals.page, merged(list(proposals.candidates.values()))
    things.sort(key=lambda thing: min(it.start for it in thing.mentions))
    strongest = sorted((max(it.tagged for it in thing.mentions) for thing in things), reverse=True)[:2]
    likeliest, seen = max((it.probability for it in things), default=0), 0
    overlapping = {} if by_value else _overlapping(proposals)
    for thing in things:
        mentions = sorted(thing.mentions, key=lambda it: (-it.tagged, -it.written_odds, it.start))
        rival = [*strongest, 0, 0][mentions[0].tagged == strongest[0]]
        shared = {
            "": 1,
            "mentions": log(len(mentions)),
            "rival": rival,
            "behind": likeliest - thing.probability,
            f"order {min(seen, 4)}": 1,
            **_numbers("best", mentions),
        }
        seen += thing.head.fit > 0.5
        if by_value:
            around = (_around(it, page) for it in mentions[:MOST_MENTIONS])
            yield mentions, shared | {name: value for each in around for name, value in each.items()}
        else:
            for it in mentions:
                others = [other for other in mentions[:MOST_MENTIONS] if other.end <= it.start or other.start >= it.end]
                elsewhere = max((other.tagged for other in others), default=0)
                alike = max((other.tagged for other in others if other.value == it.value), default=0)
                more = {"elsewhere": 2 * elsewhere, "alike": 2 * alike, "fitting elsewhere": 2 * elsewhere * it.fit}
                variants = overlapping.get(it, [])
                more["variant tagged"] = 2 * max((other.tagged for other in variants), default=0)
                more["variant fit"] = 2 * max((other.fit for other in variants), default=0)
                yield [it], shared | more | _numbers("own", [it]) | _around(it, page)


def _overlapping(proposals: Proposals) -> dict[Candidate, list[Candidate]]:
    row, found = sorted(proposals.candidates.values(), key=lambda it: it.start), defaultdict(list)
    for at, one in enumerate(row):
        for other in row[at + 1 : at + 30]:
            if other.start < one.end:
                found[one].append(other)
                found[other].append(one)
    return found


def _numbers(name: str, mentions: Sequence[Candidate]) -> Features:
    tagged = max(it.tagged for it in mentions)
    return {
        f"{name} written": max(-6, max(it.written_odds for it in mentions)) / 2,
        f"{name} fit": 2 * max(it.fit for it in mentions),
        f"{name} tagged": 2 * tagged,
        f"{name} tagged odds": log_odds(max(tagged, 0.01)) / 2,
    }


def _around(it: Candidate, page: Page) -> Features:
    text = page.text
    before = _TOKEN.findall(text[max(0, it.start - 8 * AROUND) : it.start].lower())[-AROUND:]
    after = _TOKEN.findall(text[it.end : it.end + 8 * AROUND].lower())[:AROUND]
    own, (line_start, line_end) = _TOKEN.findall(text[it.start : it.end]), page.line_at(it.start)
    names = [
        *(f"before {word}" for word in before),
        *(f"after {word}" for word in after),
        *(f"just before {' '.join(before[-size:])}" for size in (1, 2, 3)),
        *(f"just after {' '.join(after[:size])}" for size in (1, 2, 3)),
        *(f"has {word.lower()}" for word in own),
        f"ends {own[-1].lower()}",
        f"shape {' '.join(map(shape_of, own))}",
        f"words {len(own)}",
        f"at {it.start.bit_length()}",
        f"tenth {10 * it.start // len(text)}",
        f"line {not text[line_start : it.start][-80:].strip()} {not text[it.end : line_end][:80].strip()}",
    ]
    edges = {
        "broken": it.end > line_end,
        "cuts a word": bool(_WITHIN_A_WORD.match(text, it.end) or _WITHIN_A_WORD.match(text, max(0, it.start - 1))),
    }
    return dict.fromkeys(names, WORD_WORTH) | {name: 2 for name, is_so in edges.items() if is_so}
