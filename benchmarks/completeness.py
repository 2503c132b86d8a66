"""Nothing lost: the share of each manual's words that is in a section, or in the import report as removed.

The words come from a reader that shares no code with Milepost's own: PDFium's text, the text elements of the Word
XML, or the page's text by lxml. LibreOffice first saves older formats as plain text, and Markdown is read as it is.

A word is a run of letters or a run of digits, without case, after Unicode's compatibility folding, so that "ft²"
is "ft" and "2" on both sides. Each word of the import can answer for one word of the file. Two readers need not agree
on where a word ends, as with "drain-age" or a subscript, so the words left over on both sides get a second chance:
neighbours of the file may match one word of the import, and one word of the file may match neighbours of the import.
In some files PDFium reads only the first letter of a ligature, so its "fle" may match the import's "file".
The order of the words is not measured, nor are symbols and the text in pictures.
"""

import re
import subprocess
import unicodedata
import zipfile
from argparse import Namespace
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import lxml.html
import pypdfium2
from lxml import etree

from benchmarks.sites import DATA, print_table
from core.errors import Refusal
from manuals.reading.blocks import Document
from manuals.reading.formats import read
from manuals.reading.outline import outline

TARGET = 0.99
MOST_PIECES = 4  # into which one reader cuts another's word
WORD = re.compile(r"[^\W\d_]+|\d+")
LIGATURE = re.compile("ff[il]?|f[il]")
WORD_PARTS = re.compile(r"word/(document|footnotes|endnotes|comments|header\d*|footer\d*)\.xml")
MARKDOWN_MARKUP = re.compile(r"</?[a-z][^<>]*>|\]\([^()]*\)(?:\{[^{}]*\})?|&\w+;|^ *\d+\. ", re.M)


def run(options: Namespace) -> None:
    paths = [path for kind in ("pdf", "docx", "other") for path in sorted((DATA / "manuals" / kind).glob("*"))]
    rows = [[path.name, *_measure(path)] for path in paths] or [["skipped: set MILEPOST_TEST_DATA"]]
    print_table("Nothing lost", ["File", "Words", "In a section", "Or reported", f"{TARGET:.0%}"], rows)


def _measure(path: Path) -> list[str]:
    try:
        document = read(path, lambda done: None)
    except Refusal as refusal:
        return [f"refused: {refusal}"]
    if not (expected := words(file_text(path))):
        return ["no text layer"]
    kept, reported = imported_words(document)
    shares = [1 - len(lost(expected, found)) / len(expected) for found in (kept, kept + reported)]
    return [f"{len(expected):,}", *(f"{share:.2%}" for share in shares), "met" if shares[1] >= TARGET else "missed"]


def words(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def imported_words(document: Document) -> tuple[list[str], list[str]]:
    """Those in sections, and those that are reported as removed."""
    kept = " ".join(f"{part.number} {part.title} {part.text}" for part in outline(document.blocks, ""))
    return words(kept), words(" ".join(removal.text for removal in document.removed))


def lost(expected: list[str], found: list[str]) -> list[str]:
    missing, spare = Counter(expected) - Counter(found), Counter(found) - Counter(expected)
    _match_pieces(expected, missing, spare)
    _match_pieces(found, spare, missing)
    cut = Counter(LIGATURE.sub("f", word) for word in spare.elements())
    return list((missing - cut).elements())


def _match_pieces(sequence: list[str], pieces: Counter[str], wholes: Counter[str]) -> None:
    """Strike out each stretch of unmatched neighbours that spells an unmatched word of the other side."""
    for start in range(len(sequence)):
        if not pieces[sequence[start]]:
            continue
        for end in range(start + 2, min(start + MOST_PIECES, len(sequence)) + 1):
            stretch, whole = Counter(sequence[start:end]), "".join(sequence[start:end])
            # Digits that have run together are another number.
            if whole.isalpha() and wholes[whole] and all(pieces[word] >= count for word, count in stretch.items()):
                pieces.subtract(stretch)
                wholes[whole] -= 1
                break


def file_text(path: Path) -> str:
    match path.suffix:
        case ".pdf":
            with pypdfium2.PdfDocument(path) as document:
                return "\n".join(page.get_textpage().get_text_range() for page in document)
        case ".docx":
            with zipfile.ZipFile(path) as package:
                return "\n".join(_word_text(package.read(it)) for it in package.namelist() if WORD_PARTS.fullmatch(it))
        case ".htm" | ".html":
            body = lxml.html.parse(path).getroot()
            etree.strip_elements(body, "head", "script", "style", etree.Comment, with_tail=False)
            return " ".join(body.itertext())
        case ".md":
            return MARKDOWN_MARKUP.sub(" ", path.read_text("utf-8"))
    return _office_text(path)


def _word_text(xml: bytes) -> str:
    """Without the second copy of each text box, which is kept for older versions of Word."""
    root = etree.fromstring(xml)
    etree.strip_elements(root, "{*}Fallback")
    elements = root.iter("{*}t", "{*}p", "{*}tab", "{*}br", "{*}noBreakHyphen")
    return "".join(element.text or " " for element in elements)


def _office_text(path: Path) -> str:
    with TemporaryDirectory() as folder:
        profile = f"-env:UserInstallation={Path(folder).as_uri()}/profile"
        command = ["soffice", profile, "--headless", "--convert-to", "txt:Text (encoded):UTF8", "--outdir", folder]
        subprocess.run([*command, path], check=True, capture_output=True)
        return (Path(folder) / f"{path.stem}.txt").read_text("utf-8")
