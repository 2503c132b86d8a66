"""Label settings and rules as named pieces of text. A workbook has these as rows, and OWL and SKOS as annotations."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import TypeVar

from core.errors import Refusal
from ontology.edits import listed
from ontology.exchange.vocabulary import one_line
from ontology.terms import PLAIN, AppliesTo, Clause, Kind, Rule, Settings

SETTINGS_COLUMNS = ("label", "kind", "use", "case", "near", "not near", "only in", "not in")
RULE_COLUMNS = ("phrase", "pattern", "points", "near", "within", "times", "threshold", "title weight")

_ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_PART = re.compile(r"(?:\\[\\|]|[^|])+")
_USUAL_RULE, _USUAL_CLAUSE = Rule(()), Clause("")

Cells = Mapping[str, str]
_Choice = TypeVar("_Choice", bound=StrEnum)


def joined(texts: Iterable[str]) -> str:
    return " | ".join(re.sub(r"[\\|]", r"\\\g<0>", text) for text in texts)


def parts(cell: str) -> list[str]:
    """What | separates. A backslash makes the next | or backslash part of the text."""
    texts = (re.sub(r"\\([\\|])", r"\1", it) for it in _PART.findall(cell)) if "\\" in cell else cell.split("|")
    return [text for part in texts if (text := one_line(part))]


def yes_or_no(cells: Cells, column: str, usual: bool, place: str) -> bool:
    answer = cells.get(column, "").strip().lower().rstrip(".")
    if answer and answer not in _ANSWERS:
        raise Refusal(f"{place}: “{column}” is “{answer[:40]}”. Make it yes or no, or leave it empty.")
    return _ANSWERS.get(answer, usual)


def settings_cells(label: str, settings: Settings) -> dict[str, str]:
    lists = (settings.near, settings.not_near, settings.only_in, settings.not_in)
    values = [label, settings.kind.value, settings.use.value, settings.case.value, *map(joined, lists)]
    return dict(zip(SETTINGS_COLUMNS, values, strict=True))


def read_settings(cells: Cells, usual_kind: Kind, place: str) -> Settings:
    near, not_near, only_in, not_in = (tuple(parts(cells.get(column, ""))) for column in SETTINGS_COLUMNS[4:])
    kind = _choice(cells, "kind", usual_kind, place)
    use, case = _choice(cells, "use", PLAIN.use, place), _choice(cells, "case", PLAIN.case, place)
    return Settings(kind, use, case, near, not_near, only_in, not_in)


def read_applies_to(stated: Iterable[tuple[str, str, str]]) -> dict[str, AppliesTo]:
    """From each facet's name, what is said of it, and where. Those for manuals alone are left out."""
    read = {name: _choice({"applies to": it}, "applies to", AppliesTo.MANUALS, place) for name, it, place in stated}
    return {name: it for name, it in read.items() if it != AppliesTo.MANUALS}


def rule_cells(rule: Rule) -> list[dict[str, str]]:
    """A row for each clause. The first also has what holds for the whole rule."""
    rows = [
        {
            # A cell loses the spaces at its ends, which in a pattern count.
            "pattern" if it.is_pattern else "phrase": f"(?:{it.text})" if _is_padded(it.text) else it.text,
            "points": _numeral(it.points),
            "near": it.near,
            "within": str(it.within or ""),
            "times": str(it.times),
        }
        for it in rule.clauses
    ]
    rows[0] |= {"threshold": _numeral(rule.threshold), "title weight": _numeral(rule.title_weight)}
    return rows


def read_rule(rows: Sequence[tuple[str, Cells]]) -> Rule:
    """From rows, each after its place."""
    whole = {"threshold": _USUAL_RULE.threshold, "title weight": _USUAL_RULE.title_weight}
    for column, usual in whole.items():
        stated = {_number(cells, column, usual, place): place for place, cells in rows if cells.get(column)}
        if len(stated) > 1:
            raise Refusal(f"{list(stated.values())[1]}: the rule has another {column} in an earlier row. Give it once.")
        whole[column] = next(iter(stated), usual)
    return Rule(tuple(_clause(cells, place) for place, cells in rows), *whole.values())


def _clause(cells: Cells, place: str) -> Clause:
    phrase, pattern = one_line(cells.get("phrase", "")), cells.get("pattern", "")
    if bool(phrase) == bool(pattern):
        raise Refusal(f"{place}: a line of a rule needs either a phrase or a pattern.")
    if pattern.startswith("(?:") and pattern.endswith(")") and _is_padded(pattern[3:-1]):
        pattern = pattern[3:-1]
    within, times = (_number(cells, it, getattr(_USUAL_CLAUSE, it), place) for it in ("within", "times"))
    if within % 1 or times % 1:
        raise Refusal(f"{place}: “within” and “times” are whole numbers.")
    points = _number(cells, "points", _USUAL_CLAUSE.points, place)
    return Clause(phrase or pattern, points, bool(pattern), one_line(cells.get("near", "")), int(within), int(times))


def _is_padded(text: str) -> bool:
    return text != text.strip()


def _numeral(number: float) -> str:
    return repr(number).removesuffix(".0")


def _number(cells: Cells, column: str, usual: float, place: str) -> float:
    try:
        if math.isfinite(number := float(cells.get(column, "").replace("−", "-") or usual)):
            return number
    except ValueError:
        pass
    raise Refusal(f"{place}: “{column}” is “{cells[column][:40]}”. Make it a number, such as 2 or 0.5.")


def _choice(cells: Cells, column: str, usual: _Choice, place: str) -> _Choice:
    try:
        return type(usual)(cells.get(column, "").strip().lower() or usual)
    except ValueError as error:
        choices = listed([f"“{it}”" for it in type(usual)])
        raise Refusal(f"{place}: “{column}” is “{cells[column][:40]}”. The choices are {choices}.") from error
