import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from benchmarks import assets
from core.errors import Refusal
from portal import background
from records import linking
from records.linkage.parts import Kind, parts_of
from records.linkage.thresholds import threshold_for
from records.models import Linkage, Register
from records.registers import delete_register, import_register, prepare_import
from tests.fixtures.forms import words_of
from tests.fixtures.judging import questions_in

REGISTERS = assets.generate(300)


def add_register(name, rows):
    return import_register(prepare_import(assets.as_csv(rows), f"{name}.csv", name), None)


def known_pairs(count):
    return assets.as_csv([{"left": left, "right": right} for left, right in list(REGISTERS.matches.items())[:count]])


@pytest.fixture
def registers(site):
    return add_register("Ledger", REGISTERS.ledger), add_register("Inventory", REGISTERS.inventory)


def test_codes_postcodes_and_streets_are_taken_out_of_the_text():
    parts = parts_of("pump cv-ald-0042 at 12 elm street, 84101 alder")
    assert parts.rest == "pump at alder"
    assert {(Kind.CODE, "cvald0042"), (Kind.NUMBER, "42"), (Kind.POSTCODE, "84101"), (Kind.STREET, "12 elm st")} <= {
        *parts.terms
    }


def test_the_threshold_prefers_no_link_to_a_wrong_one():
    trial = [(0.99, True)] * 200 + [(0.72, True)] * 50 + [(0.72, False)] * 20
    assert threshold_for(0.98, trial) == 0.75
    assert threshold_for(0.9, trial) == 0.5


def test_the_command_learns_from_known_pairs_and_makes_few_wrong_links(registers, tmp_path):
    (tmp_path / "pairs.csv").write_bytes(known_pairs(100))
    call_command(
        "link_registers",
        "ledger",
        "inventory",
        pairs=tmp_path / "pairs.csv",
        stdout=(out := io.StringIO()),
        stderr=io.StringIO(),
    )
    made = [it for it in csv.DictReader(io.StringIO(out.getvalue().lstrip("\ufeff"))) if it["linked by"] == "model"]
    right = sum(REGISTERS.matches.get(it["Ledger: Entry"]) == it["Inventory: UID"] for it in made)
    assert right >= 0.97 * len(made)
    assert right >= 0.5 * (len(REGISTERS.matches) - 100)


def test_reviewed_pairs_outlast_a_new_import_and_the_linkage(registers, admin_client):
    admin_client.post("/admin/records/linkage/", {"left": registers[0].pk, "right": registers[1].pk})
    while background.run_next():
        pass
    linkage = Linkage.objects.get()
    page, queue = f"/admin/records/linkage/{linkage.pk}/", f"/admin/records/linkage/{linkage.pk}/queue/"
    assert "What the scores rest on" in words_of(admin_client.get(page))
    question = questions_in(admin_client, queue)[0]
    admin_client.post(queue, {"question": question, "answer": "yes"})
    pair = tuple(map(int, question.split("-")))
    assert question not in questions_in(admin_client, queue)
    assert b"person" in b"".join(admin_client.get(f"{page}links.csv").streaming_content)

    with pytest.raises(Refusal, match="cannot be deleted"):
        delete_register(registers[0], None)
    linking.delete_linkage(linkage, None)
    add_register("Ledger", REGISTERS.ledger[::-1])
    assert linking.links_of(linking.add_linkage(*registers, None)) == {pair: None}
    admin_client.post(
        f"/admin/records/linkage/{Linkage.objects.get().pk}/",
        {"pairs": "", "file": SimpleUploadedFile("p.csv", known_pairs(3))},
    )
    assert len(linking.decisions_in(Linkage.objects.get())) >= 3


def test_a_register_is_previewed_before_it_is_imported(site, admin_client):
    file = SimpleUploadedFile("Routes.csv", b"Our routes\n\nRoute;County\nSR-12;Alder\nUS-89;<b>Basin\n")
    preview = admin_client.post("/admin/records/register/import/", {"file": file})
    assert "2 rows and 2 columns" in words_of(preview)
    assert not Register.objects.exists()
    admin_client.post("/admin/records/register/import/", {**preview.context["form"].data, "import": ""})
    background.run_next()
    rows = admin_client.get(f"/admin/records/register/{Register.objects.get().pk}/?q=basin")
    assert rows.context["rows"] == [["US-89", "<b>Basin"]]
    assert "<b>Basin" not in rows.text
