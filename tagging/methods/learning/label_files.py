"""Reading texts with their subjects, from a table or JSON lines."""

import gzip
import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from core.errors import Refusal
from core.text.decoding import decode
from core.text.tables import MAX_ROWS, read_table
from core.text.wording import wording_hash
from ontology.graph import Graph

MOST_BYTES = 200_000_000  # several times what a training can use
MOST_NAMED = 20  # in a warning

_Row = tuple[str, str, str, str | list[str]]  # its place, title, text and subjects
_SEPARATORS = r"[|\n]", ";", ",", r"\s(?=<|https?:|urn:)"


@dataclass
class Labelled:
    title: str
    text: str
    subjects: list[str] = field(default_factory=list)  # IRIs


@dataclass
class Labels:
    texts: dict[str, Labelled]  # by the hash of their wording
    unresolved: Counter[str]
    warnings: list[str]


def read_labels(data: bytes, name: str, graph: Graph) -> Labels:
    """Rows with the same text are one example, so a file may also have a row for each subject."""
    data = _unpacked(data, name)
    is_json = data[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"{")
    labels, left_out = Labels({}, Counter(), []), []
    first_place: dict[str, str] = {}
    for place, title, text, subjects in _json_rows(data, name) if is_json else _table_rows(data, name):
        names = _names(subjects, graph) if isinstance(subjects, str) else subjects
        found = {it: _meanings(it, graph) for it in names}
        for unknown in (it for it, iris in found.items() if len(iris) != 1):
            labels.unresolved[unknown] += 1
            first_place.setdefault(unknown, place)
        iris = [it[0] for it in found.values() if len(it) == 1]
        title, text = (it.replace("\0", " ").encode(errors="replace").decode().strip() for it in (title, text))
        if iris and (title or text):
            example = labels.texts.setdefault(wording_hash(f"{title}\n{text}"), Labelled(title, text))
            example.subjects = sorted({*example.subjects, *iris})
        else:
            left_out.append(place)
    for unknown, times in labels.unresolved.most_common(MOST_NAMED):
        fault = "names several concepts, so give its IRI" if _meanings(unknown, graph) else "is not in the ontology"
        more = f" and {times - 1:,} more" * (times > 1)
        labels.warnings.append(f"“{unknown[:100]}” {fault} ({first_place[unknown]}{more}).")
    if (more_names := len(labels.unresolved) - MOST_NAMED) > 0:
        labels.warnings.append(f"{more_names:,} more subjects could not be resolved.")
    if not labels.texts:
        raise Refusal(" ".join([f"{name} has no text with a subject from the ontology.", *labels.warnings[:3]]))
    if left_out:
        places = "; ".join(left_out[:MOST_NAMED]) + f"; and {len(left_out) - MOST_NAMED:,} more" * (
            len(left_out) > MOST_NAMED
        )
        labels.warnings.append(f"Left out, for want of a text or a known subject: {places}.")
    return labels


def _unpacked(data: bytes, name: str) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
        except (OSError, zlib.error, EOFError) as error:
            raise Refusal(f"{name} is compressed, and is damaged or cut short.") from error
    if len(data) > MOST_BYTES:
        raise Refusal(f"{name} is larger than {MOST_BYTES // 10**6} MB. Split it into smaller files.")
    return data


def _table_rows(data: bytes, name: str) -> Iterator[_Row]:
    for row in read_table(data, name, ["text", "subjects"]):
        yield row.place, row.cells.get("title", ""), row.cells["text"], row.cells["subjects"]


def _json_rows(data: bytes, name: str) -> Iterator[_Row]:
    for number, line in enumerate(io.StringIO(decode(data, name), newline=None), 1):
        if number > MAX_ROWS:
            raise Refusal(f"{name} has more than {MAX_ROWS:,} lines. Split it into smaller files.")
        if not line.strip():
            continue
        try:
            row = {key.lower(): value for key, value in json.loads(line).items()}
        except (ValueError, AttributeError, RecursionError) as error:
            raise Refusal(f"{name}, line {number}: this is not a JSON object. Put one on each line.") from error
        title, text, subjects = (row.get(it) or "" for it in ("title", "text", "subjects"))
        texts = [title, text, *(subjects if isinstance(subjects, list) else [subjects])]
        if not {"text", "subjects"} <= row.keys() or not all(isinstance(it, str) for it in texts):
            raise Refusal(f"{name}, line {number}: it needs “text”, and “subjects” with a list of labels or IRIs.")
        yield f"line {number}", title, text, subjects


def _names(cell: str, graph: Graph, depth: int = 0) -> list[str]:
    """A comma or a semicolon separates, unless it is part of a label."""
    if not (cell := cell.strip()) or depth == len(_SEPARATORS) or _meanings(cell, graph):
        return [cell] * bool(cell)
    return [name for part in re.split(_SEPARATORS[depth], cell) for name in _names(part, graph, depth + 1)]


def _meanings(name: str, graph: Graph) -> list[str]:
    if node := graph.by_iri.get(name.strip().strip("<>")):
        return [graph.nodes[it].term.iri for it in [graph.in_use(node.id)] if it]
    return [it.term.iri for it in graph.named(name)]
