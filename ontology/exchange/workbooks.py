"""A vocabulary as an Excel workbook, for people to read and edit."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import xlsxwriter

from core.errors import Refusal
from ontology.exchange.cells import RULE_COLUMNS, SETTINGS_COLUMNS, Cells, joined, rule_cells, settings_cells
from ontology.exchange.references import references_to
from ontology.exchange.term_tables import APPLIES_TO, COLUMNS, FACET_COLUMNS, FACETS_SHEET, RULES_SHEET, SETTINGS_SHEET
from ontology.exchange.vocabulary import Vocabulary
from ontology.terms import AppliesTo, Case, Kind, Term, Use

LONGEST_CELL = 32_767  # Excel's limit
_LAST_ROW = 1_048_575

_WIDTHS = {"definition": 70, "synonyms": 40, "iri": 40, "pattern": 40} | dict.fromkeys(
    ("automatic", "deprecated", "kind", "use", "case", "points", "within", "times", "threshold", "title weight"), 14
)
_USUAL_WIDTH = 28
_CHOICES = {"automatic": ["yes", "no"], "deprecated": ["yes", "no"], "kind": [*Kind], "use": [*Use], "case": [*Case]}
_CHOICES[APPLIES_TO] = [*AppliesTo]
_FOR_MILEPOST = ("iri", "export")
_HELP = [
    "Edit this workbook and import it again. Milepost shows what would change before anything does.",
    "To add a concept, add a row to Terms, and leave its iri empty.",
    "To rename or move one, change its row, and leave its iri as it is.",
    "Deleting a row deletes nothing in Milepost. To retire a concept, set deprecated to yes and fill in replaced by.",
    "Put | between several names in a cell. A | that is part of a name is written \\|.",
    "Where concepts share a name, a cell tells them apart by the iri, as in: Inlet <urn:example:1>.",
    "Label settings has a row for each label that is not used in the usual way. The label must be in Terms too.",
    "Rules has a row for each phrase or pattern that adds or takes points. A concept applies at its threshold.",
    "Leave the export column as it is. It lets Milepost tell your edits from those made on the site meanwhile.",
]


def write_workbook(vocabulary: Vocabulary) -> bytes:
    terms, names = vocabulary.terms, references_to(vocabulary.terms)
    settings = (
        {"term": names[term.iri], **settings_cells(text, it)} for term in terms for text, it in term.settings.items()
    )
    rules = ({"term": names[term.iri], **cells} for term in terms if term.rule for cells in rule_cells(term.rule))
    facets = (
        {"facet": name, "part of": vocabulary.wider.get(name, ""), APPLIES_TO: vocabulary.applies_to.get(name, "")}
        for name in vocabulary.facets
    )
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        _add_sheet(book, "Terms", COLUMNS, (_term_cells(term, names, vocabulary.export) for term in terms))
        _add_sheet(book, SETTINGS_SHEET, ["term", *SETTINGS_COLUMNS], settings)
        _add_sheet(book, RULES_SHEET, ["term", *RULE_COLUMNS], rules)
        _add_sheet(book, FACETS_SHEET, [*FACET_COLUMNS, APPLIES_TO], facets)
        sheet = book.add_worksheet("How to edit")
        sheet.set_column(0, 0, max(map(len, _HELP)))
        sheet.write_column(0, 0, _HELP)
    return file.getvalue()


def _term_cells(term: Term, names: Mapping[str, str], export: str) -> Cells:
    return {
        "facet": term.facet,
        "term": term.label,
        "broader": joined(names[iri] for iri in term.broader),
        "synonyms": joined(term.synonyms),
        "definition": term.definition,
        "related": joined(names[iri] for iri in term.related),
        "automatic": "" if term.automatic else "no",
        "deprecated": "yes" if term.deprecated else "",
        "replaced by": names.get(term.successor, ""),
        "iri": term.iri,
        "export": export,
    }


def _add_sheet(book: Any, title: str, columns: Sequence[str], rows: Iterable[Cells]) -> None:
    sheet = book.add_worksheet(title)
    # The format keeps what is typed as text too: 1-2 is no date, and =A no formula.
    text = {"num_format": "@", "valign": "top"}
    wrapped, grey = book.add_format(text | {"text_wrap": True}), book.add_format(text | {"font_color": "#666666"})
    sheet.write_row(0, 0, columns, book.add_format({"bold": True, "bg_color": "#E3ECF3", "bottom": 1}))
    for at, column in enumerate(columns):
        sheet.set_column(at, at, _WIDTHS.get(column, _USUAL_WIDTH), grey if column in _FOR_MILEPOST else wrapped)
        if column in _CHOICES:
            sheet.data_validation(1, at, _LAST_ROW, at, {"validate": "list", "source": [*map(str, _CHOICES[column])]})
    number = 0
    for number, cells in enumerate(rows, 1):
        for at, column in enumerate(columns):
            if len(cell := cells.get(column, "")) > LONGEST_CELL:
                raise Refusal(
                    f"“{cells['term']}” has more text under {column} than Excel can hold. Export OWL or SKOS."
                )
            if cell.startswith("<r>") and cell.endswith("</r>"):  # which XlsxWriter would take for its own markup
                sheet.write_rich_string(number, at, cell[0], wrapped, cell[1:])
            elif cell:
                sheet.write_string(number, at, cell)
    sheet.freeze_panes(1, columns.index("term") + 1 if "term" in columns else 0)
    sheet.autofilter(0, 0, number, len(columns) - 1)
