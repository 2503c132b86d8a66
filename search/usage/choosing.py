"""The form on which a person chooses sections for a query: from its results, from another search, or by address."""

import re
from dataclasses import dataclass
from typing import Any

from django import forms

from core.errors import Refusal
from core.visibility import Visitor
from manuals.models import Section
from search.query.parser import LONGEST_QUERY
from search.results import search
from search.state import SearchState
from search.usage.keyed_sections import sections_for

OFFERED = 15
MOST_TICKED = 100  # far more than can be saved
KEY = r"[\w-]+"


@dataclass(frozen=True, slots=True)
class Option:
    key: str
    section: Section | None  # None if it is gone or hidden


class ChoiceForm(forms.Form):
    query = forms.CharField(required=False)
    find = forms.CharField(required=False, max_length=LONGEST_QUERY, label="Search for other sections")
    addresses = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}), label="Or paste addresses")

    def __init__(self, data: Any, query: str, stored: list[str], user: Visitor) -> None:
        super().__init__(data, initial={"query": query})
        self.user, self.stored = user, stored
        self.keys = list(stored)  # those chosen so far, in order

    def clean(self) -> None:
        """Whatever else is wrong, the ticks are kept. A section that has gone can be kept, but not newly chosen."""
        first, ticked = self.data.get("first"), self.data.getlist("sections")[:MOST_TICKED]  # type: ignore[attr-defined]
        ticked = sorted((key for key in ticked if re.fullmatch(KEY, key)), key=lambda key: key != first)
        addresses = self.cleaned_data.get("addresses", "").replace(",", " ").split()[:MOST_TICKED]
        pasted = {it: found[1] if (found := re.search(f"/sections/({KEY})", it)) else "" for it in addresses}
        known = {*self.stored, *sections_for([*ticked, *pasted.values()], self.user)}
        self.keys = [key for key in dict.fromkeys([*ticked, *pasted.values()]) if key in known]
        unknown = [address for address, key in pasted.items() if key not in known]
        if unknown:
            cause = f"“{unknown[0][:200]}” is not the address of a section here. Open the section and copy its address."
            self.add_error("addresses", cause)
        self.data = {**self.data.dict(), "addresses": "\n".join(unknown)}  # type: ignore[attr-defined]

    @property
    def searched(self) -> str:
        typed = self["find"].value() or self["query"].value() or ""
        return typed.strip().partition("\n")[0].strip()

    def options(self) -> dict[str, object]:
        try:
            hits = search(SearchState.of(self.searched, {}), self.user, OFFERED).hits if self.searched else []
            trouble = ""
        except Refusal as refusal:
            hits, trouble = [], str(refusal)
        others = [hit.key for hit in hits if hit.key not in self.keys]
        sections = sections_for([*self.keys, *others], self.user)
        return {
            "chosen": [Option(key, sections.get(key)) for key in self.keys],
            "offered": [Option(key, sections.get(key)) for key in others],
            "trouble": trouble,
        }


class BestAnswerForm(ChoiceForm):
    query = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 3}),
        label="When someone searches for",
        help_text="One phrasing on each line. Capitals and word endings do not matter.",
    )


class SearchTestForm(ChoiceForm):
    query = forms.CharField(required=False, label="Test search", help_text="As a reader would type it.")
