"""The words and phrases by which sections are compared, and how often each section has them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from core.errors import Refusal
from core.text.words import base_form
from ontology.discovery.english import APPARATUS, FUNCTION_WORDS
from ontology.discovery.findings import ClusterSettings
from ontology.discovery.tokens import Grams, Mask, Numbers, Tokens

FEWEST_SECTIONS = 2  # a term that is in one section makes it like no other
FEWEST_FEATURES = 5
_UNTELLING = APPARATUS | {"section", "table", "use"}


@dataclass(frozen=True)
class Features:
    """Words are made singular but not stemmed, so each name is readable, and is what a rule's phrase would match."""

    sections: Numbers  # the id for each row; one that has no feature has no row
    names: list[str]
    counts: Any  # sparse, sections by features
    in_titles: Any  # those of the counts that are in the title


def features_of(tokens: Tokens, settings: ClusterSettings) -> Features:
    total = len(tokens.sources)
    fewest = max(FEWEST_SECTIONS, total * settings.least_percent / 100)
    usable = _usable(tokens, settings.stop_words)
    all_grams = list(tokens.grams(usable, usable, settings.longest_phrase, int(fewest)))
    counts = sparse.hstack([_matrix(it, tokens, np.ones(len(it.ids), bool)) for it in all_grams], format="csc")
    spread = np.diff(counts.indptr)
    within = np.flatnonzero((spread >= fewest) & (spread <= total * settings.most_percent / 100))
    if len(within) < FEWEST_FEATURES:
        raise Refusal(
            f"Only {len(within)} terms are in between {settings.least_percent:g}% and {settings.most_percent:g}% of "
            f"the {total:,} sections. Move those two limits further apart, or choose more manuals."
        )
    kept = within[np.argsort(-spread[within], kind="stable")[: settings.features]]
    counts = counts[:, kept].tocsr()
    in_titles = sparse.hstack([_matrix(it, tokens, tokens.in_title(it.starts)) for it in all_grams], format="csc")
    rows = np.flatnonzero(np.diff(counts.indptr))
    ids = np.array([source.id for source in tokens.sources])
    return Features(ids[rows], _names(all_grams, kept, tokens), counts[rows], in_titles[:, kept].tocsr()[rows])


def _usable(tokens: Tokens, stop_words: tuple[str, ...]) -> Mask:
    def is_telling(word: str) -> bool:
        is_word = word.isalpha() and (len(word) > 2 or (len(word) == 2 and word.isupper()))
        return is_word and word.lower() not in FUNCTION_WORDS and base_form(word) not in _UNTELLING

    usable = tokens.where(is_telling)
    for phrase in stop_words:
        for starts, length in tokens.find(phrase):
            usable[starts[:, None] + np.arange(length)] = False
    return usable


def _matrix(grams: Grams, tokens: Tokens, chosen: Mask) -> Any:
    cells = tokens.sections(grams.starts[chosen]), grams.ids[chosen]
    return sparse.csc_matrix((np.ones(len(cells[0]), np.float32), cells), (len(tokens.sources), len(grams.counts)))


def _names(all_grams: list[Grams], kept: Numbers, tokens: Tokens) -> list[str]:
    phrases = [(first, grams.length) for grams in all_grams for first in grams.firsts]
    return [tokens.usual_spelling(*tokens.find(tokens.text_at(*phrases[it]))[0]) for it in kept]
