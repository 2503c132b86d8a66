"""Generated manuals, an ontology for them, and what people might search them for.

Words follow Zipf's law over 50,000 made-up ones, with the ontology's labels strewn among them.
"""

import csv
import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle, product
from pathlib import Path

import numpy as np

from manuals.reading.blocks import Block, Cover, Document

SECTIONS_IN_A_MANUAL = 1000
LABELS_IN_A_SECTION = 6
WORDS_IN_A_SECTION = (50, 450)
WORDS_IN_A_SENTENCE = 18
FACETS = ("Discipline", "Element", "Material", "Phase")
LEVELS = (12, 72, 416)  # concepts in a facet, from the top down
_SYLLABLES = [start + vowel + end for start, vowel, end in product("bcdfglmnprtv", "aeiou", ("", "n", "r"))]
WORDS = list(
    dict.fromkeys("".join(random.Random(n).choices(_SYLLABLES, k=1 + len(str(n)) // 2)) for n in range(52_000))
)


@dataclass(frozen=True)
class Term:
    facet: str
    label: str
    broader: str
    synonym: str
    level: int


def distinct(make: Callable[[random.Random], str], count: int, seed: str) -> list[str]:
    chance = random.Random(seed)
    made: dict[str, None] = {}
    while len(made) < count:
        made[make(chance)] = None
    # The later ones are the less likely ones, and must not all come at the end.
    return chance.sample(list(made), count)


def query(chance: random.Random) -> str:
    """One or two words, from common to rare."""
    return " ".join(WORDS[int(10 ** chance.uniform(1.5, 3.7))] for _ in range(chance.randint(1, 2)))


def question(chance: random.Random) -> str:
    """Three to six words. Shorter queries are searched by meaning only when their words find nothing."""
    return " ".join(query(chance) for _ in range(3))


def unfinished(chance: random.Random) -> str:
    typed = query(chance)
    return typed[: chance.randint(2, len(typed))]


def misspelt(chance: random.Random) -> str:
    word = chance.choice(WORDS[1000:5000])
    at = chance.randrange(1, len(word))
    return f"{word[:at]}x{word[at + 1 :]}"


def _terms() -> list[Term]:
    """Labels have two words, and every third concept has a synonym."""
    names = distinct(lambda chance: " ".join(chance.sample(WORDS[200:5000], 2)), 2 * len(FACETS) * sum(LEVELS), "terms")
    terms = []
    for facet in FACETS:
        above = [""]
        for level, count in enumerate(LEVELS, start=1):
            labels = [names.pop() for _ in range(count)]
            for index, label in enumerate(labels):
                terms.append(Term(facet, label, above[index % len(above)], "" if index % 3 else names.pop(), level))
            above = labels
    return terms


TERMS = _terms()


def further_terms(total: int) -> list[Term]:
    """Narrower ones, to make so many in all. One in five is a single word, and the rest are rare pairs."""
    taken = {label for term in TERMS for label in (term.label, term.synonym)}
    names = distinct(lambda it: " ".join(it.sample(WORDS[3000:], 1 if it.random() < 0.2 else 2)), total, "further")
    names = [name for name in names if name not in taken][: total - len(TERMS)]
    return [Term(it.facet, name, it.label, "", it.level + 1) for name, it in zip(names, cycle(TERMS))]


def write_ontology(path: Path, terms: list[Term] = TERMS) -> Path:
    with path.open("w", newline="") as file:
        rows = [(term.facet, term.label, term.broader, term.synonym) for term in terms]
        csv.writer(file).writerows([("facet", "term", "broader", "synonyms"), *rows])
    return path


class _Zipf:
    """Draws texts, the first the most often."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = np.array(texts, dtype=object)
        self.shares = np.cumsum(1 / np.arange(1, len(texts) + 1))

    def draw(self, chance: np.random.Generator, count: int) -> np.ndarray:
        return np.asarray(self.texts[np.searchsorted(self.shares, chance.random(count) * self.shares[-1])])


_WORDS = _Zipf(WORDS)
_LABELS = _Zipf(random.Random(0).sample([term.label for term in TERMS], len(TERMS)))


def manual(number: int, sections: int) -> Document:
    chance = np.random.default_rng(number)
    blocks = []
    for index in range(sections):
        parts = [index // 100 + 1, index % 100 // 10, index % 10]
        level = 3 if parts[2] else 2 if parts[1] else 1
        title = " ".join(_WORDS.draw(chance, 3)).title()
        blocks.append(Block("heading", title, level=level, number=".".join(map(str, parts[:level]))))
        words = _WORDS.draw(chance, int(chance.integers(*WORDS_IN_A_SECTION)))
        words[chance.integers(len(words), size=LABELS_IN_A_SECTION)] = _LABELS.draw(chance, LABELS_IN_A_SECTION)
        words[WORDS_IN_A_SENTENCE - 1 : -1 : WORDS_IN_A_SENTENCE] += "."
        words[WORDS_IN_A_SENTENCE::WORDS_IN_A_SENTENCE] = [
            word.capitalize() for word in words[WORDS_IN_A_SENTENCE::WORDS_IN_A_SENTENCE]
        ]
        text = " ".join(words.tolist()) + "."
        blocks.append(Block("paragraph", text, f"<p>{text}</p>"))
    return Document(blocks, Cover(year=2000 + number % 25))


def markdown(number: int, sections: int = SECTIONS_IN_A_MANUAL) -> str:
    blocks = manual(number, sections).blocks
    return "\n\n".join(f"{'#' * it.level} {it.number} {it.text}" if it.kind == "heading" else it.text for it in blocks)
