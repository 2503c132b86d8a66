import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from PIL import Image

from core.errors import Refusal
from manuals.reading import older_formats
from manuals.reading.formats import read
from manuals.reading.libreoffice import find_libreoffice

OLE = b"\xd0\xcf\x11\xe0" + bytes(600)
RTF = rb"{\rtf1\ansi {\b 1.1 Inlets}\par Cover is 10{\super 3} mm.\par}"
needs_libreoffice = pytest.mark.skipif(not find_libreoffice(), reason="LibreOffice is not installed")


def read_bytes(folder, name, content):
    (folder / name).write_bytes(content)
    return read(folder / name, print)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", OLE, "not a Word document"),
        ("a.docx", OLE + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.doc", bytes(range(256)), "not a Word document"),
        ("a.odt", b"Just words", "not a Word document"),
        ("a.rtf", RTF[:-20], "cut short"),
        ("a.docx", b"<html><p>Not found", "not a Word document"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_is_not_what_its_name_says_is_refused(tmp_path, name, content, cause):
    with pytest.raises(Refusal, match=cause):
        read_bytes(tmp_path, name, content)


def test_a_web_page_that_was_exported_as_doc_is_read(tmp_path):
    assert read_bytes(tmp_path, "a.doc", b"<html><h1>Inlets</h1>").blocks[0].text == "Inlets"


def test_without_libreoffice_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(older_formats, "find_libreoffice", lambda: None)
    with pytest.raises(Refusal, match="LibreOffice, which is not installed"):
        read_bytes(tmp_path, "a.rtf", RTF)


@needs_libreoffice
def test_rich_text_is_read(tmp_path):
    assert [block.text for block in read_bytes(tmp_path, "a.rtf", RTF).blocks] == ["Inlets", "Cover is 10³ mm."]


@needs_libreoffice
def test_a_damaged_doc_is_not_read_as_text(tmp_path):
    with pytest.raises(Refusal, match="damaged"):
        read_bytes(tmp_path, "a.doc", OLE + "WordDocument".encode("utf-16-le") + b"words " * 200)


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def parse_request(self):
            self.server.requests.append(self.raw_requestline)
            return False

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests = []
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()


@needs_libreoffice
def test_libreoffice_follows_no_link(tmp_path, server):
    (tmp_path / "private.txt").write_text("Private")
    Image.new("RGB", (9, 9)).save(tmp_path / "private.png")
    body = "".join(
        f'<text:section text:name="s{index}"><text:section-source xlink:href="{folder}/private.txt"/><text:p/>'
        '</text:section><text:p>Saved<draw:frame svg:width="1in" svg:height="1in">'
        f'<draw:image xlink:href="{folder}/private.png"/></draw:frame></text:p>'
        for index, folder in enumerate([tmp_path.as_uri(), f"http://127.0.0.1:{server.server_port}"])
    )
    names = {"office": "office", "text": "text", "draw": "drawing", "svg": "svg-compatible", "manifest": "manifest"}
    spaces = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in names.items())
    entry = '<manifest:file-entry manifest:full-path="{}" manifest:media-type="{}"/>'.format
    entries = entry("/", older_formats.ODT_TYPE.decode()) + entry("content.xml", "text/xml")
    with zipfile.ZipFile(tmp_path / "a.odt", "w") as archive:
        archive.writestr("mimetype", older_formats.ODT_TYPE)
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}>{entries}</manifest:manifest>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces} xmlns:xlink="http://www.w3.org/1999/xlink">'
            f"<office:body><office:text>{body}</office:text></office:body></office:document-content>",
        )
    document = read(tmp_path / "a.odt", print)
    assert [block.text for block in document.blocks] == ["Saved", "Saved"]
    assert (server.requests, document.pictures) == ([], {})
