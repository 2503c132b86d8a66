"""A table of terms. It needs no more than the column term, and has a place for all that an export holds."""

import re
import unicodedata
import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from core.errors import Refusal
from core.text.tables import Row, read_table
from ontology.exchange.cells import parts, read_rule, read_settings, yes_or_no
from ontology.exchange.facets import DEFAULT_FACET, nesting
from ontology.exchange.hierarchy import break_cycles, inherit
from ontology.exchange.references import Labels, References, ambiguous, label_in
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
SETTINGS_SHEET, RULES_SHEET, FACETS_SHEET = "Label settings", "Rules", "Facets"


@dataclass
class _Entry:
    place: str
    iri: str
    facet: str
    label: str
    broader: list[str]  # references, as are the next two
    related: list[str]
    successor: str
    synonyms: list[str]
    definition: str
    automatic: bool
    deprecated: bool


def read_term_table(data: bytes, name: str, known: Sequence[Term]) -> Vocabulary:
    sheets: dict[str, list[Row]] = {"": [], SETTINGS_SHEET: [], RULES_SHEET: []}
    for row in read_table(data, name, required=["term"]):
        sheets[row.sheet if row.sheet in sheets and {"label", "phrase"} & row.cells.keys() else ""].append(row)
    rows = sheets[""]
    entries = [entry for row in rows if (entry := _entry(row, name)).label]
    if not entries:
        raise Refusal(f"{name} has no terms below its header.")
    declared = _declared_facets(data, name) if rows[0].sheet and "iri" in rows[0].cells else {}
    _spell_facets_alike(entries, [*dict.fromkeys(term.facet for term in known), *declared])
    placed = list(zip(entries, _identify(entries, known, name), strict=True))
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
    return Vocabulary(terms, facets, warnings + break_cycles(terms) + loops, wider, "", export, frozenset(unstated))


