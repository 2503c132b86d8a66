"""A query's terms -> what to search for: their synonyms and other spellings, and the numbers that they cite."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from core.text.words import key_of, stem, stems, words
from manuals.citations import citations_in, normal
from ontology.terms import Kind
from search.query import keywords, spellings
from search.query.parser import STOP_WORDS, Term, terms_of
from search.query.thesaurus import Sense, Thesaurus, is_acronym
from search.query.tree import EVERYTHING, NOTHING, AllOf, AnyOf, Fixed, Keyword, Node, OneOf, Phrase, Weighted, best_of

LONGEST_LABEL = 8  # terms
MOST_SYNONYMS = 60  # in one query, which keeps it well within Solr's limit on clauses
SYNONYM_WEIGHT = 0.7  # what was typed comes first
PAIR_WEIGHT = 0.1  # of two words found side by side, as they were typed
VALUE_WEIGHT = 1.0  # of a number beside its unit, or a letter beside its noun, which say little apart
CAPTION_WEIGHT = 1.0
CLOSED_WEIGHT = 0.75  # of "stormwater" for each of "storm" and "water", which puts it above the two words apart
NUMBER_SCORE = 1000.0  # far above any score of words
SHORT_QUERY = 6  # terms; a longer one has words enough without their other spellings
SHORTEST_HALF = 3  # letters, of a word that may be two
_LETTERED = frozenset(stems("alternative case category class grade group level method option part phase type zone"))
_EQUATION = re.compile(r"(?i:equation) \d+[-.][\d.-]+")
_NOT_HALVES = STOP_WORDS | set(stems("ing tion ion ions ment ments ness ity ies ers ted ter ent ant ive ous ble ally"))


@dataclass(frozen=True, slots=True)
class Wanted:
    """One thing that a result should have."""

    node: Node
    exact: bool = False  # a result must have it, however loosely the rest is taken
    names_manual: bool = False


@dataclass
class Interpretation:
    wanted: list[Wanted] = field(default_factory=list)
    excluded: list[Node] = field(default_factory=list)
    bonuses: list[Node] = field(default_factory=list)
    prose: str = ""  # without its operators
    synonyms: list[tuple[str, list[str]]] = field(default_factory=list)  # what was typed, and what else is searched
    ambiguous: list[tuple[str, list[Sense]]] = field(default_factory=list)
    citations: list[tuple[str, str]] = field(default_factory=list)  # kinds and numbers
    is_blank: bool = False

    def tree(self, least: int | None = None) -> Node:
        """All that is wanted, or the exact parts and at least so many of the others."""
        if not self.wanted and not self.excluded:
            return EVERYTHING if self.is_blank else NOTHING
        parts = [it.node for it in self.wanted if it.exact or least is None]
        if least is not None and (others := tuple(it.node for it in self.wanted if not it.exact)):
            parts.append(AnyOf(others, min(least, len(others))))
        return AllOf(tuple(parts), tuple(self.excluded), tuple(self.bonuses))


def interpret(
    text: str,
    thesaurus: Thesaurus | None = None,
    senses: Collection[str] = (),
    manuals: Mapping[str, tuple[int, ...]] = {},
) -> Interpretation:
    """`senses` name the chosen meanings of ambiguous acronyms. `manuals` has collections by short names' keys."""
    return _Interpreter(text, thesaurus, senses, manuals).run()


