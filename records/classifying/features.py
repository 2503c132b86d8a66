"""What a document's type shows in: its words, how it starts and ends, and the shapes of its lines."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

READ, READ_AT_THE_END = 8000, 1000  # characters
START, END = 400, 200
FIRST_LINES = 5
_WORD = re.compile(r"[^\W\d_]+:?|\d+|[^\w\s]")
_SHAPE = re.compile(r"(?P<X>[A-Z]{2,})|(?P<T>[A-Z][a-z]*)|(?P<x>[a-z]+)|(?P<n>\d+)")
_REPEATS = re.compile(r"(\S)(?: \1)+")


def shortened(text: str) -> str:
    return text if len(text) <= READ + READ_AT_THE_END else f"{text[:READ]}\n{text[-READ_AT_THE_END:]}"


def _tokens(text: str) -> list[str]:
    return [f"9*{len(it)}" if it[0].isdigit() else it for it in _WORD.findall(text.lower())]


def _phrases(text: str) -> Iterator[str]:
    yield from (tokens := _tokens(text))
    yield from map(" ".join, pairwise(tokens))


def _edges(text: str) -> Iterator[str]:
    for name, part in (("start", text[:START]), ("top", text[: START // 4]), ("end", text[-END:])):
        yield from (f"{name} {it}" for it in _tokens(part))


def _spelling(text: str) -> Iterator[str]:
    """Runs of letters survive the errors of a scan."""
    part = " ".join((text if len(text) <= 2 * START + END else text[: 2 * START] + text[-END:]).lower().split())
    return (part[at : at + size] for size in (3, 4) for at in range(len(part) - size + 1))


def _layout(text: str) -> Iterator[str]:
    lines = [it.strip() for it in text.splitlines()]
    filled = [it for it in lines if it] or [""]
    shaped = _SHAPE.sub(lambda it: it.lastgroup or "", text)
    shapes = [_REPEATS.sub(r"\1", it.strip())[:10] for it in shaped.splitlines() if it.strip()]
    yield from (f"line {it}" for it in shapes)
    yield from (f"line {at} {it}" for at, it in enumerate(shapes[:FIRST_LINES]))
    yield from (f"opens {it.split()[0].lower()[:12]}" for it in filled if it)
    yield from (f"width {len(it) // 15}" for it in filled)
    characters = max(1, sum(map(len, filled)))
    measures = {
        "length": characters.bit_length(),
        "lines": len(filled).bit_length(),
        "blank": 8 * (len(lines) - len(filled)) // max(1, len(lines)),
        "mean": min(10, characters // len(filled) // 8),
        "capitals": min(8, 16 * sum(map(str.isupper, text)) // characters),
        "digits": min(8, 30 * sum(map(str.isdigit, text)) // characters),
    }
    for name, size in measures.items():  # as steps, so that neighbouring sizes have most in common
        yield from (f"{name} over {step}" for step in range(size))
        yield from (f"{name} under {step}" for step in range(size, 14))


# Each view counts for the same in a document, times its weight. People can read the first one's features.
VIEWS: list[tuple[Callable[[str], Iterator[str]], float]] = [
    (_phrases, 1),
    (_edges, 0.7),
    (_spelling, 0.8),
    (_layout, 0.8),
]
