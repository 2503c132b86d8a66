"""An extraction ontology as a YAML file that people write and share."""

import dataclasses
import re
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import Any

import yaml

from core.errors import Refusal
from core.text.decoding import decode
from records.extraction.checking import check_ontology, naming
from records.extraction.fields import RELATIONS, Constraint, ExtractionOntology, Field, Group, Member, Pattern

LARGEST_FILE = 500_000  # bytes
DEEPEST = 10
_YES, _NO = ("yes", "true"), ("no", "false")


def read_ontology(data: bytes, name: str = "The file") -> ExtractionOntology:
    if len(data) > LARGEST_FILE:
        raise Refusal(f"An extraction ontology's file can have {LARGEST_FILE // 1000} kB at most.")
    content = _parse(decode(data, name), name)
    if not isinstance(content, dict) or "fields" not in content:
        raise Refusal(f"{name} is not an extraction ontology: it has no list called “fields”.")
    parts = _settings(content, ("fields", "groups"))
    ontology = ExtractionOntology(
        _each(field_from_dict)(parts.get("fields", [])), _each(group_from_dict)(parts.get("groups", []))
    )
    check_ontology(ontology)
    return ontology


def _parse(text: str, name: str) -> object:
    """Every scalar stays text, so that 0123, 8:00 and No mean what they say."""
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > DEEPEST or isinstance(event, yaml.AliasEvent):
                raise Refusal(f"{name} has an alias (*name) or is nested too deeply.")
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where, cause = f" at line {mark.line + 1}" if mark else "", getattr(error, "problem", "it is not text")
        raise Refusal(f"{name} cannot be read as YAML{where}: {cause}. Put patterns in single quotes.") from error


class _Loader(yaml.BaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise Refusal(f"The part that starts at line {node.start_mark.line + 1} gives a setting twice.")
        return mapping


def write_ontology(ontology: ExtractionOntology) -> str:
    content = {"fields": [*map(field_to_dict, ontology.fields)], "groups": [*map(group_to_dict, ontology.groups)]}
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=1000)


def field_to_dict(field: Field) -> dict[str, Any]:
    """Only what differs from the defaults."""
    return _changed(field)


def _changed(value: Field | Pattern) -> dict[str, Any]:
    def plain(it: object) -> object:
        if isinstance(it, Pattern):
            return _changed(it)
        return [*map(plain, it)] if isinstance(it, tuple) else "any" if it is None else it

    settings = ((it, getattr(value, it.name)) for it in dataclasses.fields(value))
    return {{"text": "pattern"}.get(it.name, it.name): plain(now) for it, now in settings if now != it.default}


def group_to_dict(group: Group) -> dict[str, Any]:
    members = {it.field: it.most if it.fewest == it.most else f"{it.fewest}-{it.most}" for it in group.members}
    settings = {"name": group.name, "fields": members, "constraints": [*map(str, group.constraints)]}
    return {key: value for key, value in {**settings, "most": group.most}.items() if value}


def field_from_dict(content: object) -> Field:
    with naming("Field", _name_of(content)):
        return Field(**_read(content, _FIELD))


def group_from_dict(content: object) -> Group:
    with naming("Group", _name_of(content)):
        settings = _read(content, {"name": _text, "fields": _members, "constraints": _each(_text), "most": _count})
        members = settings.get("fields", ())
        constraints = tuple(read_constraint(it, [m.field for m in members]) for it in settings.get("constraints", ()))
        return Group(settings["name"], members, constraints, settings.get("most"))


def read_constraint(text: str, fields: Collection[str]) -> Constraint:
    """Such as "start before end". A field's name may itself hold one of the relations."""
    for relation in RELATIONS:
        for left in fields:
            if text.startswith(head := f"{left} {relation} ") and text.removeprefix(head) in fields:
                return Constraint(left, relation, text.removeprefix(head))
    raise Refusal(f"“{text}” must be two of its fields with one of these between them: {', '.join(RELATIONS)}.")


def _name_of(content: object) -> object:
    if not isinstance(content, dict) or not content.get("name"):
        raise Refusal(f"Each field and group starts with “- name:”. This one does not: {str(content)[:80]}")
    return content["name"]


def _settings(content: object, known: Collection[str]) -> dict[str, Any]:
    if not isinstance(content, dict):
        raise Refusal("It needs settings of the form “name: value”.")
    settings = {re.sub("[ -]", "_", key.lower()): value for key, value in content.items()}
    for key in settings.keys() - known:
        hint = f"Did you mean “{near[0]}”?" if (near := get_close_matches(key, known)) else ""
        raise Refusal(f"There is no setting “{key[:40]}”. {hint or 'The settings are ' + ', '.join(known) + '.'}")
    return {key: value for key, value in settings.items() if value != ""}


def _read(content: object, readers: dict[str, Callable[[Any], Any]]) -> dict[str, Any]:
    settings = _settings(content, readers)
    for key, value in settings.items():
        try:
            settings[key] = readers[key](value)
        except ValueError as error:
            raise Refusal(f"“{key}” needs {error}, not “{str(value)[:80]}”.") from error
    return settings


def _text(value: object) -> str:
    if isinstance(value, dict | list):
        raise ValueError("text (in single quotes if it has a colon or brackets)")
    return str(value)


def _matching(pattern: str, wanted: str, value: object) -> re.Match[str]:
    if not (match := re.fullmatch(pattern, str(value).strip().lower())):
        raise ValueError(wanted)
    return match


def _word(value: object) -> str:
    return _text(value).lower().replace("organization", "organisation")


def _whole(value: object) -> int:
    return int(_matching(r"\d{1,6}", "a whole number", value)[0])


def _count(value: object) -> int | None:
    count = _matching(r"(\d{1,6})|any", "a whole number or “any”", value)[1]
    return None if count is None else int(count)


def _share(value: object) -> float:
    match = _matching(r"(\d*\.?\d+(?:e-\d+)?) ?(%)?", "a number from 0 to 1", value)
    return float(match[1]) / (100 if match[2] else 1)


def _yes(value: object) -> bool:
    return _matching("|".join(_YES + _NO), "yes or no", value)[0] in _YES


def _each(read: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    return lambda value: tuple(map(read, value if isinstance(value, list) else [value]))


def _pattern(value: object) -> Pattern:
    if not isinstance(value, dict):
        return Pattern(_text(value))
    settings = _read(value, {"pattern": _text, "precision": _share, "coverage": _share, "within": _whole})
    return Pattern(settings.pop("pattern", ""), **settings)


def _members(value: object) -> tuple[Member, ...]:
    if not isinstance(value, dict):
        return tuple(map(Member, _each(_text)(value)))
    counts = {
        name: _matching(r"(\d{1,3})(?: ?- ?(\d{1,3}))?", "counts such as 1 or 0-2", value[name]) for name in value
    }
    return tuple(Member(name, int(it[1]), int(it[2] or it[1])) for name, it in counts.items())


_FIELD: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("name", "lowest", "highest", "unit", "register", "column", "facet"), _text),
    **dict.fromkeys(("kind", "place", "applies_to"), _word),
    **dict.fromkeys(("content_types", "labels", "columns"), _each(_text)),
    **dict.fromkeys(("patterns", "before", "after"), _each(_pattern)),
    **dict.fromkeys(("most", "fewest_words", "most_words"), _count),
    **dict.fromkeys(("expected", "filter"), _yes),
    "fewest_mentions": _whole,
    **dict.fromkeys(("prior", "threshold"), _share),
}
