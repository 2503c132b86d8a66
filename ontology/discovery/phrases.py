"""The phrases that manuals use as terms.

No grammar is built in. A term shows itself by its company: it follows "the" or a preposition, it stands whole between
words that say nothing, and its own words are seldom found apart.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.text.words import base_form
from ontology.discovery import english
from ontology.discovery.tokens import Grams, Mask, Numbers, Tokens

Shares = NDArray[np.floating]

LONGEST = 5  # words
FEWEST_MENTIONS = 3
FEWEST_SECTIONS = 2
WHOLE_SHARE = 0.3  # of its mentions; one that is more often part of something longer is a fragment, as "grade line" is
HEAD_SHARE = 0.25  # of a word's mentions that end a phrase; an adjective has fewer
BOUND_SHARE = 0.4  # "of concentration" nearly always follows "time", but "of water" follows anything
VAGUE_WEIGHT = 0.55
NAME_WEIGHT = 0.45  # what always has capitals is an agency, a place or a program's menu more often than a term
HEADING_WEIGHT = 1.35
WORD_WEIGHT = 0.7  # a single word often has several senses
_PUNCTUATION = frozenset('.,;:()?!“”"\n•')


@dataclass(frozen=True)
class _Roles:
    """For each token."""

    content: Mask
    edge: Mask  # a term may stand next to it
    head: Mask  # a term may end with it
    verb: Mask
    article: Mask
    preposition: Mask
    of: Mask
    vague: Mask
    vague_start: Mask
    screen: Mask
    lower_case: Mask
    line_break: Mask


def ranked_phrases(tokens: Tokens) -> Iterator[str]:
    """The likeliest terms first."""
    roles, scored = _roles(tokens), list[tuple[float, int, int]]()
    for grams in tokens.grams(roles.content & ~roles.verb, roles.content | roles.of, LONGEST, FEWEST_MENTIONS):
        scores = _scores(grams, tokens, roles)
        scored += [(-float(scores[it]), int(grams.firsts[it]), grams.length) for it in np.flatnonzero(scores)]
    for _, start, length in sorted(scored):
        yield tokens.text_at(start, length)


def _roles(tokens: Tokens) -> _Roles:
    def among(words: frozenset[str]) -> Mask:
        return tokens.where(lambda it: it.lower() in words)

    def among_nouns(words: frozenset[str]) -> Mask:
        return tokens.where(lambda it: base_form(it) in words)

    joined = tokens.hyphenated | np.roll(tokens.hyphenated, 1)  # the "on" of "on-site" is no preposition
    function, article = among(english.FUNCTION_WORDS) & ~joined, among(english.ARTICLES)
    word = tokens.where(lambda it: len(it) > 1 and it[0].isalpha() and not any(map(str.isdigit, it)))
    content = word & ~function & ~among_nouns(english.APPARATUS)
    # A verb follows "shall" or comes before "the" more often than it follows "the".
    as_verb = _by_form(tokens, np.roll(among(english.MODALS), 1)) + _by_form(tokens, np.roll(article, -1)) / 2
    verb = (as_verb > np.maximum(_by_form(tokens, np.roll(article, 1)), 0.15 * tokens.form_counts))[tokens.forms]
    adverb = tokens.where(lambda it: it.endswith("ly") and not it.endswith(("ply", "mbly", "maly", "ully")))
    participle = tokens.where(lambda it: len(it) > 4 and it.endswith("ed") and not it.endswith(("eed", "shed", "bed")))
    # After a singular noun a verb would have an ending, so the "use" of "land use" is a noun.
    bare = content & ~participle & tokens.where(lambda it: base_form(it) == it.lower() and not it.endswith("ing"))
    verb &= ~(bare & np.roll(bare & ~verb & ~adverb, 1) & ~np.roll(article, -1))
    edge = function | among(_PUNCTUATION) | ((verb | adverb | participle) & ~joined)
    ends_phrase = _by_form(tokens, np.roll(edge, -1)) >= HEAD_SHARE * tokens.form_counts
    return _Roles(
        content=content,
        edge=edge,
        head=content & ~verb & ~adverb & ~participle & ends_phrase[tokens.forms] & ~among_nouns(english.UNITS),
        verb=verb & ~joined & ~participle,
        article=article,
        preposition=among(english.PREPOSITIONS - {"to"}),
        of=among(frozenset({"of"})),
        vague=among_nouns(english.VAGUE_NOUNS),
        vague_start=among(english.VAGUE_MODIFIERS),
        screen=among_nouns(english.SCREEN_WORDS),
        lower_case=tokens.where(str.islower),
        line_break=tokens.where("\n".__eq__),
    )


def _by_form(tokens: Tokens, chosen: Mask) -> Numbers:
    return np.bincount(tokens.forms[chosen], minlength=len(tokens.form_counts))


def _scores(grams: Grams, tokens: Tokens, roles: _Roles) -> Shares:
    """Nought for what is no term."""
    before, last, after = grams.starts - 1, grams.starts + grams.length - 1, grams.starts + grams.length
    # After a participle it may be the end of a longer term: "reinforced concrete pipe".
    opens = roles.edge[before] & ~(roles.content[before] & ~roles.verb[before])
    whole = opens & roles.edge[after] & roles.head[last] & ~tokens.hyphenated[last]
    sections = tokens.sections(grams.starts)
    spread, whole_share = grams.spread(sections, whole), grams.tally(whole) / grams.counts
    as_noun = grams.tally(whole & (roles.article[before] | roles.preposition[before]))
    headings = grams.tally(roles.line_break[before] & roles.line_break[after] & tokens.in_title(grams.starts))
    is_name = grams.tally(roles.lower_case[last]) < 0.2 * grams.counts
    places = grams.firsts[:, None] + np.arange(grams.length)
    is_vague = roles.vague[places[:, -1]] | roles.vague_start[grams.firsts] | roles.screen[places].any(axis=1)
    # A term comes again and again in a section that is about it, where a turn of speech comes once in many.
    mentioning = grams.spread(sections, np.ones(len(sections), bool))
    repetition = 1 - mentioning / grams.counts
    scores: Shares = (
        np.log1p(spread)
        * (1 + np.log1p(grams.spread(tokens.manuals[sections], whole)) / 2)
        * whole_share**0.3
        * (repetition + 0.05) ** 0.5
        * np.where(headings, HEADING_WEIGHT, 1)
        * np.where(is_name, NAME_WEIGHT, 1)
        * np.where(is_vague, VAGUE_WEIGHT, 1)
    )
    is_term = (spread >= FEWEST_SECTIONS) & (whole_share >= WHOLE_SHARE) & (as_noun > 0)
    if grams.length == 1:
        return np.where(is_term & (headings > 0) & ~is_vague & ~is_name, scores * _rarity(mentioning, tokens), 0)
    return np.where(is_term, scores * _cohesion(grams, places, tokens, roles), 0)


def _rarity(spread: Numbers, tokens: Tokens) -> Shares:
    """A word that is in most sections tells none apart."""
    rarity: Shares = WORD_WEIGHT * (1 - np.log1p(spread) / np.log1p(len(tokens.sources)))
    return rarity


def _cohesion(grams: Grams, places: Numbers, tokens: Tokens, roles: _Roles) -> Shares:
    """How much of its words' use is in this phrase."""
    is_of = roles.of[places] & ~tokens.hyphenated[places]
    counts = np.where(is_of, np.nan, tokens.form_counts[tokens.forms[places]])
    cohesion = (grams.counts / np.exp(np.nanmean(np.log(counts), axis=1))) ** 0.2
    after_of = _by_form(tokens, np.roll(roles.of, 1))[tokens.forms[places + 1]]
    is_loose = is_of & ((grams.counts[:, None] < BOUND_SHARE * after_of) | roles.vague[places - 1])
    return np.where(is_loose.any(axis=1), 0, cohesion * (1 + 0.1 * (grams.length > 2)))
