"""Terms and their definitions, in the ways that glossaries are laid out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import lxml.html
from lxml.html import HtmlElement

from core.text.words import words
from ontology.discovery.english import FUNCTION_WORDS, MODALS
from ontology.discovery.findings import Source

LONGEST_TERM = 8  # words
SHORTEST_DEFINITION = 3
LONGEST_DEFINITION = 2000  # characters
# Where no title says "glossary", or its subsections may be something else, it takes this many terms in order.
FEWEST_IN_ORDER = 8
SHARE_IN_ORDER = 0.8  # of neighbours; half are in order by chance

_TITLE = re.compile(
    r"(?i)\bglossary\b|\bdefinitions? of (\w+ )?terms\b|^(\w+ ){0,2}(definitions|terminology)$|^(key|defined) terms$"
    r"|^(terms|acronyms|abbreviations)\b.* definitions$|^definitions(,| and| &) (terms|acronyms|abbreviations)\b"
)
_SEPARATED = re.compile(r"(.{2,90}?)(?:\s[-–—]+\s|\s?[–—]\s?(?=[A-Z])|--|—|:\s|[”\"]? (?:means|shall mean) )(.+)")
_LEADING_MARK = re.compile(r"^(?:\(?\w{1,2}\)|\d+(?:\.\d+)*\.|[•▪])\s+")
_ASIDE = re.compile(r"\s*\(([^()]*)\)")
_NO_TERM = re.compile(r"(?i)(notes?|sources?|examples?|where|terms?|see|exceptions?|(table|figure|step) .*\d.*)")
_CROSS_REFERENCE = re.compile(r"(?i)\(?(see|same as|refer to)\b")
_EDGES = ' .:–—-“”"'


class Entry(NamedTuple):
    section: int
    term: str
    aside: str  # what follows the term in brackets, which is often its acronym
    definition: str


def is_glossary_title(title: str) -> bool:
    return bool(_TITLE.search(title))


def entries_in(source: Source, parent_title: str) -> list[Entry]:
    """Empty unless the section is a glossary, by its title, its parent's or its alphabetical order."""
    is_named = is_glossary_title(source.title)
    is_below = is_glossary_title(parent_title)
    is_long = source.html.count("<strong>") + source.html.count("<dt>") >= FEWEST_IN_ORDER
    if not source.html.strip() or not (is_named or is_below or is_long):
        return []
    root = lxml.html.fragment_fromstring(source.html, create_parent="div")
    entries = [entry for pair in _pairs(root) if (entry := _entry(source.id, *pair))]
    is_most = 2 * sum(len(it.term) + len(it.definition) for it in entries) > len(source.text)
    if is_named:
        return [] if _are_keywords(entries) or _are_arguments(entries, source.title) else entries
    return entries if is_most and ((is_below and len(entries) > 2) or _are_in_order(entries)) else []


def entries_among(subsections: Sequence[Source]) -> list[Entry]:
    """Of a glossary in which each term is a heading. Chapters that an outline has put below one are out of order."""
    entries = [entry for it in subsections if (entry := _entry(it.id, it.title, _opening(it.text)))]
    return entries if _are_in_order(entries) or (len(entries) > 2 and _share_in_order(entries) == 1) else []


def _pairs(root: HtmlElement) -> Iterator[tuple[str, str]]:
    # A small table among paragraphs belongs to one of their definitions.
    is_tabular = 2 * sum(len(_text(row)) for row in root.iter("tr")) > len(_text(root))
    for element in root.iter("p", "li", "dt", "tr"):
        text, following = _text(element), element.getnext()
        if element.tag == "tr":
            cells = [_text(cell) for cell in element]
            if is_tabular and len(cells) == 2 and element[1].tag == "td":
                yield cells[0], cells[1]
        elif element.tag == "dt" or (text and text == _lead(element)):
            if following is not None and following.tag in ("dd", "p", "blockquote") and not _lead(following):
                yield text, _text(following)
        elif not element.xpath("ancestor::td | ancestor::dd | ancestor::li[ancestor::li] | p"):
            yield _divided(element)


