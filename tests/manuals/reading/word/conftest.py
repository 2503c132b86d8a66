from io import BytesIO

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from manuals.reading.word.reader import read_word

NAMESPACES = (
    nsdecls("w", "m", "r", "a", "c", "wp")
    + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:v="urn:schemas-microsoft-com:vml"'
)


class WordFile:
    """A file under construction: python-docx for what it can write, and XML for the rest."""

    def __init__(self, path):
        self.path = path
        self.document = docx.Document()

    @staticmethod
    def run(text, properties=""):
        return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    @staticmethod
    def field(instruction, result=None):
        mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
        middle = "" if result is None else mark("separate") + result
        return f"{mark('begin')}<w:r><w:instrText>{instruction}</w:instrText></w:r>{middle}{mark('end')}"

    @staticmethod
    def elements(xml):
        return list(parse_xml(f"<w:body {NAMESPACES}>{xml}</w:body>"))

    def xml(self, xml):
        for element in self.elements(xml):
            self.document.element.body.sectPr.addprevious(element)
        return self

    def paragraph(self, *content, style="", properties=""):
        runs = "".join(piece if piece.startswith("<") else self.run(piece) for piece in content)
        style = style and f'<w:pStyle w:val="{style}"/>'
        return self.xml(f"<w:p><w:pPr>{style}{properties}</w:pPr>{runs}</w:p>")

    def part(self, name, xml, kind, content_type=CONTENT_TYPE.XML):
        content = xml.replace(">", f" {NAMESPACES}>", 1).encode() if isinstance(xml, str) else xml
        part = Part(PackURI(f"/word/{name}"), content_type, content, self.document.part.package)
        return self.document.part.relate_to(part, getattr(RELATIONSHIP_TYPE, kind))

    def picture(self, image_format="PNG"):
        content = BytesIO()
        Image.new("RGB", (40, 20), "red").save(content, image_format)
        content.seek(0)
        return self.document.add_picture(content, width=docx.shared.Inches(1))

    def read(self):
        self.document.save(self.path)
        return read_word(self.path)

    def texts(self):
        return [block.text for block in self.read().blocks]

    def headings(self):
        return [(block.level, block.number, block.text) for block in self.read().blocks if block.kind == "heading"]

    def removed(self):
        return [(removal.reason, removal.text) for removal in self.read().removed]


@pytest.fixture
def word(tmp_path):
    return WordFile(tmp_path / "manual.docx")
