"""Read an ontology file of any supported format. Its content tells the format, not its name."""

import codecs
import gzip
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from pyoxigraph import RdfFormat

from core.errors import Refusal
from core.text.decoding import decode
from ontology.exchange.concepts import read_concepts
from ontology.exchange.graph import read_graph
from ontology.exchange.term_tables import read_term_table
from ontology.exchange.vocabulary import Vocabulary
from ontology.terms import Term

MAX_FILE_BYTES = 100_000_000  # ten times a thesaurus of 40,000 concepts
OPENING_BYTES = 65_536  # room for a licence in comments above the first statement

_GZIP = b"\x1f\x8b"
_COMMENTS = r"(?:\s|#[^\r\n]*+)*+"
_SYNTAXES = {
    RdfFormat.RDF_XML: r"\s*<(?:[?!]|[\w.:-]+\s|html>)",
    RdfFormat.JSON_LD: r"\s*(?:\{|\[\s*[{\]])",
    RdfFormat.TURTLE: _COMMENTS + r"(?:@prefix|@base|(?:prefix\s+[\w.-]*:|base)\s*<|<[^\s<>]*>\s*[<a]|_:)",
}
_UNREAD = {
    "a PDF": r"%PDF-",
    "compressed twice, or not by gzip": r"\x1f\x8b|BZh\d|\xfd7zXZ",
    "in OWL's functional or Manchester syntax": _COMMENTS + r"(?:Prefix|Ontology)(?:\(|:\s*[\w.-]*:?\s*<)",
    "in OBO format": r"format-version:",
}


def read_vocabulary(path: Path, name: str | None = None, known: Sequence[Term] = ()) -> Vocabulary:
    """The terms of an OWL or SKOS file, or of a table.

    `name` is the file's name as the user knows it, and `known` is what the site already holds. The result has no
    cycles and no IRI twice, and each broader IRI is in the result or in `known`.
    """
    name = name or path.name
    data = _read(path, name)
    # Every syntax opens in ASCII, so dropping zero bytes is enough to tell it in UTF-16 too.
    opening = data[:OPENING_BYTES].lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16).replace(b"\0", b"").decode("latin-1")
    for kind, pattern in _UNREAD.items():
        if re.match(pattern, opening):
            raise Refusal(f"{name} is {kind}. Milepost reads RDF/XML, OWL/XML, Turtle, JSON-LD and tables of terms.")
    for syntax, pattern in _SYNTAXES.items():
        if re.match(pattern, opening, re.IGNORECASE):
            # XML declares its own encoding.
            content = data.lstrip() if syntax == RdfFormat.RDF_XML else decode(data, name).encode()
            return read_concepts(read_graph(content, syntax, name), name, known)
    return read_term_table(data, name, known)


def _read(path: Path, name: str) -> bytes:
    try:
        with path.open("rb") as file:
            packed = file.peek().startswith(_GZIP)
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(MAX_FILE_BYTES + 1)
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise Refusal(f"{name} is compressed, and is damaged or cut short. Download it again.") from error
    except OSError as error:
        raise Refusal(f"{name} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise Refusal(
            f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB{' once unpacked' * packed}. "
            "Split it into smaller files."
        )
    return data
