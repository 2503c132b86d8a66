"""The forms of a field and of a group."""

import json
from dataclasses import asdict
from typing import Any

from django import forms

from ontology.graph import Graph
from records.extraction.fields import APPLIES_TO, KINDS, PLACES, RELATIONS, Field, Group, Pattern
from records.extraction.files import group_from_dict, group_to_dict
from records.models import Register

LONGEST_TRIAL = 50_000
SORTS = {"patterns": "The value itself", "before": "Before the value", "after": "After the value"}


class Lines(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 2}), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, tuple | list) else value

    def clean(self, value: Any) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, super().clean(value).splitlines())))


def _count(label: str, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=1, max_value=999_999, **options)


class FieldForm(forms.Form):
    BASIC = ("name", "kind", "source", "labels", "content_types", "most", "expected", "filter")

    name = forms.CharField(max_length=100)
    kind = forms.ChoiceField(choices=KINDS)
    source = forms.ChoiceField(
        label="Look it up in", required=False, help_text="A match brings the register's other columns along as filters."
    )
    labels = Lines(
        help_text="Words that stand before the value, such as PIN, one on each line. Without any, the name serves."
    )
    content_types = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple, help_text="With none ticked, it applies to all records."
    )
    most = _count("Most values in a document", help_text="Empty for any number.")
    expected = forms.BooleanField(label="List the records where it is missing", required=False)
    filter = forms.BooleanField(label="Offer it as a filter in search", required=False)

    applies_to = forms.ChoiceField(choices=APPLIES_TO)
    place = forms.ChoiceField(choices=PLACES)
    columns = Lines(label="Columns to bring along", help_text="One on each line. Without any, the first six.")
    fewest_words = _count("Fewest words")
    most_words = _count("Most words")
    lowest = forms.CharField(required=False, max_length=100, help_text="Written as a value is: 10 ft, 1990-01-01.")
    highest = forms.CharField(required=False, max_length=100)
    unit = forms.CharField(required=False, max_length=30, help_text="Numbers are converted to it.")
    fewest_mentions = forms.IntegerField(
        min_value=1, max_value=999_999, help_text="A value that is mentioned less often is left out."
    )
    prior = forms.FloatField(
        help_text="The chance that anything of its kind is a value, before any evidence. With 0.95, all are."
    )
    threshold = forms.FloatField(help_text="From this score a value is applied. Below it, it waits for review.")

    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    text = forms.CharField(
        label="Text to try it on", required=False, max_length=LONGEST_TRIAL, widget=forms.Textarea({"rows": 9})
    )

    def __init__(self, data: Any, field: Field, graph: Graph) -> None:
        source = json.dumps([field.register, field.column, field.facet]) if field.register or field.facet else ""
        super().__init__(data, initial=asdict(field) | {"source": source, "seen": repr(field)}, label_suffix="")
        sources = [("", "Nothing")] + [
            (json.dumps([name, column, ""]), f"{name} › {column}")
            for name, columns in Register.objects.values_list("name", "columns")
            for column in columns
        ]
        sources += [(json.dumps(["", "", name]), f"The facet {name}") for name in graph.facets.values()]
        self.fields["source"].choices = sources  # type: ignore[attr-defined]
        self.fields["content_types"].choices = sorted((it.label, it.label) for it in graph.content_types.values())  # type: ignore[attr-defined]
        rows = [{"sort": sort, **asdict(it)} for sort in SORTS for it in getattr(field, sort)]
        self.patterns = PatternForms(data, initial=rows, prefix="pattern")

    def parts(self) -> list[list[forms.BoundField]]:
        """The basic ones, and the others."""
        others = [it for it in self.visible_fields() if it.name not in (*self.BASIC, "text")]
        return [[self[it] for it in self.BASIC], others]

    def is_valid(self) -> bool:
        return self.patterns.is_valid() & super().is_valid()

    def as_field(self) -> Field:
        given = {name: it for name, it in self.cleaned_data.items() if name not in ("source", "seen", "text")}
        register, column, facet = json.loads(self.cleaned_data["source"] or '["", "", ""]')
        rows = [it for it in self.patterns.cleaned_data if it.get("text")]
        given |= {
            sort: tuple(
                Pattern(it["text"], it["precision"], it["coverage"], it["within"]) for it in rows if it["sort"] == sort
            )
            for sort in SORTS
        }
        given["content_types"] = tuple(given["content_types"])
        return Field(**given, register=register, column=column, facet=facet)


class PatternForm(forms.Form):
    sort = forms.ChoiceField(choices=SORTS, initial="patterns", widget=forms.Select({"aria-label": "Where"}))
    text = forms.CharField(required=False, strip=False, widget=forms.TextInput({"aria-label": "Pattern"}))
    precision = forms.FloatField(initial=Pattern.precision, widget=forms.NumberInput({"aria-label": "Precision"}))
    coverage = forms.FloatField(initial=Pattern.coverage, widget=forms.NumberInput({"aria-label": "Coverage"}))
    within = forms.IntegerField(initial=Pattern.within, widget=forms.NumberInput({"aria-label": "Words between"}))


PatternForms = forms.formset_factory(PatternForm, extra=3, max_num=110, absolute_max=110)


class GroupForm(forms.Form):
    name = forms.CharField(max_length=100)
    members = Lines(
        label="Fields", help_text="One on each line, with how many an instance has: “Name: 1”, “Phone: 0-2”."
    )
    constraints = Lines(
        help_text=f"One on each line, such as “Start before End”. Between two fields: {', '.join(RELATIONS)}."
    )
    most = _count("Most instances in a document", help_text="Empty for any number.")

    def __init__(self, data: Any, group: Group | None) -> None:
        written = group_to_dict(group) if group else {}
        members = [f"{name}: {count}" for name, count in written.get("fields", {}).items()]
        super().__init__(data, initial=written | {"members": members}, label_suffix="")
        self.fields["members"].widget.attrs["rows"] = 5

    def as_group(self) -> Group:
        given = self.cleaned_data
        pairs = (it.rpartition(":")[::2] if ":" in it else (it, "0-1") for it in given["members"])
        members = {name.strip(): count for name, count in pairs}
        return group_from_dict(
            {
                "name": given["name"],
                "fields": members,
                "constraints": [*given["constraints"]],
                "most": given["most"] or "",
            }
        )