def _entry(row: Row, name: str) -> _Entry:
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
    return _Entry(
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


def _declared_facets(data: bytes, name: str) -> dict[str, str]:
    """In their order, each with the one that it is part of or ""."""
    rows: list[Row] = []
    with suppress(Refusal):  # there is no such sheet
        rows = [row for row in read_table(data, name, required=FACET_COLUMNS) if row.sheet == FACETS_SHEET]
    pairs = [[one_line(row.cells[column])[:LONGEST_LABEL] for column in FACET_COLUMNS] for row in rows]
    declared = {facet: wider for facet, wider in pairs if facet}
    return declared | {wider: "" for wider in declared.values() if wider and wider not in declared}


def _looks_like_a_list(cell: str) -> bool:
    return "|" not in cell and any(mark in cell for mark in ",;\n")


def _doubts(rows: list[Row]) -> list[str]:
    filled = dict.fromkeys(column for row in rows for column, cell in row.cells.items() if cell)
    typed = (row for row in rows if not row.cells.get("export"))
    lists = [row.place for row in typed if _looks_like_a_list(row.cells.get("synonyms", ""))]
    return [
        *summary("Columns that were not read", [f"“{column}”" for column in filled if column not in COLUMNS]),
        *summary("Rows without a term were skipped", [row.place for row in rows if not tidy(row.cells["term"])]),
        *summary("Only | separates synonyms, so a comma, semicolon or line break was kept within one", lists),
    ]


def _spell_facets_alike(entries: list[_Entry], known: Sequence[str]) -> None:
    """A facet's name is typed again in every row, so a slip of case or a closing period must not split it."""

    def key(facet: str) -> str:
        return unicodedata.normalize("NFKC", facet).casefold().rstrip(".:")

    spellings = {key(facet): facet for facet in known}
    counts = Counter(entry.facet for entry in entries)
    for facet in sorted(counts, key=lambda facet: (-counts[facet], len(facet), not facet.isascii())):
        spellings.setdefault(key(facet), facet)
    chosen = {facet: facet if facet in known else spellings[key(facet)] for facet in counts}
    for entry in entries:
        entry.facet = chosen[entry.facet]


def _identify(entries: list[_Entry], known: Sequence[Term], name: str) -> list[Term]:
    """The term of each entry. Entries that mean the same term get the same object."""
    terms = _with_iris([entry for entry in entries if entry.iri], entries, known, name)
    if all(entry.iri for entry in entries):
        return [terms[entry.iri] for entry in entries]
    site = Labels([*terms.values(), *(term for term in known if term.iri not in terms)])

    def term_for(label: str, facet: str, match: Term | None = None) -> Term:
        match = site.by_facet(label).get(facet.casefold()) or match
        term = Term(match.iri, label, facet) if match else _new_term(label, facet)
        return terms.setdefault(term.iri, term)

    named = Labels([term_for(entry.label, entry.facet) for entry in entries if entry.facet and not entry.iri])
    inferred = _infer_facets(entries, site)

    def without_facet(entry: _Entry) -> Term:
        facet = inferred[entry.label.casefold()]
        parents = [named.by_facet(label) or site.by_facet(label) for label in entry.broader]
        if parents and not named.by_facet(entry.label) and all(len(namesakes) > 1 for namesakes in parents):
            raise ambiguous(f"{name}, {entry.place}", entry.broader[0], parents[0], "Fill in the row's facet.")
        namesakes = named.by_facet(entry.label) or site.by_facet(entry.label)
        if len(namesakes) > 1:
            hint = inferred[label_in(entry.broader[0]).casefold()] if entry.broader else DEFAULT_FACET
            if hint.casefold() in namesakes:
                facet = namesakes[hint.casefold()].facet
            elif not entry.broader:
                raise ambiguous(f"{name}, {entry.place}", entry.label, namesakes, "Fill in the row's facet.")
        return term_for(entry.label, facet, site.only(entry.label) if not named.by_facet(entry.label) else None)

    return [terms.get(it.iri) or (term_for(it.label, it.facet) if it.facet else without_facet(it)) for it in entries]


def _with_iris(identified: list[_Entry], entries: list[_Entry], known: Sequence[Term], name: str) -> dict[str, Term]:
    facets = {term.iri: term.facet for term in known}
    inferred = _infer_facets(entries, Labels(known)) if not all(it.facet for it in identified) else {}
    terms: dict[str, Term] = {}
    for entry in identified:
        facet = entry.facet or facets.get(entry.iri) or inferred[entry.label.casefold()]
        first = terms.setdefault(entry.iri, Term(entry.iri, entry.label, facet))
        if first.label.casefold() != entry.label.casefold():
            raise Refusal(
                f"{name}, {entry.place}: “{entry.label}” has the same iri as “{first.label}”. "
                "If it is a new concept, empty its iri cell."
            )
    return terms


def _infer_facets(entries: list[_Entry], site: Labels) -> dict[str, str]:
    """A facet for each label in the table: the one given with it, else its parent's, else the site's, else Topic."""
    parents: dict[str, list[str]] = defaultdict(list)
    facets: dict[str, str] = {}
    for entry in entries:
        parents[entry.label.casefold()] += [label_in(it).casefold() for it in entry.broader]
        if entry.facet:
            facets.setdefault(entry.label.casefold(), entry.facet)
    labels = dict.fromkeys([*parents, *(parent for above in parents.values() for parent in above)])
    for label in labels:
        if not parents.get(label) and (namesakes := site.by_facet(label)):
            facets.setdefault(label, next(iter(namesakes.values())).facet)
    for entry in entries:
        for label in (label_in(it).casefold() for it in entry.broader):
            # A broader term that is nowhere will be created beside its child.
            held = site.only(entry.label)
            if label not in parents and (facet := entry.facet or (held.facet if held else "")):
                facets.setdefault(label, facet)
    return dict.fromkeys(labels, DEFAULT_FACET) | inherit(parents, facets)


def _new_term(label: str, facet: str) -> Term:
    key = uuid.uuid5(uuid.NAMESPACE_URL, f"{facet}\n{label}".casefold())
    return Term(f"urn:milepost:concept:{key}", label, facet)


def _describe(placed: list[tuple[_Entry, Term]]) -> list[str]:
    conflicts = []
    for entry, term in placed:
        term.synonyms = other_names(term.label, [*term.synonyms, *entry.synonyms])
        term.automatic &= entry.automatic
        term.deprecated |= entry.deprecated
        term.definition = term.definition or entry.definition
        if entry.definition not in ("", term.definition):
            conflicts.append(f"“{term.label}” ({entry.place})")
    return summary("Terms with a second definition kept their first", conflicts)


def _link(placed: list[tuple[_Entry, Term]], references: References, name: str) -> list[str]:
    warnings, missing = [], []

    def found(cells: list[str], entry: _Entry, term: Term) -> list[str]:
        others = {cell: references.find(cell, term, f"{name}, {entry.place}") for cell in cells if cell}
        missing.extend(f"“{cell}” ({entry.place})" for cell, other in others.items() if not other)
        return [other.iri for other in others.values() if other]

    for entry, term in placed:
        for cell in entry.broader:
            if not (parent := references.find(cell, term, f"{name}, {entry.place}")):
                parent = references.add(_new_term(label_in(cell), term.facet))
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
