import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from core.errors import Refusal
from core.models import HistoryEntry
from records.models import Register, Row
from records.registers import delete_register, import_register, prepare_import

pytestmark = pytest.mark.django_db

PROJECTS = "Name,PIN,County\nMill Creek,007,King\nElk River,012,Pierce\nDry Gulch,130,King\n"
heard = []


def listen(register):
    heard.append((register.revision, register.present_rows.count(), connection.savepoint_ids != []))


def fail(register):
    raise Refusal("No.")


def load(text, key=None):
    return import_register(prepare_import(text.encode(), "projects.csv", "Projects", key), None)


def ids(register, column="Name"):
    return {cells[column]: pk for pk, cells in register.cells_by_row()}


def test_a_register_has_its_columns_a_proposed_key_and_codes_with_their_zeros():
    register = load(PROJECTS)
    assert (register.columns, register.key_column, register.size) == (["Name", "PIN", "County"], "PIN", 3)
    assert [row.key for row in register.present_rows] == ["007", "012", "130"]
    assert HistoryEntry.objects.get().summary == "Imported projects.csv as “Projects”: 3 rows and 3 columns"


@pytest.mark.parametrize(
    "text", [",Lat,County\n0,47.1,King\n1,47.2,King\n", "Built,County\n2020-01-02,A\n2021-03-04,A\n"]
)
def test_a_row_counter_a_measure_or_a_date_is_not_proposed_as_key(text):
    assert load(text).key_column == ""


@pytest.mark.parametrize(
    "again",
    [
        "Name,PIN,County\nDry Gulch,130,Lewis\nElk River,012,Pierce\nMill Creek,007,King\n",
        "name;pin;Route\nMill Creek;7;5\nElk River;12;90\nDry Gulch;130;2\n",
        "Name,Project ID,County\nMill Creek,007,Lewis\nElk River,012,Lewis\nDry Gulch,130,Lewis\n",
    ],
    ids=["reordered and edited", "zeros lost and columns changed", "key renamed"],
)
def test_rows_keep_their_identity(again):
    before = ids(load(PROJECTS))
    register = load(again)
    assert ids(register) == before
    assert register.revision == 2
    assert [row.cells["Name"] for row in register.present_rows] == [
        it.replace(";", ",").split(",")[0] for it in again.splitlines()[1:]
    ]


@pytest.mark.parametrize("key", ["PIN", ""])
def test_a_row_that_goes_and_comes_back_is_the_same_row(key):
    before = ids(load(PROJECTS, key))
    assert "Elk River" not in ids(load(PROJECTS.replace("Elk River,012,Pierce\n", "")))
    assert ids(load(PROJECTS)) == before
    assert Row.objects.count() == 3


def test_rows_keep_their_identity_when_the_key_column_is_changed():
    before = ids(load(PROJECTS, ""))
    assert ids(load(PROJECTS.replace("King", "Lewis"), "name")) == before


def test_a_new_key_is_a_new_row_however_alike():
    before = ids(load(PROJECTS))
    assert ids(load(PROJECTS.replace("007", "008")))["Mill Creek"] not in before.values()


def test_rows_with_one_key_are_told_apart_by_content():
    before = ids(load(PROJECTS + "Mill Pond,007,King\n", "PIN"))
    again = "Name,PIN,County\nMill Pond,007,King\nMill Creek,007,Lewis\nElk River,012,Pierce\nDry Gulch,130,King\n"
    assert "such as “007”" in prepare_import(again.encode(), "a.csv", "projects").warnings[0]
    assert ids(load(again)) == before


def test_the_hook_hears_of_each_change_in_its_transaction(settings):
    settings.REGISTER_CHANGED = [f"{__name__}.listen"]
    heard.clear()
    load(PROJECTS)
    load("A title\n\n" + PROJECTS)
    load(PROJECTS + "Fox Run,131,King\n")
    assert heard == [(1, 3, True), (2, 4, True)]
    settings.REGISTER_CHANGED = [f"{__name__}.fail"]
    with pytest.raises(Refusal):
        load(PROJECTS)
    assert Register.objects.get().present_rows.count() == 4


def test_an_import_that_was_overtaken_is_refused():
    first, second = (prepare_import(PROJECTS.encode(), "a.csv", "Projects") for _ in range(2))
    import_register(first, None)
    with pytest.raises(Refusal, match="Someone else"):
        import_register(second, None)
    assert Row.objects.count() == 3


@pytest.mark.parametrize(
    ("text", "key", "message"),
    [
        ("", None, "is empty"),
        ("Name,PIN\n", None, "no rows below its header"),
        (PROJECTS, "Route", "no column named “Route”"),
        (PROJECTS + "Fox Run,131,King\n", "County", "Choose another key"),
        (",".join(["c"] * 501) + "\n" + ",".join(["1"] * 501), None, "more than 500 columns"),
    ],
)
def test_a_file_that_cannot_be_a_register_is_refused(text, key, message):
    with pytest.raises(Refusal, match=message):
        load(text, key)
    assert not Register.objects.exists()


def test_deleting_a_register_takes_its_rows():
    delete_register(load(PROJECTS), None)
    assert not Row.objects.exists()


def test_the_command_imports_or_only_tells(tmp_path, monkeypatch):
    (path := tmp_path / "projects.csv").write_text(PROJECTS)
    call_command("import_register", path, "--dry-run", "--json", stdout=(out := StringIO()))
    assert json.loads(out.getvalue())["rows"][0] == {"Name": "Mill Creek", "PIN": "007", "County": "King"}
    assert not Register.objects.exists()
    call_command("import_register", path, "--key", "name", stdout=StringIO())
    assert Register.objects.values_list("name", "key_column", "size").get() == ("projects", "Name", 3)
    monkeypatch.setattr("portal.management.commands.import_register.MOST_BYTES", 10)
    with pytest.raises(CommandError, match="larger than"):
        call_command("import_register", path)
