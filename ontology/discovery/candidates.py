"""The candidate terms of a library, each with its counts and passages."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace

import numpy as np

from core.text.words import base_form, words
from ontology.discovery.acronyms import Definition, definitions_in, is_acronym
from ontology.discovery.boilerplate import Library
from ontology.discovery.english import VAGUE_NOUNS
from ontology.discovery.findings import Find, Origin, Passage, Progress, key_of, part_of, unreported
from ontology.discovery.phrases import ranked_phrases
from ontology.discovery.tokens import Numbers, Tokens, sample_of

MOST_PHRASES = 1000  # further down, few are terms
MOST_DEFINED = 5000  # acronyms, and glossary terms
PASSAGES = 3
PASSAGES_TRIED = 5
LONGEST_INITIALS = 4  # letters: "US DOT" keeps its capitals, and a heading does not
TELLING_CONTEXT = 60  # characters; “Thus, the travel time is:” shows little


def find_candidates(
    library: Library,
    is_lacking: Callable[[Find], bool],
    dismissed: Container[str] = (),
    progress: Progress = unreported,
) -> list[Find]:
    """Those of each origin together, the best first. The dismissed are among them, in case they are restored."""
    tokens = Tokens(library.content, part_of(progress, 0, 0.4))
    sample = sample_of(library.content)
    ranked = tokens if sample is library.content else Tokens(sample, part_of(progress, 0.4, 0.5))
    progress(0.5, "Counting phrases")
    phrases = (Find(Origin.PHRASE, it) for it in ranked_phrases(ranked))
    finds = _first(MOST_PHRASES, filter(is_lacking, (_counted(it, tokens, {}) for it in phrases)), dismissed)
    manual_of = {source.id: source.manual for source in (*library.content, *library.name_lists)}
    for share, step, search in ((0.75, "Looking for acronyms", _acronyms), (0.9, "Reading glossaries", _defined)):
        progress(share, step)
        counted = [_counted(find, tokens, manual_of) for find in search(library) if is_lacking(find)]
        finds += _first(MOST_DEFINED, sorted(counted, key=_importance, reverse=True), dismissed)
    return finds


def _first(limit: int, finds: Iterable[Find], dismissed: Container[str]) -> list[Find]:
    """Dismissed ones take up no place, so each search goes further down the list."""
    chosen: dict[str, Find] = {}
    for find in finds:
        if chosen.setdefault(find.key, find) is find and find.key in dismissed:
            limit += 1
        if len(chosen) == limit:
            break
    return list(chosen.values())


def _importance(find: Find) -> float:
    """A single word is counted in all its senses, so its count says less than a phrase's."""
    is_word = find.origin == Origin.GLOSSARY and len(words(find.label)) == 1
    return 0 if is_word and key_of(find.label) in VAGUE_NOUNS else float(find.sections ** (0.4 if is_word else 1))


def _acronyms(library: Library) -> Iterator[Find]:
    meanings: dict[tuple[str, str], list[Definition]] = defaultdict(list)
    for sources, is_list in ((library.content, False), (library.name_lists, True)):
        for source in sources:
            for it in definitions_in(source, is_list):
                meanings[it.acronym, _gist(it.long_form)].append(it)
    for (acronym, _), definitions in meanings.items():
        forms = [it.long_form for it in definitions]
        label = min(dict.fromkeys(forms), key=lambda it: (it.isupper(), -forms.count(it), len(it)))
        passages = list({it.passage.section: it.passage for it in definitions}.values())
        yield Find(Origin.ACRONYM, label, acronym, passages=passages[:PASSAGES])


def _gist(long_form: str) -> str:
    """The same for "Geographic" and "Geographical Information System", and with or without "and"."""
    return " ".join(base_form(word)[:5] for word in words(long_form) if len(word) > 3 and word.isalpha()) or key_of(
        long_form
    )


def _defined(library: Library) -> Iterator[Find]:
    for section, term, aside, definition in library.entries:
        if is_acronym(term) and len(words(aside)) > 1:
            term, aside = aside, term
        if not (is_acronym(term) and len(words(definition)) <= len(term) + 3):  # or else it is only spelt out
            acronym = aside.removesuffix("s") if is_acronym(aside) else ""
            yield Find(Origin.GLOSSARY, term, acronym, definition, [Passage(section)])


def _counted(find: Find, tokens: Tokens, manual_of: dict[int, int]) -> Find:
    spelt = tokens.find(find.label)
    label = _label(find, *max(spelt, key=lambda it: len(it[0])), tokens)
    if find.acronym:
        manuals = {manual_of.get(passage.section, -1) for passage in find.passages}
        manuals.update(*(tokens.manuals[tokens.sections(starts)].tolist() for starts, _ in spelt))
        uses = _uses_of_acronym(find.acronym, list(manuals), tokens)
        spelt = [uses] if find.origin == Origin.ACRONYM else [*spelt, uses]
    starts = np.concatenate([starts for starts, _ in spelt])
    lengths = np.concatenate([np.full(len(starts), length) for starts, length in spelt])
    sections = tokens.sections(starts)
    shown = {passage.section for passage in find.passages}
    examples = [tokens.passage(starts[at], lengths[at]) for at in _examples(starts, sections, tokens)]
    examples.sort(key=lambda it: len(it.before + it.after) < TELLING_CONTEXT)
    return replace(
        find,
        label=label,
        passages=[*find.passages, *(it for it in examples if it.section not in shown)][:PASSAGES],
        mentions=len(starts),
        sections=len(np.unique(sections)),
        manuals=len(np.unique(tokens.manuals[sections])),
    )


def _uses_of_acronym(acronym: str, manuals: list[int], tokens: Tokens) -> tuple[Numbers, int]:
    """Only in the manuals that spell it out this way: in another, PE may be something else."""
    starts, length = tokens.find_acronym(acronym)
    return starts[np.isin(tokens.manuals[tokens.sections(starts)], manuals)], length


def _label(find: Find, starts: Numbers, length: int, tokens: Tokens) -> str:
    """In the style of a label: a capital to start it, and no others unless the text always has them."""
    label = find.label
    if len(starts) and re.fullmatch(r"[\w '’-]+", label):
        usual = tokens.usual_spelling(starts, length)
        # One that is defined keeps its wording, though not a plural that has a singular.
        is_alike = label.casefold().startswith(usual.casefold().removesuffix("y"))
        label = usual if is_alike or find.origin == Origin.PHRASE else label
        if label.isupper() and all(len(it) <= LONGEST_INITIALS for it in words(label)):
            return label
    if label.isupper() and not is_acronym(label):
        label = label.lower()
    return label[0].upper() + label[1:] if words(label)[0].islower() else label


def _examples(starts: Numbers, sections: Numbers, tokens: Tokens) -> list[int]:
    """Indexes of mentions in the sections that have the most, from different manuals where there are several."""
    in_body = np.flatnonzero(~tokens.in_title(starts))
    in_body = in_body if len(in_body) else np.arange(len(starts))
    _, firsts, counts = np.unique(sections[in_body], return_index=True, return_counts=True)
    best = in_body[firsts[np.argsort(-counts, kind="stable")]]
    _, leading = np.unique(tokens.manuals[sections[best]], return_index=True)
    return list(dict.fromkeys([*best[np.sort(leading)], *best[:PASSAGES_TRIED]]))[:PASSAGES_TRIED]
