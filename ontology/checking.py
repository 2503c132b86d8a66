"""What a concept must be like to be stored, whether it comes from a form or a file."""

import math
from functools import lru_cache
from typing import Any

from core.errors import Refusal
from core.text.words import WORD
from ontology.terms import LONGEST_LABEL, Rule, Term

MOST_LABELS = 1000
MOST_CLAUSES = 200
MOST_CONTEXT_WORDS = 100  # of one label


def check_term(term: Term) -> None:
    if len(term.synonyms) >= MOST_LABELS:
        raise Refusal(f"“{term.label}” has more than {MOST_LABELS:,} labels. Divide it into narrower concepts.")
    for text in (term.facet, *term.labels):
        if not 0 < len(text) <= LONGEST_LABEL:
            raise Refusal(f"A label or a facet's name has from 1 to {LONGEST_LABEL} characters: “{text[:40]}…”.")
    for text, settings in term.settings.items():
        if len(settings.near + settings.not_near) > MOST_CONTEXT_WORDS:
            raise Refusal(f"The label “{text}” has more than {MOST_CONTEXT_WORDS} context words.")
        for phrase in settings.near + settings.not_near:
            check_phrase(phrase)
    if term.rule:
        _check_rule(term.rule, term.label)


def check_phrase(text: str) -> None:
    if len(text) > LONGEST_LABEL:
        raise Refusal(f"A label or phrase can have {LONGEST_LABEL} characters at most.")
    if not WORD.search(text):
        raise Refusal(f"“{text}” has no letters or digits.")


def _check_rule(rule: Rule, label: str) -> None:
    numbers = [rule.threshold, rule.title_weight, *(clause.points for clause in rule.clauses)]
    if not all(map(math.isfinite, numbers)) or rule.threshold <= 0 or rule.title_weight < 0:
        raise Refusal(f"The rule of “{label}” needs a threshold above 0, and a weight of titles that is not below 0.")
    if len(rule.clauses) > MOST_CLAUSES:
        raise Refusal(f"The rule of “{label}” has more than {MOST_CLAUSES} lines.")
    for clause in rule.clauses:
        (compiled if clause.is_pattern else check_phrase)(clause.text)
        if clause.near:
            check_phrase(clause.near)
        if clause.within < 0 or clause.times < 1:
            raise Refusal(f"“{clause.text}” must be able to score at least once.")


@lru_cache(maxsize=2000)
def compiled(pattern: str) -> Any:
    """By RE2, whose time grows with the text alone. Case does not count, unless the pattern says (?-i)."""
    import re2

    options = re2.Options()
    options.case_sensitive = options.log_errors = False
    options.never_capture = True
    if len(pattern) > LONGEST_LABEL:
        raise Refusal(f"A pattern can have {LONGEST_LABEL} characters at most.")
    try:
        expression = re2.compile(f"(?m){pattern}", options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace").replace("(?m)", "", 1)
        raise Refusal(f"The pattern “{pattern}” cannot be used: {cause}.") from error
    if expression.search(""):
        raise Refusal(f"The pattern “{pattern}” matches even where there is no text.")
    return expression
