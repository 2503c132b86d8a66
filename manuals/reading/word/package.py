"""Opening a .docx file with python-docx, after mending what Word opens and python-docx does not."""

import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import unquote

import docx
from docx.document import Document
from docx.opc import part as opc
from docx.opc.constants import CONTENT_TYPE, NAMESPACE
from docx.opc.packuri import CONTENT_TYPES_URI, PackURI
from docx.opc.rel import Relationships
from docx.oxml.parser import parse_xml
from lxml import etree

from core.errors import Refusal
from manuals.reading.word.markup import Element, W

MAX_UNPACKED_BYTES = 2 * 1024**3
STRICT_NAMESPACE = re.compile(rb"(?<=[\"'])http://purl\.oclc\.org/ooxml/(\w+)/")
OTHER_MAIN_TYPES = re.compile(r".*(?:ms-word\.\w+\.macroEnabled\w*|wordprocessingml\.template)\.main\+xml")
DAMAGED = "The file is damaged or was cut short. Open it in Word, save a new copy and import that."
NOT_WORD = "The file is not a Word document, whatever its name says. Open it and save it as .docx."
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError, OSError)


@dataclass(slots=True)
class Part:
    """One of python-docx's parts with its XML, which python-docx parses for some kinds only."""

    root: Element
    relationships: Relationships

    @classmethod
    def of(cls, part: opc.Part) -> "Part":
        try:
            root = part.element if isinstance(part, opc.XmlPart) else parse_xml(part.blob)
        except etree.XMLSyntaxError as error:
            raise Refusal(DAMAGED) from error
        etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
        return cls(root, part.rels)

    def address(self, identifier: str | None) -> str:
        """Of a link."""
        relationship = self.relationships.get(identifier or "")
        return str(relationship.target_ref) if relationship else ""

    def target(self, identifier: str | None) -> opc.Part | None:
        """None for one that is missing or lies outside the file."""
        relationship = self.relationships.get(identifier or "")
        return relationship.target_part if relationship and not relationship.is_external else None

    def parts(self, kind: str) -> list["Part"]:
        return [Part.of(part) for part in related(self.relationships, kind)]


def related(relationships: Relationships, *kinds: str) -> list[opc.Part]:
    """`kinds` are the last words of relationship types: "styles", "image"."""
    inside = (each for each in relationships.values() if not each.is_external)
    return [each.target_part for each in inside if each.reltype.rpartition("/")[2] in kinds]


def open_document(path: Path) -> Document:
    with path.open("rb") as file:
        start = file.read(2)
    if start != b"PK":
        raise Refusal(NOT_WORD if start else "The file is empty. Save or download it again.")
    try:
        with zipfile.ZipFile(path) as archive, TemporaryFile() as copy:
            check_archive(archive)
            _write_mended(archive, copy)
            document = docx.Document(copy)
    except (*ZIP_ERRORS, etree.XMLSyntaxError, KeyError) as error:
        raise Refusal(DAMAGED) from error
    except (ValueError, AttributeError) as error:  # its main part is a workbook's or a presentation's
        raise Refusal(NOT_WORD) from error
    if document.element.tag != W + "document":
        raise Refusal(NOT_WORD)
    return document


def check_archive(archive: zipfile.ZipFile) -> None:
    if sum(info.file_size for info in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise Refusal("The file unpacks to more than 2 GB. Split it into chapters, or compress its pictures.")
    if any(info.flag_bits & 1 for info in archive.infolist()):
        raise Refusal("The file is a zip archive that needs a password. Unpack it and import what it holds.")


def _write_mended(archive: zipfile.ZipFile, copy: IO[bytes]) -> None:
    members = {_plain_name("/" + info.filename): info for info in archive.infolist() if info.file_size}
    names = set(members)
    if "/_rels/.rels" not in names:
        raise Refusal(NOT_WORD)
    with zipfile.ZipFile(copy, "w") as mended:
        for name, info in members.items():
            content = archive.read(info)
            if name.endswith((".xml", ".rels")) and b"purl.oclc" in content:
                content = STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/", content)
            if name == CONTENT_TYPES_URI.lower():
                name, content = CONTENT_TYPES_URI, _mended_types(content, names)
            elif name.endswith(".rels"):
                content = _mended_relationships(content, name.rpartition("/_rels/")[0] or "/", names)
            mended.writestr(name[1:], content)


def _plain_name(name: str) -> str:
    """Word overlooks differences of case, of slashes and of escaping."""
    return unquote(name).replace("\\", "/").lower()


def _mended_types(content: bytes, names: set[str]) -> bytes:
    """Templates and files with macros become documents, and every part gets a type."""
    types = parse_xml(content)
    for entry in types.iterchildren("{*}Default", "{*}Override"):
        entry.set("ContentType", OTHER_MAIN_TYPES.sub(CONTENT_TYPE.WML_DOCUMENT_MAIN, entry.get("ContentType", "")))
        entry.set("PartName", _plain_name(entry.get("PartName", "")))
    stated = {entry.get("Extension", "").lower() for entry in types.iterchildren("{*}Default")}
    for extension in {PackURI(name).ext for name in names} - stated:
        tag = f"{{{NAMESPACE.OPC_CONTENT_TYPES}}}Default"
        etree.SubElement(types, tag, Extension=extension, ContentType="application/octet-stream")
    return etree.tostring(types)


def _mended_relationships(content: bytes, folder: str, names: set[str]) -> bytes:
    """Without those to parts that are missing."""
    relationships = parse_xml(content)
    for each in relationships.findall("{*}Relationship"):
        if each.get("TargetMode") != "External":
            target = PackURI.from_rel_ref(folder, _plain_name(each.get("Target", "")))
            if target in names:
                each.set("Target", str(target))
            else:
                relationships.remove(each)
    return etree.tostring(relationships)
