"""The rows of a spreadsheet of references, whatever its columns are called."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.errors import Refusal
from core.text.tables import Row, read_table

MOST_BYTES = 20_000_000
MOST_ROWS = 20_000  # many times the longest list of deliverables
LONGEST_CELL = 5000
CONCEPT_COLUMNS = ("concept", "deliverable", "deliverable name", "term", "tag", "label", "subject", "topic", "name")
_REFERENCES = re.compile(r"(?!.*(?:\bid|\bno\.?|number|#)$).*\b(?:reference|citation|ref)s?\b")


class Entry(NamedTuple):
    line: int
    sheet: str
    concept: str
    cells: list[str]  # of citations
    manual: str = ""
    edition: str = ""
    continues: bool = False  # its concept is that of the row above

    @property
    def place(self) -> str:
        return f"{self.sheet}, row {self.line}" if self.sheet else f"Row {self.line}"


class Sheet(NamedTuple):
    entries: list[Entry]
    columns: list[str]  # those that were read


def read_sheet(data: bytes, name: str, concepts: str = "", references: str = "") -> Sheet:
    """`concepts` and `references` name the columns, where those have unusual headings."""
    if len(data) > MOST_BYTES:
        raise Refusal(f"{name} is larger than {MOST_BYTES // 10**6} MB. Split it into smaller files.")
    concepts, references = (" ".join(it.split()).lower() for it in (concepts, references))
    column, rows = _rows(data, name, concepts, references)
    if len(rows) > MOST_ROWS:
        raise Refusal(f"{name} has more than {MOST_ROWS:,} rows. Split it into smaller files.")
    entries, used = list[Entry](), {column: None}
    for row in rows:
        cited, concept = dict(_cited(row, references)), " ".join(row.cells[column].split())
        source = {it: row.cells[it] for it in ("manual", "edition") if it in row.cells and it not in cited}
        if max(map(len, [concept, *cited.values(), *source.values()])) > LONGEST_CELL:
            raise Refusal(f"{name}, {row.place}: a cell has more than {LONGEST_CELL:,} characters. Divide the row.")
        used |= dict.fromkeys([*source, *cited])
        cells = list(filter(None, cited.values()))
        continues = not concept and bool(entries) and entries[-1].sheet == row.sheet
        if concept or cells or source.get("manual"):
            manual, edition = source.get("manual", ""), source.get("edition", "")
            concept = entries[-1].concept if continues else concept
            entries.append(Entry(row.line, row.sheet, concept, cells, manual, edition, continues))
    return Sheet(entries, list(used))


def _rows(data: bytes, name: str, concepts: str, references: str) -> tuple[str, list[Row]]:
    refusals = []
    for column in [concepts] if concepts else CONCEPT_COLUMNS:
        try:
            rows = read_table(data, name, [column, *filter(None, [references])])
        except Refusal as refusal:
            if "has no column named" not in str(refusal):
                raise
            refusals.append(refusal)
            continue
        if any(any(_cited(row, references)) for row in rows):
            return column, rows
        found = ", ".join(f"“{it}”" for it in (rows[0].cells if rows else ()))
        cause = f"no column named “references”. The columns found are {found}. Rename one, or say which it is"
        refusals.insert(0, Refusal(f"{name} has {cause if rows else 'no rows below its header'}."))
    raise refusals[0]


def _cited(row: Row, references: str) -> Iterator[tuple[str, str]]:
    """The columns that cite, each with its text."""
    if named := [references] if references else list(filter(_REFERENCES.match, row.cells)):
        yield from ((it, row.cells[it]) for it in named)
        return
    chapter, section = (
        next((it for it in row.cells if re.fullmatch(rf"(manual )?{kind}(s|\(s\))?", it)), "")
        for kind in ("chapter", "section")
    )
    within, sections = row.cells.get(chapter, ""), row.cells.get(section, "")
    within = f"Chapter {within}" if within[:1].isdigit() else within
    if within and sections:
        within, sections = "", f"{within}, {'Section ' * sections[:1].isdigit()}{sections}"
    yield from ((column, text) for column, text in ((chapter, within), (section, sections)) if column)
    if not chapter and not section and "manual" in row.cells:
        yield "manual", row.cells["manual"]
