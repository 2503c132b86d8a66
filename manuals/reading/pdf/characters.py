"""From the codes in a PDF's fonts to the characters that they show."""

import re
import unicodedata

from manuals.reading.symbols import FONTS, PRIVATE_USE, UNKNOWN, shown_text

# A tall bracket is drawn in pieces, one above another. One piece stands for it, and the rest for nothing.
PIECES = str.maketrans("⎛⎝⎡⎣⎧⎞⎠⎤⎦⎫⌠⏐⎯", "(([[{))]]}∫|—", "⎜⎢⎨⎩⎪⎮⌡⎟⎥⎬⎭")
DINGBATS = re.compile("dings|dingbat", re.I)
FROM_MATH_EXTRAS = {"\uf06c": "ℓ", "\uf04b": "…", "\uf04c": "⋯", "\uf04d": "⋮", "\uf06f": "∘", "\uf020": ""}
MATH_EXTRAS = re.compile("^MT(?: ?Extra)?$")  # the companion font of Word's equation editor
UNUSUAL = re.compile("[\x00-\x1f\xad\u200b\ue000-\uf8ff\ufb00-\ufb06\ufeff\ufffd\ufffe\uffff\U0001d400-\U0001d7ff]")


def readable(text: str, family: str) -> str:
    """Expand ligatures, map symbolic fonts and drop control codes. An unknown symbol shows as U+FFFD."""
    if text.isascii() and text.isprintable():
        return text
    return UNUSUAL.sub(lambda match: _readable(match[0], family), text)


def _readable(char: str, family: str) -> str:
    if char in "\xad\ufffe\x02":  # a hyphen at the end of a line
        return "-"
    if char == "\ufffd":  # as a rule, a space in an equation font
        return ""
    category = unicodedata.category(char)
    if category != "Co":
        return unicodedata.normalize("NFKC", char) if category[0] != "C" else ""
    if DINGBATS.search(family):
        font = re.sub(r" ?(\d)$", r" \1", family.lower())
        return FONTS.get(font, {}).get(ord(char) - PRIVATE_USE, "•").strip()  # most are bullets
    if MATH_EXTRAS.search(family):
        return FROM_MATH_EXTRAS.get(char, UNKNOWN)
    if "\uf8e5" <= char <= "\uf8fe":  # Adobe's own codes for the pieces of tall brackets
        char = chr(ord(char) - 0xF8EB + 0xF0E6) if "\uf8eb" <= char <= "\uf8f4" else chr(ord(char) - 0x800)
    if not 0 <= ord(char) - PRIVATE_USE <= 0xFF:
        return UNKNOWN
    return shown_text(char, "symbol").translate(PIECES).strip()
