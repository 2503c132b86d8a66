"""Organisations, by their legal forms and by words such as "Department"."""

import re
from collections.abc import Iterator

from core.text.words import fold
from records.extraction.kinds.found import Found
from records.extraction.kinds.name_words import ORGANISATION_WORDS

_FORMS = {
    **dict.fromkeys(("inc", "incorporated"), "Inc."),
    **dict.fromkeys(("ltd", "limited"), "Ltd."),
    **{it.lower(): it for it in ("LLC", "LLP", "LP", "PLC", "PLLC", "AG", "NV", "BV", "SA", "GmbH")},
    "corp": "Corp.",
    "co": "Co.",
}
_WORD = re.compile(
    r"(?<![\w’'.-])(?:(?:[A-Z]\.){2,4}"
    r"|(?:[A-ZÀ-Þ]|[a-z\d]{1,2}[A-Z])(?:\w|[’'&.-](?=\w)){0,40}"
    r"(?:(?<=\b[A-Z])\.)?|plc\b)"
)
_JOIN = re.compile(r"\s{1,2}(?:(?:&|of|for|of\sthe|de)\s{1,2})?")
_OTHER_WORDS = """a agreement all among an and any as at attention attn between by confidential confidentiality dear
each exhibit for from if in is name neither no non-disclosure nondisclosure of on or re sincerely such that the this
to whereas with"""
_NO_PART = frozenset(map(fold, _OTHER_WORDS.split()))
LONGEST = 8  # words


def plain_organisation(written: str) -> str:
    """Its legal form is spelt one way, and has no comma before it."""
    words = written.replace(",", " ").split()
    return " ".join(
        _FORMS.get(_key(word), word) if at >= max(1, len(words) - 2) else word for at, word in enumerate(words)
    )


def same_organisation(one: str, other: str) -> bool:
    """Also where one of them leaves the legal form out."""
    first, second = ([*map(_key, it.split())] for it in (one, other))
    shorter, longer = sorted((first, second), key=len)
    return longer[: len(shorter)] == shorter and all(it in _FORMS for it in longer[len(shorter) :])


def organisations(text: str) -> Iterator[Found]:
    for run in _runs(text):
        keys = [_key(it[0]) for it in run]
        if 1 < len(run) <= LONGEST:
            start, end = run[0].start(), run[-1].end()
            end += text[end : end + 1] == "." and _FORMS.get(keys[-1], "").endswith(".")
            has_form = keys[-1] in _FORMS or keys[-1] in ("corporation", "company")
            end -= 2 * text.endswith(("’s", "'s"), start, end)
            # "Bridge Division" and "Office of Design" are bodies, but "Division Director" is not.
            head = re.split(r"(?i)\s(?:of|for)\s", text[start:end])[0].split()[-1]
            fit = 0.97 if has_form else 0.75 if _key(head) in ORGANISATION_WORDS else 0.1
            yield Found(start, end, plain_organisation(text[start:end]), fit)


def _key(word: str) -> str:
    return fold(word).replace(".", "")


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
        is_part = _key(word[0]) not in _NO_PART or word[0] == "A."
        if word[0] == "OF" and run and _key(run[-1][0]) in ORGANISATION_WORDS:
            is_part = True
        if run and not (is_part and _joins(run[-1], word, text)):
            yield run
            run = []
        run += [word] * is_part
    yield run


def _joins(last: re.Match[str], word: re.Match[str], text: str) -> bool:
    gap = text[last.end() : min(word.start(), last.end() + 20)]
    if _key(word[0]) in _FORMS:
        return bool(re.fullmatch(r"\.?,?\s{1,2}(?:&\s)?", gap))
    has_ended = _key(last[0]) in _FORMS or (_key(last[0]) in ("corporation", "company") and "of" not in gap)
    is_new_line = "\n" in gap and last[0].isupper() != word[0].isupper()
    return bool(_JOIN.fullmatch(gap)) and "\t" not in gap and not has_ended and not is_new_line
