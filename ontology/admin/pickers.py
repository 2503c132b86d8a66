"""Fields that are filled in by typing part of a name: of concepts, or of manuals and chapters."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.urls import reverse

from manuals.places import place_name
from ontology.revisions import current_graph
from ontology.terms import ELSEWHERE, Term

LONGEST_PLACE = 200


def name_of(iri_or_place: str) -> str:
    if term := current_graph().term(iri_or_place):
        return term.label
    return "Everywhere else" if iri_or_place == ELSEWHERE else place_name(iri_or_place)


class Picker(forms.Select):
    """The admin's own autocomplete, with other sources than a table."""

    class Media:
        css = {"screen": ["admin/css/vendor/select2/select2.min.css", "admin/css/autocomplete.css"]}
        js = [
            "admin/js/vendor/jquery/jquery.min.js",
            "admin/js/vendor/select2/select2.full.min.js",
            "admin/js/jquery.init.js",
            "milepost/pickers.js",
        ]

    def __init__(self, source: str, multiple: bool, name: Callable[[str], str] = name_of) -> None:
        super().__init__()
        self.source, self.allow_multiple_selected, self.name = source, multiple, name

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        chosen = [(it, self.name(it)) for it in self.format_value(value) if it]
        self.choices = chosen if self.allow_multiple_selected else [("", ""), *chosen]
        return super().get_context(name, value, {**(attrs or {}), "data-picker": reverse(self.source)})

    def use_required_attribute(self, initial: Any) -> bool:
        return False  # the list itself is hidden, so the browser could not point at it

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False


class ConceptField(forms.Field):
    """Its value is a Term, or a list of them. Initial values are IRIs."""

    def __init__(self, *, multiple: bool = False, **options: Any) -> None:
        super().__init__(widget=Picker("admin:concept_lookup", multiple), **options)
        self.multiple = multiple

    def to_python(self, value: Any) -> Term | list[Term] | None:
        terms = [current_graph().term(iri) for iri in ((value or []) if self.multiple else [value]) if iri]
        if None in terms:
            raise forms.ValidationError("A concept that was chosen has been deleted meanwhile.")
        return list(filter(None, terms)) if self.multiple else next(iter(terms), None)


class PlacesField(forms.Field):
    def __init__(self, **options: Any) -> None:
        super().__init__(widget=Picker("admin:place_lookup", multiple=True), required=False, **options)

    def to_python(self, value: Any) -> tuple[str, ...]:
        if any(len(place) > LONGEST_PLACE or not place.isprintable() for place in value or ()):
            raise forms.ValidationError("Choose manuals and chapters from the list.")
        return tuple(dict.fromkeys(filter(None, value or ())))
