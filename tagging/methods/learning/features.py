"""The candidate concepts of some texts, and all the evidence for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tagging.methods.evidence import Method
from tagging.methods.learning.arrays import Array, Table, cells, greatest, present, ranks, rows_of, table, with_values
from tagging.methods.learning.experience import Experience, votes
from tagging.methods.learning.keyphrases import KeyPhrases, Linker
from tagging.methods.learning.texts import Reading

MOST_FROM_NEIGHBOURS = 40
MOST_FROM_MODELS = 20
MOST_FROM_COMPANY = 10
LEADERS = 15  # the likeliest candidates, whose relatives and companions gain by them

Features = Iterator[tuple[str, Array]]


@dataclass(frozen=True)
class Matches:
    """What phrases and rules found, by text and concept."""

    score: Table
    mentions: Table
    start: Table  # in characters, from 1
    by_rule: Table

    @classmethod
    def of(cls, readings: Sequence[Reading], column: dict[int, int], width: int) -> "Matches":
        found = [
            (at, column[it.concept], max(it.score, 0.001), it.mentions, start + 1, it.method == Method.RULE)
            for at, reading in enumerate(readings)
            for it in reading.findings
            for first in [it.passages[0] if it.passages else None]
            for start in [first["start"] + (first["field"] == "text") * reading.title_length if first else 0]
        ]
        rows, columns, *values = np.array(found).reshape(-1, 6).T
        return cls(*(table(it, rows, columns, (len(readings), width)) for it in values))


@dataclass(frozen=True)
class Candidates:
    """Pairs of a text and a concept, in the order of the texts."""

    texts: Array
    concepts: Array
    features: dict[str, Array]
    neighbours: Table
    key: KeyPhrases

    def matrix(self) -> Array:
        return np.array(list(self.features.values()), np.float32).T


def candidates(readings: Sequence[Reading], vectors: Table, linker: Linker, experience: Experience) -> Candidates:
    vocabulary, cases = linker.vocabulary, experience.cases
    matches, key = Matches.of(readings, vocabulary.column, vocabulary.width), linker.link(readings)
    neighbours = experience.neighbours(vectors)
    shares = votes(neighbours, 2)
    voted, modelled = shares @ cases.yes, vectors @ experience.linear_by_term
    reliability = (experience.right_links + 0.2) / (experience.links + 2)
    linked = with_values(key.strength, np.log1p(key.strength.data) * reliability[key.strength.indices] / 4)
    from_models = greatest(modelled, MOST_FROM_MODELS)
    leaders = greatest(voted + from_models + linked, LEADERS)
    company = leaders @ experience.companions
    chosen = matches.score + key.proposed + greatest(voted, MOST_FROM_NEIGHBOURS) + from_models
    chosen = chosen + greatest(company, MOST_FROM_COMPANY)
    chosen.sum_duplicates()
    pairs = _Pairs(rows_of(chosen), chosen.indices, readings)
    features = {
        **dict(_of_matches(pairs, matches, experience)),
        **dict(_of_key_phrases(pairs, key, experience)),
        **dict(_of_label_words(pairs, key, linker, experience, shares)),
        **dict(_of_examples(pairs, neighbours, voted, modelled, experience)),
        **dict(_of_relatives(pairs, key, leaders, company, linker)),
    }
    return Candidates(pairs.texts, pairs.concepts, features, neighbours, key)


class _Pairs:
    def __init__(self, texts: Array, concepts: Array, readings: Sequence[Reading]) -> None:
        self.texts, self.concepts = texts, concepts
        self.words = np.array([len(it.forms) + 1 for it in readings])[texts]
        self.title_words = np.array([it.title_words for it in readings])[texts]

    def __call__(self, values: Table) -> Array:
        return cells(values, self.texts, self.concepts)

    def standing(self, values: Array) -> Array:
        """From 1 for the greatest in its text, down to 0."""
        return np.where(values > 0, 1 / np.log2(2 + ranks(self.texts, values)), 0)


def _earliness(place: Array) -> Array:
    return np.where(place > 0, 1 / np.log2(3 + place / 4), 0)


def _of_matches(pairs: _Pairs, matches: Matches, experience: Experience) -> Features:
    score, mentions = pairs(matches.score), pairs(matches.mentions)
    judged, right = experience.matches[pairs.concepts], experience.right_matches[pairs.concepts]
    yield "formula", score
    yield "matched", score > 0
    yield "by rule", pairs(matches.by_rule)
    yield "mentions", np.log1p(mentions)
    yield "standing by mentions", pairs.standing(mentions)
    yield "early match", _earliness(pairs(matches.start) / 6)
    yield "right matches", np.log1p(right) * (score > 0)
    yield "wrong matches", np.log1p(judged - right) * (score > 0)
    yield "length", np.log(pairs.words)


def _of_key_phrases(pairs: _Pairs, key: KeyPhrases, experience: Experience) -> Features:
    count, first, last = pairs(key.phrases.count), pairs(key.phrases.first), pairs(key.phrases.last)
    judged, right = experience.links[pairs.concepts], experience.right_links[pairs.concepts]
    rarity, linked = -np.log(experience.spread[pairs.concepts]), count > 0
    yield "linked", linked
    yield "links", np.log1p(count)
    yield "links alone", np.log1p(pairs(key.alone))
    headings, fading = pairs(key.in_heading), pairs(key.fading)
    yield "links in headings", np.log1p(headings)
    yield "share in headings", headings / (count + 1)
    yield "share capitalised", pairs(key.capitalised) / (count - headings + 1)
    yield "fading links", np.log1p(3 * fading)
    yield "standing by fading links", pairs.standing(fading * rarity)
    yield "share of links", np.sqrt(count / np.bincount(pairs.texts, count).clip(1)[pairs.texts])
    yield "density", np.log1p(1000 * count / pairs.words)
    yield "standing by tf-idf", pairs.standing(count * rarity)
    yield "standing by strength", pairs.standing(pairs(key.strength))
    yield "link in title", linked & (first <= pairs.title_words)
    yield "links in opening", np.log1p(pairs(key.phrases.opening))
    yield "early link", _earliness(first)
    yield "first link", linked * (1 - first / pairs.words)
    yield "reach", (last - first) / pairs.words
    yield "parts", pairs(key.phrases.parts)
    yield "rarity", rarity
    yield "right links", np.log1p(right)
    yield "wrong links", np.log1p(judged - right)
    yield "reliability", linked * (right + 0.2) / (judged + 1)
    yield "unlinked examples", np.log1p(np.maximum(experience.examples[pairs.concepts] - right, 0))


def _of_label_words(pairs: _Pairs, key: KeyPhrases, linker: Linker, experience: Experience, shares: Table) -> Features:
    """Of the concept's label that the text has most of."""
    vocabulary = linker.vocabulary
    options = vocabulary.labels_by_concept[pairs.concepts]
    pair, words = rows_of(options), vocabulary.label_words[options.indices]
    weights = _by_word(key.weights, pairs.texts[pair], words, vocabulary.no_word)
    rarity = linker.rarity[words]
    best = ranks(pair, (rarity * ((weights > 0) + weights)).sum(axis=1) / rarity.sum(axis=1)) == 0
    label = np.full(len(pairs.texts), -1)
    label[pair[best]] = options.indices[best]

    words = vocabulary.label_words[label]
    real, rarity = words != vocabulary.no_word, linker.rarity[words]
    share, length = rarity / np.maximum(rarity.sum(axis=1, keepdims=True), 1e-9), real.sum(axis=1)
    weights, first, voted = (
        _by_word(it, pairs.texts, words, vocabulary.no_word)
        for it in (key.weights, key.words.first, shares @ experience.subject_words)
    )
    there, telling = weights > 0, experience.telling[words]
    likeness = (weights * share).sum(axis=1) / np.maximum(np.linalg.norm(share, axis=1), 1e-9)
    covered = (there * share).sum(axis=1)
    yield "preferred label", vocabulary.preferred[label]
    yield "label words", length
    yield "one word", length == 1
    yield "label rarity", rarity.sum(axis=1) / np.maximum(length, 1)
    yield "covered", covered
    yield "all covered", covered > 0.999
    yield "last word there", there[:, -1]
    yield "rarity there", (there * rarity).sum(axis=1)
    yield "rarity missing", (~there * rarity).sum(axis=1)
    yield "covered by title", ((there & (first <= pairs.title_words[:, None])) * share).sum(axis=1)
    yield "early words", (_earliness(first) * share).sum(axis=1)
    yield "likeness to label", likeness
    yield "standing by label", pairs.standing(likeness * covered)
    yield "weakest word", np.where(real, weights, 1).min(axis=1) * (length > 0)
    counts = np.log1p(1000 * _by_word(key.words.count, pairs.texts, words, vocabulary.no_word) / pairs.words[:, None])
    yield "scarcest word", np.where(real, counts, 10).min(axis=1) * (length > 0)
    yield "commonest word", counts.max(axis=1)
    yield "latest word", np.where(real, _earliness(first), 1).min(axis=1) * (length > 0)
    yield "strongest word", weights.max(axis=1)
    yield "most telling word", (there * telling).max(axis=1)
    yield "telling words", (weights * telling).sum(axis=1)
    yield "needed words missing", ((real & ~there) * -np.log1p(-experience.needed[words])).sum(axis=1)
    yield "words voted", np.sqrt((voted * share).sum(axis=1))
    yield "least voted word", np.sqrt(np.where(real, voted, 1).min(axis=1)) * (length > 0)
    yield "missing words voted", np.sqrt(np.where(real & ~there, voted, 1).min(axis=1))
    yield "rivals", np.log(np.where(there, vocabulary.uses[words], 1000).min(axis=1))


