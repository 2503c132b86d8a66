"""What a person types -> its terms. Nothing that can be typed is an error."""

import re
from dataclasses import dataclass

from core.text.words import fold, stem, stems, words
from search.query.tree import USUAL_FIELDS, AllOf, Node, Phrase, Prefix, best_of

LONGEST_QUERY = 1000  # characters
MOST_TERMS = 60  # of a pasted paragraph, later words would add little but clauses
SHORTEST_PREFIX = 2
LONGEST_ENDING = 6  # that stemming takes off

# Dropped when they stand alone among other words. Phrases keep them: "right of way".
STOP_WORDS = frozenset(
    stems(
        "a about also an and any anyone are as at be been being between but by can could did do does for from had has "
        "have how i if in into is it its me my of on or our so some such than that the their them then there these "
        "they this those to under us was we were what when where whether which while who why with would you your"
    )
)
_ACRONYMS = ("IT", "US")  # even in a sentence that is all in capitals
_MINUS = "-–−"  # word processors turn a hyphen into a dash
# A quotation mark straight after a digit is inches: 3/4"
_TERM = re.compile(
    rf"""(?P<minus>(?<!\S)[{_MINUS}](?![\d.]))?(?P<bracket>\(+)?"""
    rf"""(?:(?<![^\s({_MINUS}])["“](?P<quoted>[^"“”]+)["”]|(?P<bare>\S+))"""
)


@dataclass(slots=True)
class Term:
    text: str
    stems: tuple[str, ...]
    excluded: bool = False
    alternative: bool = False  # it follows OR
    quoted: bool = False
    is_acronym: bool = False  # whatever word it spells

    @property
    def is_prefix(self) -> bool:
        return not self.quoted and self.text.rstrip("),").endswith("*") and len(self.stems[-1]) >= SHORTEST_PREFIX

    @property
    def is_plain(self) -> bool:
        """Otherwise it is taken just as it was typed."""
        return not (self.quoted or self.excluded or self.is_prefix)

    @property
    def is_stop_word(self) -> bool:
        return self.is_plain and len(self.stems) == 1 and self.stems[0] in STOP_WORDS and not self.is_acronym

    @property
    def is_identifier(self) -> bool:
        """Such as 6-2.1, I-5 or 2H:1V."""
        return any(map(str.isdigit, self.text)) and not self.text.strip(".,?").isdigit()

    @property
    def node(self) -> Node:
        return starting_with(self.text) if self.is_prefix else Phrase(self.stems)


def terms_of(text: str) -> list[Term]:
    """Quotation marks make a phrase, OR a choice, NOT or a minus excludes, and a closing star is any ending."""
    terms: list[Term] = []
    alternative = negated = in_excluded_group = False
    is_shouted = text.isupper() and len(text.split()) > 2
    for found in _TERM.finditer(text):
        bare, rest = found["bare"] or "", text[found.end() :]
        negated = negated or bool(found["minus"])
        if negated and found["bracket"] and ")" in bare + rest:
            in_excluded_group = True
        if (bare == "NOT" or (bare == "OR" and terms)) and rest.strip():
            alternative, negated = bare == "OR", bare == "NOT"
        elif its_stems := stems(typed := found["quoted"] or bare):
            term = Term(typed, its_stems, negated or in_excluded_group, alternative, not bare)
            term.is_acronym = _is_acronym(typed.strip(".,;:?!)"), is_shouted)
            if not (in_excluded_group and bare == "AND"):
                terms.append(term)
            alternative = negated = False
        elif found["minus"]:  # a dash between words
            negated = False
        if bare.count(")") > bare.count("("):
            in_excluded_group = False
    return terms[:MOST_TERMS]


def _is_acronym(word: str, is_shouted: bool) -> bool:
    return word in _ACRONYMS or (len(word) > 1 and word.isupper() and word != "AND" and not is_shouted)


def starting_with(typed: str, fields: tuple[str, ...] = USUAL_FIELDS) -> Node:
    """Words that start so. The index has stems, and "infiltrati" has already passed the end of its stem."""
    *before, last = words(typed) or [""]
    start = fold(last)
    shorter = {start[:length] for length in range(max(4, len(start) - LONGEST_ENDING), len(start))}
    cut = [it for it in sorted(shorter) if any(stem(start + rest) == it for rest in _RESTS_OF_ENDINGS)]
    ending = best_of(Prefix(start, fields), *(Phrase((it,), fields) for it in [stem(last), *cut]))
    return AllOf((Phrase(tuple(map(stem, before)), fields), ending)) if before else ending


_ENDINGS = ("ations", "ating", "ated", "ement", "ities", "ally", "ance", "ence", "able", "ized", "ive", "ous", "y", "e")
_RESTS_OF_ENDINGS = sorted({ending[at:] for ending in _ENDINGS for at in range(len(ending))})
