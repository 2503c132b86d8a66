"""Word 95 to 2003 (.doc), OpenDocument text (.odt) and Rich Text (.rtf), which LibreOffice turns into .docx."""

import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from core.errors import Refusal
from manuals.reading.blocks import Document
from manuals.reading.libreoffice import convert, find_libreoffice

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # the container of .doc files, of other old Office files and of encrypted ones
WORD_STREAM = "WordDocument".encode("utf-16-le")
ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
FILTERS = {"doc": ("MS Word 97", "MS WinWord 6.0"), "odt": ("writer8",), "rtf": ("Rich Text Format",)}
ODT_TYPE = b"application/vnd.oasis.opendocument.text"


def older_format(path: Path, start: bytes) -> str:
    """One of `FILTERS` by the file's content, or ""."""
    if start.startswith(OLE_SIGNATURE):
        content = path.read_bytes()
        if ENCRYPTED_STREAM in content:
            raise Refusal("The file needs a password to open. Remove the password in Word and import it again.")
        if WORD_STREAM not in content:
            raise Refusal("The file is damaged, or is an Office file but not a Word document. Save it as .docx.")
        return "doc"
    if start.startswith(b"PK"):
        with suppress(zipfile.BadZipFile, KeyError, RuntimeError), zipfile.ZipFile(path) as archive:
            return "odt" if archive.open("mimetype").read(len(ODT_TYPE)) == ODT_TYPE else ""
    return "rtf" if start.lstrip().startswith(rb"{\rtf") else ""


def read_older(path: Path, kind: str) -> Document:
    from manuals.reading.word.package import check_archive
    from manuals.reading.word.reader import read_word

    if not find_libreoffice():
        raise Refusal(
            f"A .{kind} file is read through LibreOffice, which is not installed. "
            "Install it (on Debian, libreoffice-writer), or save the file as .docx."
        )
    if kind == "odt":
        with zipfile.ZipFile(path) as archive:
            check_archive(archive)
    content = path.read_bytes()
    if kind == "rtf" and not content.rstrip(b"\0\x1a \t\r\n").endswith(b"}"):
        raise Refusal("The file was cut short. Save or download it again.")
    converted = next(filter(None, (convert([content], kind, "docx", reader)[0] for reader in FILTERS[kind])), None)
    if not converted:
        raise Refusal("LibreOffice could not open the file: it is damaged or needs a password. Save it again as .docx.")
    with TemporaryDirectory() as folder:
        copy = Path(folder) / "converted.docx"
        copy.write_bytes(converted)
        return read_word(copy)
