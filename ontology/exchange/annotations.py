"""Milepost's own annotations, for what OWL and SKOS have no word for. Their values are JSON."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from core.errors import Refusal
from ontology.exchange.cells import read_rule, read_settings, rule_cells, settings_cells, yes_or_no
from ontology.exchange.graph import Graph
from ontology.exchange.vocabulary import summary
from ontology.terms import PLAIN, Kind, Settings, Term

MEANINGS = {
    "milepost:facet": "Marks a class or a concept scheme as a facet, and gives its position among the facets.",
    "milepost:appliesTo": "What a facet is for: manuals, both, or records, which each get one of its concepts.",
    "milepost:labelSettings": "How one label is used: its kind, use, case, context words and places.",
    "milepost:rule": "The phrases and patterns whose points decide whether the concept applies.",
    "milepost:automatic": "False for a concept that only people apply.",
    "milepost:order": "The order in which the concept's labels and parents are shown.",
    "milepost:export": "Tells Milepost what this file said when it was written, so that only your edits are imported.",
}
_PLAIN = settings_cells("", PLAIN)


def annotations_of(term: Term) -> Iterator[tuple[str, str]]:
    for text, settings in term.settings.items():
        if settings != Settings(Kind.HIDDEN):
            # skos:hiddenLabel says that one is hidden, and is what people change.
            cells = settings_cells(text, replace(settings, kind=Kind.SYNONYM) if _is_hidden(settings) else settings)
            yield "milepost:labelSettings", _json({column: it for column, it in cells.items() if it != _PLAIN[column]})
    if term.rule:
        yield "milepost:rule", f"[{', '.join(map(_json, rule_cells(term.rule)))}]"
    if not term.automatic:
        yield "milepost:automatic", "false"
    if term.synonyms != sorted(term.synonyms) or term.broader != sorted(term.broader):
        order = [it for values in (term.synonyms, term.broader) if len(values) > 1 for it in values]
        yield "milepost:order", json.dumps(order, ensure_ascii=False)


def read_annotations(graph: Graph, terms: Sequence[Term], name: str, exported: bool) -> list[str]:
    """Put them into the terms, and return warnings."""
    settings, rules, automatic, orders = (
        graph.texts(f"milepost:{it}", clean=str.strip) for it in ("labelSettings", "rule", "automatic", "order")
    )
    strays = []
    for term in terms if exported or settings or rules or automatic else ():
        place = f"{name}, “{term.label}”"
        for value in settings.get(term.iri, ()):
            cells = _cells(_parsed(value, dict, place), place)
            if (text := cells.get("label", "")) in term.labels:
                own = read_settings(cells, Kind.SYNONYM, place)
                term.settings[text] = replace(own, kind=Kind.HIDDEN) if _is_hidden(term.settings_of(text)) else own
            else:
                strays.append(f"“{text}” of “{term.label}”")
        for value in rules.get(term.iri, ()):
            term.rule = read_rule([(place, _cells(row, place)) for row in _parsed(value, list, place)])
        if term.iri in automatic:
            term.automatic = yes_or_no({"automatic": automatic[term.iri][0]}, "automatic", True, place)
        if exported:
            order = _parsed(orders.get(term.iri, ["[]"])[0], list, place)
            ranks = {str(it): rank for rank, it in enumerate(order)}
            term.synonyms, term.broader = _ranked(term.synonyms, ranks), _ranked(term.broader, ranks)
    return summary("Settings of labels that the concept does not have were skipped", strays)


def _is_hidden(settings: Settings) -> bool:
    return settings.kind == Kind.HIDDEN


def _ranked(values: list[str], ranks: Mapping[str, int]) -> list[str]:
    return sorted(values, key=lambda value: (ranks.get(value, len(ranks)), value))


def _json(cells: Mapping[str, str]) -> str:
    return json.dumps({column: cell for column, cell in cells.items() if cell}, ensure_ascii=False)


def _parsed(value: str, kind: type, place: str) -> Any:
    try:
        if isinstance(data := json.loads(value), kind):
            return data
    except (ValueError, RecursionError):
        pass
    raise _damaged(value, place)


def _cells(data: object, place: str) -> dict[str, str]:
    if not isinstance(data, dict) or any(isinstance(value, dict | list) for value in data.values()):
        raise _damaged(json.dumps(data), place)
    return {column: str(value) for column, value in data.items() if value is not None}


def _damaged(value: str, place: str) -> Refusal:
    return Refusal(f"{place}: the annotation {value[:60]} is not as Milepost writes it. Correct or delete it.")
