"""The editor's form: a concept with its labels and its rule."""

import re
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.core import signing
from django.http import QueryDict

from core.errors import Refusal
from ontology import checking
from ontology.admin.pickers import ConceptField, PlacesField
from ontology.edits import tidied
from ontology.exchange.vocabulary import tidy
from ontology.graph import Graph
from ontology.terms import LONGEST_LABEL, Case, Clause, Kind, Rule, Settings, Term, Use, usual_settings

LONGEST_DEFINITION = 10_000


def _checked(check: Callable[[str], object], text: str) -> str:
    try:
        check(text)
    except Refusal as refusal:
        raise forms.ValidationError(str(refusal)) from refusal
    return text


class PhraseField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"required": False, "max_length": LONGEST_LABEL, **options})

    def to_python(self, value: Any) -> str:
        text = tidy(super().to_python(value) or "")
        return text and _checked(checking.check_phrase, text)


class PhrasesField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, tuple) else value

    def to_python(self, value: Any) -> Any:
        phrases = filter(None, map(tidy, re.split(r"[;|]|,(?!\d{3}\b)", super().to_python(value) or "")))
        return tuple(_checked(checking.check_phrase, phrase) for phrase in dict.fromkeys(phrases))


def _choice(label: str, names: dict[Any, str]) -> forms.TypedChoiceField:
    usual: Any = next(iter(names))
    choices = [(it.value, name) for it, name in names.items()]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=usual.__class__, required=False, empty_value=usual
    )


class Row(forms.Form):
    """It counts if it has a text."""

    def has_changed(self) -> bool:
        return bool(str(self["text"].value() or "").strip())


class LabelForm(Row):
    text = PhraseField(label="Label")
    kind = _choice("Kind", {Kind.SYNONYM: "Synonym", Kind.ACRONYM: "Acronym", Kind.HIDDEN: "Hidden"})
    use = _choice("Used for", {Use.BOTH: "Tagging and search", Use.TAGGING: "Tagging only", Use.SEARCH: "Search only"})
    case = _choice(
        "Capitals", {Case.USUAL: "Count in acronyms only", Case.EXACT: "Must be as typed", Case.ANY: "Never count"}
    )
    near = PhrasesField(
        label="Only near", required=False, widget=forms.TextInput({"placeholder": "words, with commas"})
    )
    not_near = PhrasesField(label="Not near", required=False, widget=forms.TextInput({"placeholder": "rebar, steel"}))
    only_in = PlacesField(label="Only in")
    not_in = PlacesField(label="Not in")

    @property
    def settings_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ("text", "kind")]

    @property
    def has_settings(self) -> bool:
        usual = (Use.BOTH, Case.USUAL)
        return any(field.errors or (field.value() and field.value() not in usual) for field in self.settings_fields)


class ClauseForm(Row):
    text = forms.CharField(label="Phrase or pattern", required=False, max_length=LONGEST_LABEL)
    is_pattern = forms.BooleanField(label="Pattern", required=False)
    points = forms.FloatField(
        required=False, min_value=-1000, max_value=1000, widget=forms.TextInput({"placeholder": "1"})
    )
    times = forms.IntegerField(
        label="Times at most", required=False, min_value=1, max_value=100, widget=forms.TextInput({"placeholder": "1"})
    )
    near = PhraseField(label="Only near")
    within = forms.IntegerField(
        label="Characters from the start", required=False, min_value=0, max_value=10**7, widget=forms.TextInput
    )

    def clean(self) -> None:
        if text := self.cleaned_data.get("text"):
            _checked(checking.compiled if self.cleaned_data["is_pattern"] else checking.check_phrase, text)

    def clause(self) -> Clause:
        return Clause(**{name: value for name, value in self.cleaned_data.items() if value is not None})


Labels = forms.formset_factory(LabelForm, extra=1, max_num=checking.MOST_LABELS)
Clauses = forms.formset_factory(ClauseForm, extra=1, max_num=checking.MOST_CLAUSES)