def _divided(paragraph: HtmlElement) -> tuple[str, str]:
    text, lead = _LEADING_MARK.sub("", _text(paragraph)), _LEADING_MARK.sub("", _lead(paragraph))
    if lead and text.startswith(lead):
        rest = text[len(lead) :]
        aside = found[0] if (found := _ASIDE.match(rest)) else ""
        rest = rest[len(aside) :]
        # A bold word that is the subject of its sentence needs the sentence.
        is_subject = rest.lstrip()[:1].islower() and lead[-1] not in _EDGES and not rest.startswith(" means ")
        return lead + aside, text if is_subject else rest.removeprefix(" means ")
    return (parts[1], parts[2]) if (parts := _SEPARATED.fullmatch(text)) else ("", "")


def _lead(element: HtmlElement) -> str:
    """The bold or italic words that it starts with."""
    lead = ""
    if not _LEADING_MARK.sub("", element.text or "").strip():
        for child in element:
            if child.tag not in ("strong", "b", "em", "i", "dfn"):
                break
            lead += child.text_content()
            if (child.tail or "").strip():
                break
            lead += child.tail or ""
    return " ".join(lead.split())


def _text(element: HtmlElement) -> str:
    """With raised and lowered digits kept so: 10³ must not become 103."""
    return " ".join("".join(_pieces(element)).split())


_SHIFTED = {"sup": str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻"), "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")}


def _pieces(element: HtmlElement) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        inner = "".join(_pieces(child))
        if child.tag == "sup" and not inner.strip().lstrip("-−").isdigit():
            yield f"^({inner})" if any(map(str.isdigit, inner)) else inner
        else:
            yield f" {inner} " if child.tag in ("br", "p", "li") else inner.translate(_SHIFTED.get(str(child.tag), {}))
        yield child.tail or ""


def _opening(text: str) -> str:
    """The first paragraph, with the list that it leads to."""
    first = text.partition("\n")[0]
    return " ".join(text.split()) if not first.rstrip().endswith((".", ")")) else first


def _entry(section: int, term: str, definition: str) -> Entry | None:
    aside = found[1].strip() if (found := _ASIDE.search(term)) else ""
    term, definition = _ASIDE.sub("", term).strip(_EDGES), re.sub(r"^[.:–—=-]*\s+|^[:–—]", "", definition.strip())
    parts = [word.lower() for word in words(term)]
    if not 0 < len(parts) <= LONGEST_TERM or sum(map(str.isalpha, term)) < 3 or len(term) > 100 or "=" in term:
        return None
    is_sentence = parts[0] in ("the", "a", "this", "for", "if") or {*parts} & {*MODALS, "is", "are"}
    if is_sentence or {*parts} <= FUNCTION_WORDS or _NO_TERM.fullmatch(term) or _CROSS_REFERENCE.match(definition):
        return None
    if len(words(definition)) < SHORTEST_DEFINITION:
        return None
    if len(definition) > LONGEST_DEFINITION:
        definition = f"{definition[:LONGEST_DEFINITION].rpartition(' ')[0]}…"
    return Entry(
        section, term, aside, definition[0].upper() + definition[1:] if definition[:2].islower() else definition
    )


def _are_keywords(entries: Sequence[Entry]) -> bool:
    """A program's manual defines its commands under "Definitions": in capitals, each the subject of a sentence."""
    return 2 * sum(it.term.isupper() and it.definition.startswith(it.term) for it in entries) > len(entries) / 2


def _are_arguments(entries: Sequence[Entry], title: str) -> bool:
    """Those of a command are in lower case, and in the order in which it takes them."""
    is_lower = 2 * sum(it.term[0].islower() for it in entries) >= len(entries)
    return is_lower and title.casefold() == "definitions" and not _are_in_order(entries)


def _are_in_order(entries: Sequence[Entry]) -> bool:
    return len(entries) >= FEWEST_IN_ORDER and _share_in_order(entries) >= SHARE_IN_ORDER


def _share_in_order(entries: Sequence[Entry]) -> float:
    """Numbered items, such as "Policy 1" and "Policy 2", are in order but are not terms."""
    names = [re.sub(r"\d.*", "", it.term.casefold()) for it in entries]
    return sum(one < other for one, other in pairwise(names)) / (len(entries) - 1)
