"""A table of terms. It needs no more than the column term, and has a place for all that an export holds."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from core.errors import Refusal
from core.text.tables import Row, read_table
from ontology.exchange.cells import parts, read_applies_to, read_rule, read_settings, yes_or_no
from ontology.exchange.entries import Entry, identify, new_term, spell_facets_alike
from ontology.exchange.facets import nesting
from ontology.exchange.hierarchy import break_cycles
from ontology.exchange.references import References, label_in
from ontology.exchange.vocabulary import LONGEST_MARK, Vocabulary, escaped, one_line, other_names, summary, tidy
from ontology.terms import LONGEST_LABEL, Term, usual_settings

# Each with the field of Term that it states.
_OPTIONAL = {
    "broader": "broader",
    "synonyms": "synonyms",
    "definition": "definition",
    "related": "related",
    "automatic": "automatic",
    "deprecated": "deprecated",
    "replaced by": "successor",
}
COLUMNS = ("facet", "term", *_OPTIONAL, "iri", "export")
FACET_COLUMNS = ("facet", "part of")
APPLIES_TO = "applies to"  # a column of the facets, or else of the terms
SETTINGS_SHEET, RULES_SHEET, FACETS_SHEET = "Label settings", "Rules", "Facets"


def read_term_table(data: bytes, name: str, known: Sequence[Term]) -> Vocabulary:
    sheets: dict[str, list[Row]] = {"": [], SETTINGS_SHEET: [], RULES_SHEET: []}
    for row in read_table(data, name, required=["term"]):
        sheets[row.sheet if row.sheet in sheets and {"label", "phrase"} & row.cells.keys() else ""].append(row)
    rows = sheets[""]
    entries = [entry for row in rows if (entry := _entry(row, name)).label]
    if not entries:
        raise Refusal(f"{name} has no terms below its header.")
    facet_rows = _facet_rows(data, name) if rows[0].sheet and "iri" in rows[0].cells else []
    declared = _declared_facets(facet_rows)
    spell_facets_alike(entries, [*dict.fromkeys(term.facet for term in known), *declared])
    placed = list(zip(entries, identify(entries, known, name), strict=True))
    warnings = _doubts(rows) + _describe(placed)
    references = References([term for _, term in placed], known)
    warnings += _link(placed, references, name)
    warnings += _add_settings_and_rules(sheets[SETTINGS_SHEET], sheets[RULES_SHEET], references, name)

    terms = list(references.in_file.values())
    facets = list(dict.fromkeys([*declared, *(term.facet for term in terms)]))
    wider, loops = nesting({facet: above for facet, above in declared.items() if above})
    columns = {column for row in rows for column in row.cells}
    unstated = {field for column, field in _OPTIONAL.items() if column not in columns}
    # A sheet without rows cannot be seen, but the sheet of facets shows that the workbook is whole.
    unstated |= {it for it, of in (("settings", SETTINGS_SHEET), ("rule", RULES_SHEET)) if not (declared or sheets[of])}
    export = next((mark[:LONGEST_MARK] for row in rows if (mark := row.cells.get("export"))), "")
    stated = [(_facet_in(row, "facet"), row) for row in facet_rows]
    if APPLIES_TO in columns:
        by_place = {row.place: row for row in rows}
        stated += [(term.facet, by_place[entry.place]) for entry, term in placed]
    applies_to = read_applies_to(
        (facet, cell, f"{name}, {row.place}") for facet, row in stated if (cell := row.cells.get(APPLIES_TO))
    )
    warnings += break_cycles(terms) + loops
    return Vocabulary(terms, facets, warnings, wider, "", export, frozenset(unstated), applies_to=applies_to)


def _entry(row: Row, name: str) -> Entry:
    place, exported = f"{name}, {row.place}", bool(row.cells.get("export"))
    # What Milepost has written is taken as it stands.
    cells = row.cells if exported else {column: tidy(cell) for column, cell in row.cells.items()}
    facet, label, successor = (one_line(cells.get(column, "")) for column in ("facet", "term", "replaced by"))
    broader, related, synonyms = (parts(cells.get(column, "")) for column in ("broader", "related", "synonyms"))
    for text in (facet, label, *map(label_in, broader), *synonyms):
        if len(text) > LONGEST_LABEL:
            raise Refusal(
                f"{place}: “{text[:40]}…” is longer than {LONGEST_LABEL} characters. "
                "Shorten it, or separate several names with |."
            )
    if (iri := cells.get("iri", "")) and not re.match(r"[A-Za-z][\w+.-]*:\S", iri):
        raise Refusal(f"{place}: “{iri[:40]}” is not an IRI, such as http://example.org/culvert. Empty the cell.")
    return Entry(
        row.place,
        escaped(iri),
        facet,
        label,
        broader,
        related,
        successor,
        synonyms,
        cells.get("definition", ""),
        yes_or_no(cells, "automatic", True, place),
        yes_or_no(cells, "deprecated", bool(successor), place),
    )


def _facet_rows(data: bytes, name: str) -> list[Row]:
    with suppress(Refusal):  # there is no such sheet
        return [row for row in read_table(data, name, required=FACET_COLUMNS) if row.sheet == FACETS_SHEET]
    return []


def _facet_in(row: Row, column: str) -> str:
    return one_line(row.cells[column])[:LONGEST_LABEL]


def _declared_facets(rows: list[Row]) -> dict[str, str]:
    """In their order, each with the one that it is part of or ""."""
    pairs = [[_facet_in(row, column) for column in FACET_COLUMNS] for row in rows]
    declared = {facet: wider for facet, wider in pairs if facet}
    return declared | {wider: "" for wider in declared.values() if wider and wider not in declared}


def _looks_like_a_list(cell: str) -> bool:
    return "|" not in cell and any(mark in cell for mark in ",;\n")


def _doubts(rows: list[Row]) -> list[str]:
    filled = dict.fromkeys(column for row in rows for column, cell in row.cells.items() if cell)
    typed = (row for row in rows if not row.cells.get("export"))
    lists = [row.place for row in typed if _looks_like_a_list(row.cells.get("synonyms", ""))]
    return [
        *summary(
            "Columns that were not read", [f"“{column}”" for column in filled if column not in (*COLUMNS, APPLIES_TO)]
        ),
        *summary("Rows without a term were skipped", [row.place for row in rows if not tidy(row.cells["term"])]),
        *summary("Only | separates synonyms, so a comma, semicolon or line break was kept within one", lists),
    ]


def _describe(placed: list[tuple[Entry, Term]]) -> list[str]:
    conflicts = []
    for entry, term in placed:
        term.synonyms = other_names(term.label, [*term.synonyms, *entry.synonyms])
        term.automatic &= entry.automatic
        term.deprecated |= entry.deprecated
        term.definition = term.definition or entry.definition
        if entry.definition not in ("", term.definition):
            conflicts.append(f"“{term.label}” ({entry.place})")
    return summary("Terms with a second definition kept their first", conflicts)


def _link(placed: list[tuple[Entry, Term]], references: References, name: str) -> list[str]:
    warnings: list[str] = []
    missing: list[str] = []

    def found(cells: list[str], entry: Entry, term: Term) -> list[str]:
        others = {cell: references.find(cell, term, f"{name}, {entry.place}") for cell in cells if cell}
        missing.extend(f"“{cell}” ({entry.place})" for cell, other in others.items() if not other)
        return [other.iri for other in others.values() if other]

    for entry, term in placed:
        for cell in entry.broader:
            if not (parent := references.find(cell, term, f"{name}, {entry.place}")):
                parent = references.add(new_term(label_in(cell), term.facet))
                warnings.append(f"The broader term “{parent.label}” ({entry.place}) was not found, so it was created.")
            if parent.iri not in term.broader:
                term.broader.append(parent.iri)
    for entry, term in placed:
        if entry.related:
            term.related = sorted({*term.related, *found(entry.related, entry, term)} - {term.iri})
        if entry.successor and term.deprecated:
            term.successor = next((iri for iri in found([entry.successor], entry, term) if iri != term.iri), "")
    return warnings + summary("Links to terms that are neither in the file nor here were dropped", missing)


def _add_settings_and_rules(settings: list[Row], clauses: list[Row], references: References, name: str) -> list[str]:
    strays = []

    def owner(row: Row) -> Term | None:
        term = references.find(one_line(row.cells["term"]), None, f"{name}, {row.place}")
        return term and references.in_file.get(term.iri)

    for row in settings:
        text = one_line(row.cells.get("label", ""))
        if (term := owner(row)) and text in term.labels:
            term.settings[text] = read_settings(row.cells, usual_settings(text).kind, f"{name}, {row.place}")
        else:
            strays.append(row.place)
    rules = defaultdict(list)
    for row in clauses:
        if term := owner(row):
            rules[term.iri].append((f"{name}, {row.place}", row.cells))
        else:
            strays.append(row.place)
    for iri, rows in rules.items():
        references.in_file[iri].rule = read_rule(rows)
    return summary("Settings and rules were skipped where the table of terms lacks their term or label", strays)