class ConceptForm(forms.Form):
    """`seen` is the concept as it was when the page was opened, and `shown` is what the form starts from."""

    facet = forms.ChoiceField()
    broader = ConceptField(
        label="Broader",
        multiple=True,
        required=False,
        help_text="A section with this tag also counts under each of these.",
    )
    related = ConceptField(label="Related", multiple=True, required=False)
    definition = forms.CharField(required=False, max_length=LONGEST_DEFINITION, widget=forms.Textarea({"rows": 3}))
    by_people = forms.BooleanField(label="Never apply it automatically", required=False)
    threshold = forms.FloatField(label="Points needed", required=False, min_value=0.01, widget=forms.TextInput)
    title_weight = forms.FloatField(label="Weight in a title", required=False, min_value=0, widget=forms.TextInput)
    note = forms.CharField(label="Reason (optional)", required=False, max_length=2000)
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, seen: Term | None, shown: Term, graph: Graph) -> None:
        rule = shown.rule or Rule(())
        initial = {
            "facet": shown.facet,
            "broader": shown.broader,
            "related": shown.related,
            "definition": shown.definition,
            "by_people": not shown.automatic,
            "threshold": f"{rule.threshold:g}",
            "title_weight": f"{rule.title_weight:g}",
            "seen": signing.dumps(seen.as_json(), compress=True) if seen else "",
        }
        super().__init__(data, initial=initial, label_suffix="")
        self.seen_term, self.shown, self.graph = seen, shown, graph
        names = {name: " › ".join([*graph.scheme_of(facet), name]) for facet, name in graph.facets.items()}
        self.fields["facet"].choices = list((names or {shown.facet: shown.facet}).items())  # type: ignore[attr-defined]
        labels = [{"text": text, **asdict(shown.settings_of(text))} for text in shown.labels]
        clauses = [asdict(it) | {"points": f"{it.points:g}", "within": it.within or ""} for it in rule.clauses]
        self.labels = Labels(data, initial=labels, prefix="label", form_kwargs={"label_suffix": ""})
        self.clauses = Clauses(data, initial=clauses, prefix="clause")

    @property
    def has_rule(self) -> bool:
        return any(form.has_changed() for form in self.clauses)

    def is_valid(self) -> bool:
        return all([super().is_valid(), self.labels.is_valid(), self.clauses.is_valid()])

    def clean_seen(self) -> Term | None:
        try:
            signed = self.cleaned_data["seen"]
            return Term.from_json(signing.loads(signed)) if signed else self.seen_term
        except signing.BadSignature as error:
            raise forms.ValidationError("This page is out of date. Open the concept again.") from error

    def clean(self) -> None:
        if not self.labels.is_valid():
            return
        if not (label := self.labels.forms and self.labels.forms[0].cleaned_data.get("text")):
            raise forms.ValidationError("Give the concept a preferred label.")
        facet, seen = self.cleaned_data.get("facet"), self.cleaned_data.get("seen")
        twins = (it.term for it in self.graph.named(label) if it.label.casefold() == label.casefold())
        is_new_name = not seen or (seen.label, seen.facet) != (label, facet)
        if is_new_name and any(twin.facet == facet and twin.iri != self.shown.iri for twin in twins):
            raise forms.ValidationError(f"{facet} has a concept called “{label}” already.")

    def term(self) -> Term:
        data, seen = self.cleaned_data, self.cleaned_data["seen"] or self.shown
        settings: dict[str, Settings] = {}
        for row in (dict(form.cleaned_data) for form in self.labels if form.has_changed()):
            if (text := row.pop("text")) not in seen.labels and row["kind"] == Kind.SYNONYM:
                row["kind"] = usual_settings(text).kind
            settings.setdefault(text, Settings(**row))
        weights = {name: data[name] for name in ("threshold", "title_weight") if data[name] is not None}
        label, *synonyms = filter(None, settings)
        term = replace(
            seen,
            label=label,
            synonyms=synonyms,
            settings=settings,
            facet=data["facet"],
            broader=[it.iri for it in data["broader"]],
            related=[it.iri for it in data["related"]],
            definition=data["definition"].replace("\r\n", "\n"),
            automatic=not data["by_people"],
            rule=Rule(tuple(form.clause() for form in self.clauses if form.has_changed()), **weights),
        )
        return tidied(term)
