"""Finding references such as "Section 6-2.1", "Table 4-3" and "Hydraulics Manual Chapter 6" in text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

LONGEST_NUMBER = 40
CONTEXT = 120  # characters on each side, which is room for a manual's title

_KINDS = {
    **dict.fromkeys(("section", "subsection", "sec", "§", "article", "item"), "section"),
    **dict.fromkeys(("figure", "fig"), "figure"),
    **dict.fromkeys(("appendix", "appendices"), "appendix"),
    **{word: word for word in ("chapter", "table", "exhibit")},
}
_WORD = r"(?i:(?:(?:sub)?section|article|item|chapter|table|figure|exhibit)s?|appendi(?:x|ces)|(?:sec|fig)s?\.)|§§?"
_NUMBER = (
    r"(?:[A-Z]{1,2}[-.]?)?\d+(?:[-‐‑–.]\d+)*+[A-Za-z]?(?:\(\w{1,3}\)| \((?:SI|CU|US)\))*(?![\w%])"
    r"|(?:[IVX]+|[A-Z])\b(?![-.]\w|['’])"
)
_REFERENCE = re.compile(rf"(?<!\w)(?P<word>{_WORD})(?:(?<=[§.])[ \xa0]?|[ \xa0])(?P<number>{_NUMBER})")
_ANOTHER = re.compile(rf"(?:,? (?:and|or|through|to)|,) (?P<number>{_NUMBER})")
_CHAPTER_BEFORE = re.compile(rf"[Cc]hapter (?P<number>{_NUMBER}),? $")
_CHAPTER_AFTER = re.compile(rf" (?:of|in) [Cc]hapter (?P<number>{_NUMBER})")
# Signs that the number is in another publication: "AASHTO Section 5", "Section 3 of the Clean Water Act".
_NAME_BEFORE = re.compile(
    r"(?:\b(?:Manual|Guide|Guidelines|Handbook|Specifications?|Standards?|Code|Act|Report|Circular|Plan)"
    r"|\b[A-Z]{2,}(?:[- ]?\d[\d.-]*)?|\b[A-Z] ?\d[\d-]+)(?: \([^()]{1,20}\))?,? $"
)
_NAME_AFTER = re.compile(
    r" (?:of|in) (?:the )?(?:\d{4} )?(?!Chapter|Section|Appendix|Part|Table|Figure)(?=[A-Z])| (?=RCW|CFR|WAC|U\.?S\.?C)"
)
_PART = re.compile(r"(?:(?<=\d)[a-z]|\(\w+\))$")
_CROSS_SECTION = re.compile(r"(?:[Cc]ross[- ][Ss]|\b(?:at|between) s)ections? \w$")  # of a channel or a beam
_HEADING_NUMBER = re.compile(r"(?:(?P<word>[A-Za-z]{4,}) )?(?P<number>\S+)")


@dataclass(frozen=True, slots=True)
class Citation:
    kind: str
    number: str
    chapter: str = ""  # where sections are numbered afresh in each: "Chapter 3, Section 2"
    before: str = ""  # the words before it, if they end like the name of a publication
    after: str = ""  # likewise those after "of the"


def normal(number: str) -> str:
    return re.sub("[‐‑–]", "-", number.casefold().replace(" (", "("))[:LONGEST_NUMBER]


def with_wholes(number: str) -> list[str]:
    """It, and then what it is a part of: "5.3a" is in figure 5.3, and "2.1(b)" in section 2.1."""
    whole = _PART.sub("", number)
    return [number] if whole == number else [number, *with_wholes(whole)]


def citations_in(text: str) -> Iterator[tuple[int, int, Citation]]:
    """Each with its span. A caption's own label is found too."""
    for found in _REFERENCE.finditer(text):
        if _CROSS_SECTION.search(text, max(0, found.start() - CONTEXT), found.end()):
            continue
        word = found["word"].casefold().rstrip(".")
        kind = _KINDS.get(word) or _KINDS[word[:-1]]
        spans = [(found.start(), found.end(), found["number"])]
        while word not in _KINDS or word == "appendices":  # a plural: "Tables 4-3 and 4-4"
            if not (another := _ANOTHER.match(text, spans[-1][1])):
                break
            spans.append((*another.span("number"), another["number"]))
        before = text[max(0, found.start() - CONTEXT) : found.start()].rpartition("\n")[2]
        after = text[spans[-1][1] : spans[-1][1] + CONTEXT].partition("\n")[0]
        chapter = ""
        if kind == "section" and (within := _CHAPTER_BEFORE.search(before)):
            chapter, before = within["number"], before[: within.start()]
        elif kind == "section" and (within := _CHAPTER_AFTER.match(after)):
            chapter, after = within["number"], after[within.end() :]
        elif kind == "chapter" and (section := _REFERENCE.match(after, 2)) and after.startswith(", "):
            after = after[section.end() :]
        of = _NAME_AFTER.match(after)
        names = before if _NAME_BEFORE.search(before) else "", after[of.end() :] if of else ""
        for start, end, number in spans:
            yield start, end, Citation(kind, normal(number), normal(chapter), *names)


def heading_anchors(number: str, depth: int) -> set[tuple[str, str]]:
    """The kinds and numbers by which a section with this number is cited."""
    if not (found := _HEADING_NUMBER.fullmatch(number)):
        return set()
    bare, word = normal(found["number"]), (found["word"] or "").casefold()
    if word:
        return {(_KINDS[word], bare)} if word in _KINDS else set()
    short = bare.removesuffix(".0")
    top = {("appendix" if short.isalpha() else "chapter", short), ("section", short)} if depth == 1 else set()
    lettered = {("appendix", bare)} if bare[0].isalpha() and depth > 1 else set()
    return {("section", bare), *top, *lettered}


def caption_anchor(caption: str) -> tuple[str, str] | None:
    start, _, citation = next(citations_in(caption), (1, 0, Citation("", "")))
    return (citation.kind, citation.number) if start == 0 and citation.kind in ("table", "figure", "exhibit") else None


def fragment(kind: str, number: str) -> str:
    """The id of a caption on its page."""
    return re.sub(r"[^a-z0-9.]+", "-", f"{kind}-{number}").strip("-")