def _by_word(values: Table, texts: Array, words: Array, no_word: int) -> Array:
    found, real = np.zeros(words.shape, np.float32), words != no_word
    found[real] = cells(values, texts[np.nonzero(real)[0]], words[real])
    return found


def _of_examples(pairs: _Pairs, neighbours: Table, voted: Table, modelled: Table, experience: Experience) -> Features:
    cases, vote, model = experience.cases, pairs(voted), pairs(modelled)
    examples = experience.examples[pairs.concepts]
    closest = with_values(neighbours, neighbours.data**4)
    yield "vote", np.sqrt(vote)
    yield "standing by vote", pairs.standing(vote)
    yield "nearest for", pairs(closest @ cases.yes) ** 0.25
    yield "nearest against", pairs(closest @ cases.no) ** 0.25
    yield "mean likeness", pairs(neighbours @ cases.yes) / (examples + 1)
    yield "nearest of all", np.bincount(rows_of(closest), closest.data, closest.shape[0])[pairs.texts] ** 0.25
    yield "own model", model
    yield "root of own model", np.sign(model) * np.sqrt(np.abs(model))
    yield "standing by model", pairs.standing(model)
    yield "has a model", experience.has_model[pairs.concepts]
    yield "examples", np.log1p(examples)
    yield "has examples", examples > 0


def _of_relatives(pairs: _Pairs, key: KeyPhrases, leaders: Table, company: Table, linker: Linker) -> Features:
    vocabulary = linker.vocabulary
    strong = greatest(key.strength, 100)
    strong = with_values(strong, 1 / np.log2(2 + ranks(rows_of(strong), strong.data)))
    yield "company", np.sqrt(pairs(company))
    yield "standing as leader", pairs.standing(pairs(leaders))
    relations = {"parents": vocabulary.children, "children": vocabulary.parents, "related": vocabulary.related}
    for name, relation in relations.items():
        yield f"{name} in text", np.log1p(pairs(present(key.strength) @ relation))
        yield f"strong {name}", np.sqrt(pairs(strong @ relation))
    for name, relation in (("children", vocabulary.children), ("related", vocabulary.related)):
        yield f"number of {name}", np.log1p(np.diff(relation.indptr)[pairs.concepts])
