"""A concept as a plain value: what a file says of it, a form holds, the history keeps and the tagger reads."""

from dataclasses import asdict, dataclass, field, fields
from enum import StrEnum
from typing import Any

LONGEST_LABEL = 300  # anything longer is a definition in the wrong place
FIRST_FACET = "Topic"  # of an ontology that has none yet
ELSEWHERE = "*"  # as a place: every one that is not named


class AppliesTo(StrEnum):
    """Of a facet."""

    MANUALS = "manuals"
    BOTH = "both"
    RECORDS = "records"  # its concepts are content types, and each record gets one of them


class Kind(StrEnum):
    """Of a label other than the preferred one."""

    SYNONYM = "synonym"
    ACRONYM = "acronym"
    HIDDEN = "hidden"  # it is found but never shown, as for a misspelling or a former name


class Use(StrEnum):
    BOTH = "both"
    TAGGING = "tagging"
    SEARCH = "search"


class Case(StrEnum):
    USUAL = "usual"  # capitals count in an acronym alone
    EXACT = "exact"
    ANY = "any"


@dataclass(frozen=True, slots=True)
class Settings:
    """How one label is used. A place is a manual's slug, or that, a slash and the key of a chapter or section."""

    kind: Kind = Kind.SYNONYM
    use: Use = Use.BOTH
    case: Case = Case.USUAL
    near: tuple[str, ...] = ()  # one of these words or phrases must be near it
    not_near: tuple[str, ...] = ()
    only_in: tuple[str, ...] = ()  # places
    not_in: tuple[str, ...] = ()

    @property
    def is_conditional(self) -> bool:
        return bool(self.near or self.not_near or self.only_in or self.not_in)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Settings":
        lists = {name: tuple(value) for name, value in data.items() if name not in ("kind", "use", "case")}
        return cls(
            Kind(data.get("kind", "synonym")), Use(data.get("use", "both")), Case(data.get("case", "usual")), **lists
        )


PLAIN = Settings()
_ACRONYM = Settings(Kind.ACRONYM)


def looks_like_an_acronym(label: str) -> bool:
    return " " not in label and not label[1:].islower() and sum(map(str.isupper, label)) > 1


@dataclass(frozen=True, slots=True)
class Clause:
    """One line of a rule."""

    text: str
    points: float = 1  # negative for evidence against
    is_pattern: bool = False  # a regular expression, and not a phrase
    near: str = ""  # a phrase that must be near it
    within: int = 0  # characters from the start, or 0 for anywhere
    times: int = 1  # that it can score


@dataclass(frozen=True, slots=True)
class Rule:
    """The concept applies where the points of the clauses that are met reach the threshold."""

    clauses: tuple[Clause, ...]
    threshold: float = 1
    title_weight: float = 2  # by which the points are multiplied in a title

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Rule":
        return cls(tuple(Clause(**clause) for clause in data["clauses"]), data["threshold"], data["title_weight"])


@dataclass(slots=True)
class Term:
    """Those in a Graph are shared, so they are changed by `dataclasses.replace` alone."""

    iri: str
    label: str  # the preferred one
    facet: str  # its name
    synonyms: list[str] = field(default_factory=list)  # all its other labels, of whatever kind
    broader: list[str] = field(default_factory=list)  # IRIs
    definition: str = ""
    related: list[str] = field(default_factory=list)  # IRIs
    settings: dict[str, Settings] = field(default_factory=dict)  # by label, where they are not the usual ones
    automatic: bool = True  # or else only people apply it
    rule: Rule | None = None
    deprecated: bool = False
    successor: str = ""  # the IRI of what is used in place of a deprecated concept

    @property
    def labels(self) -> list[str]:
        return [self.label, *self.synonyms]

    @property
    def shown_synonyms(self) -> list[str]:
        return [text for text in self.synonyms if self.settings.get(text, PLAIN).kind != Kind.HIDDEN]

    def settings_of(self, label: str) -> Settings:
        return self.settings.get(label) or usual_settings(label)

    def as_json(self) -> dict[str, Any]:
        """Without what is as usual."""
        data = {name: value for name, usual in _USUAL.items() if (value := getattr(self, name)) != usual}
        if self.settings:
            data["settings"] = {text: _unusual(it) for text, it in self.settings.items()}
        if self.rule:
            data["rule"] = {**asdict(self.rule), "clauses": list(map(asdict, self.rule.clauses))}
        return data

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Term":
        term = cls(**data)
        if "settings" in data:
            term.settings = {text: Settings.from_json(it) for text, it in data["settings"].items()}
        if "rule" in data:
            term.rule = Rule.from_json(data["rule"])
        return term


def usual_settings(label: str) -> Settings:
    return _ACRONYM if looks_like_an_acronym(label) else PLAIN


def _unusual(settings: Settings) -> dict[str, Any]:
    values = {name: value for name, value in asdict(settings).items() if value != getattr(PLAIN, name)}
    return {name: list(value) if isinstance(value, tuple) else str(value) for name, value in values.items()}


_USUAL = {it.name: getattr(Term("", "", ""), it.name) for it in fields(Term)} | dict.fromkeys(("iri", "label", "facet"))
