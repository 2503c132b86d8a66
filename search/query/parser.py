"""What a person types -> a query tree. Nothing that can be typed is an error."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from core.text.words import stems
from search.query.tree import EVERYTHING, NOTHING, AllOf, AnyOf, Node, Phrase

LONGEST_QUERY = 1000  # characters

# Dropped when they stand alone among other words. Phrases keep them: "right of way".
_STOP_WORDS = frozenset(
    stems("a an and are as at be by do does for from how i in is it of on or that the to what when where which with")
)
# A quotation mark straight after a digit is inches: 3/4"
_TERM = re.compile(r"""(?P<minus>(?<!\S)-(?!\d))?(?:(?<!\S)|(?<=-))["“](?P<quoted>[^"“”]+)["”]|(?P<bare>\S+)""")


@dataclass(frozen=True, slots=True)
class Synonyms:
    """Other ways to say a stretch of the query."""

    start: int
    end: int
    others: tuple[Node, ...]


@dataclass(slots=True)
class _Term:
    node: Node
    start: int
    end: int
    excluded: bool = False
    alternative: bool = False  # it follows OR
    quoted: bool = False


def parse(text: str, find_synonyms: Callable[[str], Iterable[Synonyms]] = lambda text: ()) -> Node:
    """Words must all be there. Quotation marks make a phrase, OR a choice, and NOT or a minus excludes."""
    if not text.strip():
        return EVERYTHING
    terms = _terms(text)
    for synonyms in find_synonyms(text):
        terms = _with_synonyms(terms, synonyms, text)
    telling = [term for term in terms if not _is_stop_word(term)]
    terms = telling if any(not term.excluded for term in telling) else terms
    if not terms:
        return NOTHING
    choices: list[list[Node]] = []
    for term in terms:
        if term.alternative and choices and not term.excluded:
            choices[-1].append(term.node)
        elif not term.excluded:
            choices.append([term.node])
    parts = tuple(choice[0] if len(choice) == 1 else AnyOf(tuple(choice)) for choice in choices)
    return AllOf(parts, tuple(term.node for term in terms if term.excluded))


def _terms(text: str) -> list[_Term]:
    terms: list[_Term] = []
    alternative = negated = False
    for found in _TERM.finditer(text):
        bare = found["bare"] or ""
        if bare in ("OR", "NOT") and terms and text[found.end() :].strip():
            alternative, negated = bare == "OR", bare == "NOT"
        elif words := stems(found["quoted"] or bare):
            # Before a digit, it is the sign of a number.
            excluded = negated or bool(found["minus"]) or (bare.startswith("-") and bare[1:2].isalpha())
            terms.append(_Term(Phrase(words), *found.span(), excluded, alternative, quoted=not bare))
            alternative = negated = False
    return terms


def _with_synonyms(terms: list[_Term], synonyms: Synonyms, text: str) -> list[_Term]:
    """Quoted and excluded words are taken as typed, and so is a label that is only part of one: "non-culvert"."""
    at = [index for index, term in enumerate(terms) if term.start < synonyms.end and synonyms.start < term.end]
    covered = [terms[index] for index in at]
    if not covered or any(term.quoted or term.excluded for term in covered):
        return terms
    if stems(text[covered[0].start : synonyms.start]) or stems(text[synonyms.end : covered[-1].end]):
        return terms
    typed = AllOf(tuple(term.node for term in covered if not _is_stop_word(term)) or (covered[0].node,))
    choice = _Term(
        AnyOf((typed, *(other for other in synonyms.others if (other,) != typed.parts))),
        covered[0].start,
        covered[-1].end,
        False,
        covered[0].alternative,
    )
    return [*terms[: at[0]], choice, *terms[at[-1] + 1 :]]


def _is_stop_word(term: _Term) -> bool:
    single = isinstance(term.node, Phrase) and len(term.node.stems) == 1 and term.node.stems[0] in _STOP_WORDS
    return single and not (term.quoted or term.excluded or term.alternative)
