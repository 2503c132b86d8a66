"""Telling "about" from "mentions" by where a concept's labels stand and how often, with nothing learned."""

import re
from math import sqrt

from tagging.methods.phrases import Match

SHORT_TEXT = 1000  # characters
# Mentions in a short text, for it to be about them. A longer text needs more, by the root of its length.
ENOUGH_OF_A_PHRASE = 4
ENOUGH_OF_A_WORD = 6  # which is more often just the setting, as "bridge" is in a bridge manual
PARTS = 4  # of a text. Mentions count for less unless they are in all of them.
IN_TITLE = 1.5  # times what is enough
REST_OF_TITLE = 45  # characters. A title with more than this besides the label is mostly about something else.
TITLED_OTHERWISE = 0.7  # the weight of the text's mentions, where the title names other concepts
IN_A_NAME = 0.25  # the weight of "Bridge" in "Bridge Division"

_REST_OF_NAME = re.compile(
    r" (?:Administrat(?:ion|or)|Branch|Bureau|Committee|Coordinator|Department|Director|Division|Engineer|Manager"
    r"|Office|Section|Supervisor)s?\b"
)


def prominences(matches: dict[int, list[Match]], both: str, title_length: int) -> dict[int, float]:
    """From 0 to 1, and a half where there is just enough. `both` is the title, a line break and the text."""
    length = len(both) - title_length
    titled = [its[0] for its in matches.values() if its[0].start < title_length]
    in_title = {first.concept: _title_weight(first, both, title_length) for first in titled}
    in_text = {concept: _text_weight(its, both, title_length, length) for concept, its in matches.items()}
    most, is_titled = max(in_text.values(), default=0), max(in_title.values(), default=0) >= 1
    scale, scores = sqrt(max(1, length / SHORT_TEXT)), {}
    for concept, weight in in_text.items():
        weight *= sqrt(weight / most) / scale if weight else 0  # less, beside a concept that has more
        if concept in in_title:
            weight += in_title[concept]
        elif is_titled:
            weight *= TITLED_OTHERWISE
        scores[concept] = max(0.001, round(weight / (weight + 1), 3))
    return scores


def _title_weight(first: Match, both: str, title_length: int) -> float:
    fit = min(1, (first.end - first.start + REST_OF_TITLE) / title_length)
    return IN_TITLE * fit**2 * (IN_A_NAME if _REST_OF_NAME.match(both, first.end) else 1)


def _text_weight(matches: list[Match], both: str, title_length: int, length: int) -> float:
    weight, parts = 0.0, set()
    for match in matches:
        if match.start >= title_length:
            is_word = match.words[1] - match.words[0] == 1 and not both[match.start : match.end].isupper()
            share = IN_A_NAME if _REST_OF_NAME.match(both, match.end) else 1
            weight += share / (ENOUGH_OF_A_WORD if is_word else ENOUGH_OF_A_PHRASE)
            parts.add(PARTS * (match.start - title_length) // length)
    return weight * (1 + len(parts) / PARTS) / 2
