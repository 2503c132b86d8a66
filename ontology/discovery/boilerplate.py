"""Telling what a manual says about its subject from its contents, glossaries, references and repeated wording."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ontology.discovery.findings import Source
from ontology.discovery.glossaries import Entry, entries_among, entries_in, is_glossary_title

REPEATS = 3  # sections; a paragraph that is in so many is standard wording or a running head, and is read once
FEWEST_LISTED = 4  # lines, for a section without a telling title to count as a list of pages or of references

_APPENDIX = r"((appendix|annex|attachment) \w+\W+)?"
_NAMES = re.compile(
    rf"(?i){_APPENDIX}((list|table) of |commonly used |common )?"
    r"((abbreviations?|acronyms?|initialisms|symbols|notations?|nomenclature)(,? (and |& )?|$))+(used.*|list)?"
)
_APPARATUS = re.compile(
    rf"(?i){_APPENDIX}(front matter|cover|title page|(table of )?contents|(subject |alphabetical )?index"
    r"|(list|table|index) of (figures|tables|exhibits|illustrations|appendices|equations|references)"
    r"|(selected |cited |additional |list of )?(references?|bibliography)( cited| list| documents| and .*)?"
    r"|(works|literature) cited|further reading|acknowledge?ments?|foreword|preface|disclaimers?|copyright"
    r"|(manual |legal )?notice( [\d-]+)?|(revision|document|change) (history|log)"
    r"|(record|summary) of (revisions|changes)"
    r"|technical report documentation page|.*conversion factors|.*\bada\) information|title vi notice.*)\W*"
)
_LEADS_TO_PAGE = re.compile(r"(?:\.{4}|(?:\. ){4}|…{2})[. …]*+\w{1,4}(?:[-.]\d+)?\s*$")
_ENDS_WITH_PAGE = re.compile(r"^[^\t]{3,120}[a-z)],? \d{1,4}(?:[-–,] ?\d{1,4})*$")
_CITATION = re.compile(r"^\W*(?:\d+\W+)?[A-Z][\w'’-]+, (?:[A-Z]\. ?){1,3}.{0,300}\b(?:19|20)\d\d")


@dataclass
class Library:
    content: list[Source] = field(default_factory=list)  # without html, or lines that are boilerplate
    name_lists: list[Source] = field(default_factory=list)  # glossaries and lists of abbreviations
    entries: list[Entry] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # sections, by the reason


def sift(sources: Iterable[Source]) -> Library:
    """They come in reading order, and their html is not kept."""
    library, titles = Library(), dict[int | None, str]()
    kept: list[Source] = []
    below_glossary: dict[int | None, list[Source]] = defaultdict(list)
    for whole in sources:
        titles[whole.id], source = whole.title, replace(whole, html="")
        parent_title = titles.get(source.parent, "")
        entries = [] if _NAMES.fullmatch(source.title) else entries_in(whole, parent_title)
        library.entries += entries
        if _is_name_list(source, entries):
            library.name_lists.append(source)
        elif _is_apparatus(source):
            library.left_out["contents, references and front matter"] += 1
        else:
            kept.append(source)
        if is_glossary_title(parent_title):
            below_glossary[source.parent].append(source)
    headed = [entry for subsections in below_glossary.values() for entry in entries_among(subsections)]
    library.entries += headed
    defining = {entry.section for entry in headed}
    library.name_lists += [source for source in kept if source.id in defining]
    library.left_out["glossaries and lists of abbreviations"] = len(library.name_lists)
    kept = [source for source in kept if source.id not in defining]
    library.content = _without_repeats(kept)
    library.left_out["empty or repeated"] = len(kept) - len(library.content)
    library.left_out = +library.left_out
    return library


def _is_name_list(source: Source, entries: list[Entry]) -> bool:
    return len(entries) > 1 or bool(_NAMES.fullmatch(source.title)) or "glossary" in source.title.casefold()


def _is_apparatus(source: Source) -> bool:
    if _APPARATUS.fullmatch(source.title):
        return True
    lines = source.text.splitlines()
    listed = sum(bool(_is_pointer(line) or _ENDS_WITH_PAGE.match(line)) for line in lines)
    return listed >= FEWEST_LISTED and listed > 0.7 * len(lines)


def _is_pointer(line: str) -> bool:
    """A line of a table of contents, or of a list of references."""
    return bool(_LEADS_TO_PAGE.search(line[-60:]) or _CITATION.match(line))


def _without_repeats(sources: list[Source]) -> list[Source]:
    counts = Counter(it for source in sources for it in set(map(hash, source.text.splitlines())))
    seen_lines, seen_texts, kept = set[int](), set[str](), []
    for source in sources:
        lines = [line for line in source.text.splitlines() if hash(line) not in seen_lines and not _is_pointer(line)]
        seen_lines.update(it for it in map(hash, lines) if counts[it] >= REPEATS)
        if lines and source.text not in seen_texts:
            text = "\n".join(lines)
            kept.append(source if text == source.text else replace(source, text=text))
        seen_texts.add(source.text)
    return kept
