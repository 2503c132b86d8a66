"""A record as it was read, and the readers that need only its text."""

import re
from dataclasses import dataclass, field
from html import escape, unescape

from manuals.reading.blocks import Document
from manuals.reading.sanitising import sanitise

LONGEST_TITLE = 120

_CUE = re.compile(r"(?:^[^\n]+\n)?^[\d:.,]+ +--> +[\d:.,]+[^\n]*\n((?:[^\n]+\n?)*)", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s([^>]{1,100})>")


@dataclass
class Read:
    title: str
    text: str
    html: str = ""  # without it, the text is shown as it is
    warnings: list[str] = field(default_factory=list)


def of_text(text: str) -> Read:
    """Its lines stay as they are, since fields are found by them."""
    lines = [it.rstrip() for it in text.replace("\xa0", " ").splitlines()]
    first = next((" ".join(it.split()) for it in lines if any(map(str.isalpha, it))), "")
    return Read(first * (len(first) <= LONGEST_TITLE), "\n".join(lines).strip("\n"))


def of_transcript(text: str) -> Read:
    """WebVTT or SRT, without the times. A speaker's cues run together."""
    turns: list[tuple[str, list[str]]] = []
    for cue in _CUE.finditer(of_text(text).text):
        speaker = voice[1] if (voice := _VOICE.search(cue[1])) else ""
        words = " ".join(unescape(re.sub(r"<[^<>]*>", "", cue[1])).split())
        if not speaker or not turns or turns[-1][0] != speaker:
            turns.append((speaker, []))
        turns[-1][1].append(words)
    return Read("", "\n".join(f"{speaker}: " * bool(speaker) + " ".join(said) for speaker, said in turns))


def of_document(document: Document) -> Read:
    """Running heads come last, as a letterhead often has the project's number. Pictures are left to the original."""
    parts = [
        (words, f"<p><strong>{escape(words)}</strong></p>") if it.kind == "heading" else (it.text, it.html)
        for it in document.blocks
        for words in [f"{it.number} {it.text}".strip()]
    ]
    heads = dict.fromkeys(it.text for it in document.removed if it.reason.startswith("running"))
    parts += [(it, f'<p class="footnote">{escape(it)}</p>') for it in heads]
    text = "\n".join(text.rstrip("\n") for text, _ in parts if text.strip())
    html = re.sub(r"<img\b[^>]*>", "", sanitise("".join(html for _, html in parts)))
    return Read(document.cover.title or of_text(text[:1000]).title, text, html, document.warnings)
