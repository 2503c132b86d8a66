"""Evidence as it is shown: the words that caused a tag, marked in their passage."""

import re

from django.utils.html import format_html
from django.utils.safestring import SafeString

from tagging.methods.evidence import Passage

AROUND = 90  # characters on each side


def passages_html(passages: list[Passage], title: str, text: str) -> list[SafeString]:
    """Without those that an edit has moved, and that await retagging."""
    there = (it for it in passages if (title if it["field"] == "title" else text).startswith(it["text"], it["start"]))
    return [passage_html(it, title, text) for it in there]


def passage_html(passage: Passage, title: str, text: str) -> SafeString:
    source = title if passage["field"] == "title" else text
    return marked_in(source, passage["start"], passage["start"] + len(passage["text"]))


def marked_in(text: str, start: int, end: int) -> SafeString:
    """Within its paragraph, and cut between words."""
    before, after = text[max(0, start - AROUND) : start], text[end : end + AROUND]
    before = before.rpartition("\n")[2] if "\n" in before or start <= AROUND else re.sub(r"^\S*", "…", before)
    after = after.partition("\n")[0] if "\n" in after or end + AROUND >= len(text) else re.sub(r"\s\S*$", " …", after)
    return format_html("{}<mark>{}</mark>{}", before.replace("\t", " · "), text[start:end], after.replace("\t", " · "))
