"""HTML that a librarian has written -> the HTML and the text that a section stores."""

import re
from html import unescape

from manuals.reading.sanitising import sanitise
from manuals.reading.spans import lowered, raised

_EDITORS_TAGS = {"b": "strong", "i": "em", "strike": "s"}  # what browsers' editors write
_BREAKS = re.compile(r"<br>|</(?:p|li|tr|div|dd|dt|pre|figcaption|caption)>|<[uo]l\b[^>]*>")


def cleaned(html: str) -> str:
    html = re.sub(r"<(/?)(b|i|strike)\b", lambda tag: f"<{tag[1]}{_EDITORS_TAGS[tag[2]]}", html)
    html = re.sub(r"<(/?)h[1-6]\b", r"<\1p", html)  # a heading would be a section of its own
    return re.sub(r"<p>(<br>|\s|&nbsp;)*</p>", "", sanitise(html)).strip()


def text_of(html: str) -> str:
    """As the readers give it: a line for each paragraph or row, and tabs between cells. The HTML must be sanitised."""
    text = re.sub(r'<p class="source">.*?</p>|<s>.*?</s>', "", html, flags=re.DOTALL)
    text = re.sub(
        r"<(t[dh])\b[^>]*>(.*?)</\1>", lambda cell: _BREAKS.sub(" ", cell[2]).strip() + "\t", text, flags=re.DOTALL
    )
    text = re.sub(r"<(sup|sub)>([^<]*)</\1>", lambda it: (raised if it[1] == "sup" else lowered)(it[2]), text)
    text = re.sub(r'<img [^>]*?alt="([^"]*)"[^>]*>', r"\1\n", text)
    text = unescape(re.sub(r"<[^>]+>", "", _BREAKS.sub("\n", text))).replace("\xa0", " ")
    return "\n".join(line.removesuffix("\t").strip(" ") for line in text.split("\n") if line.strip())
