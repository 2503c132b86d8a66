import io
import json
import re
import zipfile

import pikepdf
import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from PIL import Image

from core.models import Item
from manuals import archives
from manuals.models import Manual, Section, SourceFile
from manuals.reading import isolation
from tests.fixtures.library import titles, word_file

SAMPLE_PDF = settings.ASSETS / "samples" / "manuals" / "sample-project-delivery-manual.pdf"


def import_manual(*arguments):
    output = io.StringIO()
    call_command("import_manual", *arguments, "--json", stdout=output)
    return json.loads(output.getvalue())


def encrypted(password):
    content = io.BytesIO()
    with pikepdf.open(SAMPLE_PDF) as pdf:
        pdf.save(content, encryption=pikepdf.Encryption(user=password, owner="owner"))
    return content.getvalue()


def stored_files(tmp_path):
    return [path for path in (tmp_path / "files").rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("manual.pdf", b"", "empty"),
        ("manual.pdf", b"Just text.", "not a PDF"),
        ("manual.pdf", SAMPLE_PDF.read_bytes()[:900], "damaged"),
        ("manual.pdf", encrypted("secret"), "password"),
        ("manual.docx", b"Just text.", "not a Word"),
        ("manual.exe", b"MZ", "type of file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_chapter_names_its_cause_and_leaves_nothing(site, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CommandError, match=f"{name}: .*{cause}"):
        import_manual(word_file(tmp_path / "good.docx", "# 1 Policy\nText."), tmp_path / name, "--title", "Hydraulics")
    assert (Manual.objects.count(), SourceFile.objects.count(), Item.objects.count()) == (0, 0, 0)
    assert stored_files(tmp_path) == []


def test_an_encrypted_pdf_that_opens_without_a_password_loads(site, tmp_path):
    (tmp_path / "manual.pdf").write_bytes(encrypted(""))
    import_manual(tmp_path / "manual.pdf")
    manual = Manual.objects.get()
    assert (manual.title, manual.short_names) == ("Sample Project Delivery Manual", "M 20-01")
    assert (manual.publisher, manual.editions.get().year) == ("Example Department of Transportation", 2026)


def test_a_file_that_takes_too_long_is_stopped(site, monkeypatch):
    monkeypatch.setattr(isolation, "MOST_SECONDS", 0)
    with pytest.raises(CommandError, match="took more than"):
        import_manual(SAMPLE_PDF)


def test_one_bad_file_in_a_folder_does_not_stop_the_others(site, tmp_path):
    (folder := tmp_path / "manuals").mkdir()
    (folder / "bad.pdf").write_text("Just text.")
    word_file(folder / "good.docx", "# 1 Policy\nText.")
    with pytest.raises(CommandError, match=r"bad\.pdf"):
        import_manual(folder)
    assert titles() == ["Policy"]


def test_the_same_file_twice_is_noticed(site, tmp_path):
    path = word_file(tmp_path / "manual.docx", "# 1 Policy\nText.")
    first, second = import_manual(path), import_manual(path)
    assert second["sections"] == first["sections"]
    assert "same file already" in second["warnings"][0]
    assert (Manual.objects.count(), len(stored_files(tmp_path))) == (1, 1)


def test_a_dry_run_shows_what_an_import_stores(site, tmp_path):
    path = word_file(tmp_path / "manual.docx", "# 1 Policy\nUse <care> & skill.\n## 1.1 Scope\nAll roads.")
    preview = import_manual(path, "--dry-run")
    assert (Manual.objects.count(), stored_files(tmp_path)) == (0, [])
    assert import_manual(path) == preview
    first = preview["sections"][0]
    assert (first["number"], first["title"], first["depth"], first["text"]) == ("1", "Policy", 1, "Use <care> & skill.")
    assert first["html"] == "<p>Use &lt;care&gt; &amp; skill.</p>"


def test_the_original_file_is_kept(site, client):
    import_manual(SAMPLE_PDF)
    response = client.get(SourceFile.objects.get().get_absolute_url())
    assert b"".join(response.streaming_content) == SAMPLE_PDF.read_bytes()


def test_a_revised_file_finds_its_manual_after_a_renaming(site, tmp_path):
    import_manual(word_file(tmp_path / "manual.docx", "# 1 Policy\n12 inches."))
    Manual.objects.update(title="Another title")
    import_manual(word_file(tmp_path / "manual.docx", "# 1 Policy\n24 inches."))
    assert (Manual.objects.count(), titles("12"), titles("24")) == (1, [], ["Policy"])


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_a_zip_is_one_manual_in_natural_order(site, tmp_path):
    def chapter(title):
        return word_file(tmp_path / "chapter.docx", f"# 1 {title}\nText.").read_bytes()

    pumps = chapter("Pumps")
    members = {"a/ch10.docx": pumps, "../ch2.docx": chapter("Culverts"), "copy.docx": pumps, "logo.png": b"x"}
    path = zipped(tmp_path / "Drainage Guide.zip", members | {"__MACOSX/._ch2.docx": b"x"})
    preview = import_manual(path, "--dry-run")
    assert import_manual(path) == preview
    assert (Manual.objects.get().title, titles()) == ("Drainage Guide", ["Culverts", "Pumps"])
    assert ["logo.png" in preview["warnings"][0], "copy.docx was left out" in preview["warnings"][1]] == [True, True]


def test_a_zip_past_a_limit_or_without_a_manual_is_refused(site, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MOST_UNPACKED", 1000)
    cases = {
        "unpacks to more": {"a.pdf": b"0" * 1001},
        "501 files": {f"{number}.pdf": b"0" for number in range(501)},
        "no file of a type": {"inner.zip": b"0"},
    }
    for cause, members in cases.items():
        with pytest.raises(CommandError, match=cause):
            import_manual(zipped(tmp_path / "manual.zip", members))
    (tmp_path / "manual.zip").write_text("Just text.")
    with pytest.raises(CommandError, match="not a zip"):
        import_manual(tmp_path / "manual.zip")


def test_a_crop_is_drawn_on_first_view_and_no_other_can_be_asked_for(site, client):
    import_manual(SAMPLE_PDF)
    section = Section.objects.filter(html__contains="As printed on page").first()
    link = re.search(r'href="(/sources/[^"]+png)"', client.get(section.get_absolute_url()).text)[1]
    picture = Image.open(io.BytesIO(b"".join(client.get(link).streaming_content)))
    assert picture.width > 600
    assert picture.convert("L").getextrema() == (0, 255)
    assert client.get(re.sub(r"page-\d+-\d+", "page-1-0", link)).status_code == 404


def test_the_lines_of_a_cover_are_no_headings(site):
    sections = import_manual(SAMPLE_PDF.with_name("sample-hydraulics-manual.docx"), "--dry-run")["sections"]
    assert [section["title"] for section in sections[:2]] == ["Front matter", "Introduction"]
