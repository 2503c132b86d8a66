"""A count as a list or a heading shows it: "4", "d", "IV", "Fourth". Formats have Word's names."""

from manuals.reading.numbering import SPELLED

ROMAN = {
    "M": 1000,
    "CM": 900,
    "D": 500,
    "CD": 400,
    "C": 100,
    "XC": 90,
    "L": 50,
    "XL": 40,
    "X": 10,
    "IX": 9,
    "V": 5,
    "IV": 4,
    "I": 1,
}
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
ORDINAL_ENDINGS = {"one": "first", "two": "second", "three": "third", "ve": "fth", "t": "th", "ne": "nth", "y": "ieth"}
FORMATS_BY_FIRST = {"1": "decimal", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
MAX_COUNT = 32767  # Word's own limit


def written(count: int, number_format: str) -> str:
    if number_format in ("none", "bullet"):
        return ""
    if number_format == "decimalZero":
        return f"{count:02}"
    if number_format.startswith("0"):  # a custom format, given by example: "001, 002, 003, ..."
        return str(count).zfill(len(number_format.partition(",")[0]))
    if not 0 < count <= MAX_COUNT:
        return str(count)
    if number_format.endswith(("Letter", "Roman")):
        repeats, letter = divmod(count - 1, 26)
        text = _roman(count) if number_format.endswith("Roman") else chr(ord("A") + letter) * (repeats + 1)
        return text.lower() if number_format.startswith("lower") else text
    if number_format == "ordinal":
        return f"{count}{'th' if count // 10 % 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(count % 10, 'th')}"
    if number_format in ("cardinalText", "ordinalText") and count < 100:
        return _spelled(count, number_format == "ordinalText").capitalize()
    return str(count)


def _roman(count: int) -> str:
    text = ""
    for letters, worth in ROMAN.items():
        repeats, count = divmod(count, worth)
        text += letters * repeats
    return text


def _spelled(count: int, ordinal: bool) -> str:
    tens, ones = divmod(count, 10)
    text = SPELLED[count - 1] if tens < 2 else TENS[tens - 2] + (f"-{SPELLED[ones - 1]}" if ones else "")
    if not ordinal:
        return text
    ending = next(filter(text.endswith, ORDINAL_ENDINGS), "")
    return text.removesuffix(ending) + ORDINAL_ENDINGS.get(ending, "th")
