"""An edit of one concept: putting it on top of other people's, and saying what it does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ontology.terms import Case, Clause, Kind, Rule, Settings, Term, Use, usual_settings

NAMES = {
    "label": "preferred label",
    "facet": "facet",
    "synonyms": "labels",
    "settings": "label settings",
    "broader": "broader concepts",
    "related": "related concepts",
    "definition": "definition",
    "automatic": "automatic tagging",
    "rule": "rule",
    "deprecated": "status",
    "successor": "successor",
}
_LISTS = ("synonyms", "broader", "related")


@dataclass(frozen=True, slots=True)
class Edit:
    before: Term | None  # None adds a concept
    after: Term | None  # None deletes one

    @property
    def term(self) -> Term:
        term = self.after or self.before
        assert term is not None
        return term

    @property
    def changed(self) -> list[str]:
        """The names of Term's fields."""
        before, after = self.sides
        return [name for name in NAMES if getattr(before, name) != getattr(after, name)]

    @property
    def sides(self) -> tuple[Term, Term]:
        """With an empty term for one that is not there."""
        return self.before or Term(self.term.iri, "", ""), self.after or Term(self.term.iri, "", "")

    @property
    def summary(self) -> str:
        if not self.before or not self.after:
            return f"{'Added' if self.after else 'Deleted'} the concept “{self.term.label}”"
        if self.before.deprecated != self.after.deprecated:
            return f"{'Deprecated' if self.after.deprecated else 'Restored'} “{self.after.label}”"
        if self.changed == ["label"]:
            return f"Renamed “{self.before.label}” to “{self.after.label}”"
        return f"Changed the {listed([NAMES[name] for name in self.changed])} of “{self.after.label}”"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def tidied(term: Term) -> Term:
    """Nothing twice, and no settings that are usual or belong to no label. So terms that mean the same are equal."""
    synonyms = [text for text in dict.fromkeys(term.synonyms) if text != term.label]
    settings = {text: it for text, it in term.settings.items() if text in synonyms}
    if own := term.settings.get(term.label):
        settings[term.label] = replace(own, kind=usual_settings(term.label).kind)
    return replace(
        term,
        synonyms=synonyms,
        broader=list(dict.fromkeys(term.broader)),
        related=sorted(set(term.related) - {term.iri}),
        settings={text: it for text, it in settings.items() if it != usual_settings(text)},
        rule=term.rule if term.rule and term.rule.clauses else None,
        successor=term.successor * term.deprecated,
    )


def merged(base: Term, wanted: Term, present: Term) -> tuple[Term, list[str]]:
    """`present`, with what was changed between `base` and `wanted`.

    What both have changed, and not alike, stays as it is in `present`, and is named in the list.
    """
    if present == base:
        return wanted, []
    values: dict[str, Any] = {"settings": {}}
    conflicts: list[str] = []

    def choose(name: str, was: Any, ours: Any, theirs: Any) -> Any:
        if was not in (ours, theirs) and ours != theirs:
            conflicts.append(name)
        return ours if theirs == was else theirs

    for name in NAMES:
        was, ours, theirs = (getattr(term, name) for term in (base, wanted, present))
        if name in _LISTS:
            values[name] = [it for it in theirs if it in ours or it not in was] + [it for it in ours if it not in was]
        elif name != "settings":
            values[name] = choose(NAMES[name], was, ours, theirs)
    for text in dict.fromkeys([*base.settings, *wanted.settings, *present.settings]):
        # A label that is gone has settings unlike any, so that removing one cannot drop another's work on it.
        sides = [term.settings_of(text) if text in term.labels else None for term in (base, wanted, present)]
        if chosen := choose(f"settings of “{text}”", *sides):
            values["settings"][text] = chosen
            values["synonyms"].append(text)
    return tidied(replace(present, **values)), conflicts


@dataclass(frozen=True, slots=True)
class Difference:
    name: str
    removed: list[str]
    added: list[str]


Namer = Callable[[str], str]  # gives the name of a concept by its IRI, or of a place


def differences(edit: Edit, name_of: Namer) -> Iterator[Difference]:
    """In words, for people to review."""
    before, after = (_in_words(term, name_of) if term else {} for term in (edit.before, edit.after))
    for name in after or before:
        was, now = before.get(name, []), after.get(name, [])
        if set(was) != set(now):
            yield Difference(name, [it for it in was if it not in now], [it for it in now if it not in was])


def _in_words(term: Term, name_of: Namer) -> dict[str, list[str]]:
    successor = f", in favour of {name_of(term.successor)}" if term.successor else ""
    return {
        "Preferred label": [label_in_words(term.label, term.settings.get(term.label), name_of)],
        "Other labels": [label_in_words(text, term.settings_of(text), name_of) for text in term.synonyms],
        "Facet": [term.facet],
        "Broader": list(map(name_of, term.broader)),
        "Related": list(map(name_of, term.related)),
        "Definition": [term.definition] * bool(term.definition),
        "Rule": _rule_in_words(term.rule) if term.rule else [],
        "Status": ["Never applied automatically"] * (not term.automatic) + [f"Deprecated{successor}"] * term.deprecated,
    }


def label_in_words(text: str, settings: Settings | None, name_of: Namer) -> str:
    if settings is None:
        return text
    notes = [settings.kind.value] * (settings.kind != Kind.SYNONYM)
    notes += [f"for {settings.use.value} only"] * (settings.use != Use.BOTH)
    notes += {Case.EXACT: ["with these capitals"], Case.ANY: ["with any capitals"]}.get(settings.case, [])
    lists = {
        "near": settings.near,
        "not near": settings.not_near,
        "only in": list(map(name_of, settings.only_in)),
        "not in": list(map(name_of, settings.not_in)),
    }
    notes += [f"{name} {', '.join(values)}" for name, values in lists.items() if values]
    return text + f" ({'; '.join(notes)})" * bool(notes)


def _rule_in_words(rule: Rule) -> list[str]:
    head = f"{rule.threshold:g} points are needed, and a title counts {rule.title_weight:g} times"
    return [head, *(f"{clause.points:+g} for {clause_in_words(clause)}" for clause in rule.clauses)]


def clause_in_words(clause: Clause) -> str:
    return (
        f"{'the pattern ' * clause.is_pattern}“{clause.text}”"
        + f" near “{clause.near}”" * bool(clause.near)
        + f" in the first {clause.within:,} characters" * bool(clause.within)
        + f", up to {clause.times} times" * (clause.times > 1)
    )
