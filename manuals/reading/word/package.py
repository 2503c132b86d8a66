"""The parts of a .docx file.

python-docx's own loader is not used: it holds every part in memory, and stops at Strict Open XML, at templates and
macro-enabled files, and at a single missing picture, all of which Word opens.
"""

import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from docx.opc.packuri import PACKAGE_URI, PackURI
from lxml import etree

from core.errors import Refusal
from manuals.reading.word.markup import Element, W

MAX_UNPACKED_BYTES = 2 * 1024**3
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # the container of both .doc files and encrypted .docx files
ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
STRICT_NAMESPACE = re.compile(rb"(?<=[\"'])http://purl\.oclc\.org/ooxml/(\w+)/")
DAMAGED = "The file is damaged or was cut short. Open it in Word, save a new copy and import that."
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError, OSError, ValueError)


@dataclass(slots=True)
class Relationship:
    kind: str  # "styles", "image", "hyperlink"
    target: str  # the name of a part, or an address outside the file


@dataclass(slots=True)
class Part:
    root: Element
    relationships: dict[str, Relationship]

    def target(self, identifier: str | None) -> str:
        relationship = self.relationships.get(identifier or "")
        return relationship.target if relationship else ""

    def targets(self, kind: str) -> list[str]:
        return [relationship.target for relationship in self.relationships.values() if relationship.kind == kind]


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {"/" + unquote(info.filename).replace("\\", "/").lower(): info for info in archive.infolist()}
        if sum(info.file_size for info in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Refusal("The file unpacks to more than 2 GB. Split it into chapters, or compress its pictures.")
        if any(info.flag_bits & 1 for info in archive.infolist()):
            raise Refusal("The file is a zip archive that needs a password. Unpack it and import what it holds.")
        top = self._relationships(PACKAGE_URI).values()
        names = [each.target for each in top if each.kind == "officeDocument"]
        main = self.part(names[0]) if names else None
        if names and main is None:
            raise Refusal(DAMAGED)
        if main is None or main.root.tag != W + "document":
            raise Refusal("The file is not a Word document, whatever its name says. Save it from Word as .docx.")
        self.main = main
        self.statistics = next((each.target for each in top if each.kind.startswith("extended")), "")

    def content(self, name: str) -> bytes:
        """Empty for a part that is missing or lies outside the file."""
        member = self._members.get(unquote(name).lower())
        try:
            return self._archive.read(member) if member else b""
        except ZIP_ERRORS as error:
            raise Refusal(DAMAGED) from error

    def part(self, name: str) -> Part | None:
        root = self._xml(name)
        return None if root is None else Part(root, self._relationships(PackURI(name)))

    def parts(self, kind: str) -> list[Part]:
        """Those of one kind that belong to the main part."""
        return [part for name in self.main.targets(kind) if (part := self.part(name))]

    def _xml(self, name: str) -> Element | None:
        content = self.content(name)
        if not content:
            return None
        content = (
            STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/", content)
            if b"purl.oclc" in content
            else content
        )
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(content, parser)
        except etree.XMLSyntaxError as error:
            raise Refusal(DAMAGED) from error

    def _relationships(self, source: PackURI) -> dict[str, Relationship]:
        root = self._xml(source.rels_uri)
        relationships = {}
        for element in () if root is None else root:
            target = element.get("Target", "")
            if element.get("TargetMode") != "External":
                target = PackURI.from_rel_ref(source.baseURI, target)
            relationships[element.get("Id", "")] = Relationship(element.get("Type", "").rpartition("/")[2], target)
        return relationships


def open_archive(path: Path) -> zipfile.ZipFile:
    with path.open("rb") as file:
        start = file.read(len(OLE_SIGNATURE))
    if not start:
        raise Refusal("The file is empty. Save or download it again.")
    if start == OLE_SIGNATURE:
        if ENCRYPTED_STREAM in path.read_bytes():
            raise Refusal("The file needs a password to open. Remove the password in Word and import it again.")
        raise Refusal("The file is in an older Office format, such as .doc. Save it from Word as .docx.")
    if not start.startswith(b"PK"):
        raise Refusal("The file is not a Word document, whatever its name says. Save it from Word as .docx.")
    try:
        return zipfile.ZipFile(path)
    except ZIP_ERRORS as error:
        raise Refusal(DAMAGED) from error
