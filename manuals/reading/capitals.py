"""TITLES IN CAPITALS -> Titles in Capitals."""

import re

SMALL_WORDS = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"}
# Acronyms that can be pronounced, and so look like words, which agencies put in titles without explaining them.
ACRONYMS = {"AASHTO", "ADA", "EPA", "FEMA", "FHWA", "GIS", "HEC", "ITS", "MUTCD", "NEPA", "NPDES", "US", "USA", "USDA"}
LOOKS_LIKE_ACRONYM = re.compile(r"[^AEIOUY]{2,}|.*\d.*|[IVX]+|\w{0,2}DOT")
WORD = re.compile(r"\w+(?:['’]\w+)?")


def title_case(text: str, context: str = "") -> str:
    """Text in mixed case is left alone. A word keeps its capitals if the sentences in `context` write it so."""
    if not text.isupper() or re.fullmatch(r"\w{,5}", text):  # one short word is an acronym
        return text
    written = set(WORD.findall(context))
    in_sentences = set(re.findall(r"(?:(?<=[a-z] )|(?<=\())[A-Z]{2,}\b(?! [A-Z]{2})", context))

    def recase(match: re.Match[str]) -> str:
        word = match[0]
        is_ordinary = word.lower() in written or word.capitalize() in written
        if word in ACRONYMS or LOOKS_LIKE_ACRONYM.fullmatch(word) or (word in in_sentences and not is_ordinary):
            return word
        before = text[: match.start()].rstrip()
        is_label = word == "A" and before.endswith(("APPENDIX", "PART", "TYPE", "CLASS"))
        if word.lower() in SMALL_WORDS and before[-1:] not in ("", ":", "–", "—") and not is_label:
            return word.lower()
        return word.capitalize()

    return WORD.sub(recase, text)
