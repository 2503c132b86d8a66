"""A text's wording: what is left of it however it is laid out."""

import hashlib
import re
import unicodedata

from core.text.words import Memo

# A number keeps its sign, point and commas, and a word its apostrophes and hyphens, even across the end of a line.
TOKEN = re.compile(r"[^\W\d_]+(?:(?:['’]|[-‐‑\xad](?: (?!(?:and|or|to)\b))?)[^\W\d_]+)*|\d+(?:[.,]\d+)*|[^\s•◦▪■●·]")
_EMPTY_CELL = re.compile(r"(?:^|(?<=\t))\t", re.MULTILINE)
_ALIKE = str.maketrans("‘’“”‐‑‒–—−", "''\"\"------")


def plain(token: str) -> str:
    """Without the differences of typesetting: curly quotes, kinds of dash, ligatures and hyphens within a word."""
    token = token.translate(_ALIKE)
    if len(token) > 1 and token[0].isalpha():
        token = token.replace("- ", "").replace("-", "").replace("\xad", "")
        return token if token.isascii() else unicodedata.normalize("NFC", token).replace("ﬁ", "fi").replace("ﬂ", "fl")
    return token


_plain = Memo(plain).__getitem__


def wording_hash(text: str) -> str:
    """The same for a text that was only reflowed, and empty for none. A value that changes column is a change."""
    tokens = TOKEN.findall(_EMPTY_CELL.sub("∅", text) if "\t" in text else text)
    wording = " ".join(map(_plain, tokens))
    return hashlib.blake2b(wording.encode(), digest_size=16).hexdigest() if tokens else ""