class _Interpreter:
    def __init__(
        self, text: str, thesaurus: Thesaurus | None, senses: Collection[str], manuals: Mapping[str, tuple[int, ...]]
    ) -> None:
        self.thesaurus, self.senses, self.manuals = thesaurus, senses, manuals
        everything = terms_of(text)
        self.terms = [term for term in everything if not term.excluded]
        self.result = Interpretation(prose=" ".join(term.text for term in self.terms), is_blank=not text.strip())
        self.only_stop_words = all(term.is_stop_word for term in self.terms)
        self.shouted = text.isupper() and any(term.is_stop_word and term.text != "AND" for term in self.terms)
        self.labels: dict[str, Wanted] = {}
        self.room = MOST_SYNONYMS
        self.unwanted = [term for term in everything if term.excluded]

    def run(self) -> Interpretation:
        wanted, at = self.result.wanted, 0
        while at < len(self.terms):
            term = self.terms[at]
            length, found = self._several(at) or (1, self._single(at))
            if found and term.alternative and wanted:
                wanted[-1] = Wanted(AnyOf((wanted[-1].node, found.node)), exact=True)
            elif found:
                wanted.append(found)
            at += length
        self.result.wanted = list(dict.fromkeys(wanted))
        self.result.excluded = list(map(self._excluded, self.unwanted))
        self._add_bonuses()
        return self.result

    def _excluded(self, term: Term) -> Node:
        """What a search for it would find."""
        if term.quoted or term.is_prefix:
            return term.node
        label = self._label([term], term.text)
        return label.node if label else self._spelt(term)

    def _several(self, at: int) -> tuple[int, Wanted] | None:
        """The longest run of terms from here that is a citation, a manual's name or a label with synonyms."""
        run: list[Term] = []
        for term in self.terms[at : at + LONGEST_LABEL]:
            if not term.is_plain or (run and term.alternative):
                break
            run.append(term)
        for length in range(len(run), 0, -1):
            terms = run[:length]
            typed = " ".join(term.text for term in terms)
            if found := self._citation(terms) or self._manual(terms, typed) or self._label(terms, typed):
                return length, found
        return None

    def _citation(self, terms: list[Term]) -> Wanted | None:
        if len(terms) > 3:  # "Table 5.1 (SI)"
            return None
        reference = _bare(" ".join([spellings.in_full(terms[0].text), *(term.text for term in terms[1:])]))
        written = best_of(Phrase(stems(reference)), Phrase(tuple(it for term in terms for it in term.stems)))
        if _EQUATION.fullmatch(reference):  # the index has no numbers of equations
            return Wanted(best_of(written, AllOf((Phrase(stems("equation")), terms[1].node))), exact=True)
        start, end, citation = next(citations_in(reference), (0, 0, None))
        if not citation or (start, end) != (0, len(reference)):
            return None
        self.result.citations.append((citation.kind, citation.number))
        itself = Fixed(Keyword(keywords.of_number(citation.kind, citation.number)), NUMBER_SCORE)
        return Wanted(AnyOf((itself, written)), exact=True)

    def _manual(self, terms: list[Term], typed: str) -> Wanted | None:
        """A short name stands for the manual's sections too: "HEC-22 gutter"."""
        if not (collections := self.manuals.get(key_of(typed)) or self.manuals.get(key_of(spellings.apart(typed)))):
            return None
        return Wanted(AnyOf((Phrase(stems(typed)), OneOf("collection", collections))), exact=True, names_manual=True)

    def _label(self, terms: list[Term], typed: str) -> Wanted | None:
        if not self.thesaurus or terms[0].is_stop_word or terms[-1].is_stop_word:
            return None
        if not (senses := self.thesaurus.senses(typed, self.result.prose, self.shouted)):
            return None
        label, typed = senses[0].label, _bare(typed).strip(".,;:?!")
        if typed not in self.labels:
            self.labels[typed] = self._with_synonyms(terms, typed, label, senses)
        return self.labels[typed]

    def _with_synonyms(self, terms: list[Term], typed: str, label: str, senses: list[Sense]) -> Wanted:
        own, first = [self._spelt(term) for term in terms if not term.is_stop_word], senses[0]
        as_typed = (
            first.node_for(label) if first.needs_capitals(label) else own[0] if len(own) == 1 else AllOf(tuple(own))
        )
        if len(senses) > 1 and is_acronym(label):
            self.result.ambiguous.append((typed, senses))
            senses = [sense for sense in senses if sense.name in self.senses]
        others = list({other: sense for sense in senses for other in sense.others}.items())[: self.room]
        self.room -= len(others)
        shown = [other for other, sense in others if sense.settings_of(other).kind != Kind.HIDDEN]
        if new := [other for other in shown if key_of(other) != key_of(typed)]:
            self.result.synonyms.append((typed, new))
        synonyms = (Weighted(sense.node_for(other), SYNONYM_WEIGHT) for other, sense in others)
        weight = max(1, CLOSED_WEIGHT * len(own) / len(stems(label)))  # "headwall" stands for both "head" and "wall"
        return Wanted(
            best_of(as_typed, Weighted(Phrase(stems(label)), weight) if len(terms) > 1 else as_typed, *synonyms)
        )

    def _single(self, at: int) -> Wanted | None:
        term = self.terms[at]
        follows_or = term.alternative or any(other.alternative for other in self.terms[at + 1 : at + 2])
        if term.is_stop_word and not (self.only_stop_words or follows_or):
            return None
        if not term.is_plain:
            return Wanted(term.node, exact=True)
        neighbours = [pair for pair in pairwise(self.terms[max(0, at - 1) : at + 2]) if not pair[1].alternative]
        closed = [Weighted(it, CLOSED_WEIGHT) for pair in neighbours if (it := self._closed_up(*pair))]
        return Wanted(best_of(self._spelt(term), *closed), exact=term.is_identifier and len(self.terms) <= SHORT_QUERY)

    def _spelt(self, term: Term) -> Node:
        """With "storm water" for "stormwater", and "stormwater" for "storm-water"."""
        if term.is_identifier:
            return best_of(*spellings.of_identifier(term.text))
        parts = words(term.text)
        if len(self.terms) > SHORT_QUERY or not "".join(parts).isalpha() or len(parts) > 2:
            return term.node
        if len(parts) == 2:
            return best_of(term.node, Phrase((stem("".join(parts)),)))
        return best_of(term.node, *_in_halves(parts[0]))

    def _closed_up(self, first: Term, second: Term) -> Phrase | None:
        both = first.text + second.text
        usable = all(term.is_plain and not term.is_stop_word for term in (first, second)) and both.isalpha()
        return Phrase((stem(both),)) if usable and len(self.terms) <= SHORT_QUERY else None

    def _add_bonuses(self) -> None:
        bonuses = self.result.bonuses
        telling = [term for term in self.terms if term.is_plain and not term.is_stop_word]
        for first, second in pairwise(self.terms):
            if first in telling and second in telling and not second.alternative:
                bonuses.append(Weighted(Phrase(first.stems + second.stems), PAIR_WEIGHT))
            if values := spellings.of_quantity(f"{first.text} {second.text}"):
                bonuses.append(Weighted(best_of(*values), VALUE_WEIGHT))
            elif first.stems[-1] in _LETTERED and len(second.text) == 1 and second.text.isupper():
                bonuses.append(Weighted(Phrase(first.stems + second.stems), VALUE_WEIGHT))
        if 1 < len(telling) <= 2 * SHORT_QUERY:
            in_captions = AllOf(tuple(Phrase(term.stems, ("captions",)) for term in telling))
            bonuses.append(Weighted(in_captions, CAPTION_WEIGHT))
        # A number by itself, or with its section's title, is a section's. Among other words it may be any value.
        for term in [term for term in telling if any(map(str.isdigit, term.text))][:2]:
            alone = sum(not it.names_manual for it in self.result.wanted) == 1
            titled = [Phrase(other.stems, ("heading",)) for other in telling if other is not term and not alone]
            itself = Keyword(keywords.of_number("section", normal(_bare(term.text).lstrip("§"))))
            bonuses.append(Fixed(AllOf((itself, *titled)), NUMBER_SCORE))


def _bare(typed: str) -> str:
    """Without the punctuation after it. The bracket of "110.02(2)" is its own."""
    typed = typed.rstrip(".,;:?")
    return typed.removesuffix(")") if typed.count(")") > typed.count("(") else typed


@lru_cache(maxsize=10_000)
def _in_halves(word: str) -> tuple[Node, ...]:
    cuts = range(SHORTEST_HALF, min(len(word), 20) - SHORTEST_HALF + 1)
    halves = ((stem(word[:at]), stem(word[at:])) for at in cuts)
    return tuple(Weighted(Phrase(it), 0.5) for it in halves if it[0] not in STOP_WORDS and it[1] not in _NOT_HALVES)
