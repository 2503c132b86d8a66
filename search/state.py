"""A search as a value. Each link on the results page is the present state with one thing changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args
from urllib.parse import urlencode

from django.http import QueryDict

Parameter = Literal["concept", "manual", "authority", "edition", "within", "contains", "collection", "value"]
PARAMETERS: tuple[Parameter, ...] = get_args(Parameter)
EXCLUDING = "-"  # before a filter's value
WIDENING = "~"  # before a concept, to include its less certain tags


@dataclass(frozen=True, slots=True)
class SearchState:
    query: str = ""
    filters: tuple[tuple[Parameter, str], ...] = ()  # each value is a slug, a label or a title
    page: int = 1
    in_manual_order: bool = False
    exact: bool = False  # the words as typed, with no synonyms and nothing by meaning
    senses: tuple[str, ...] = ()  # the chosen meanings of ambiguous acronyms
    in_records: bool = False  # instead of the manuals

    @classmethod
    def of(cls, query: str, filters: Mapping[Parameter, Sequence[str]], page: int = 1) -> "SearchState":
        pairs = ((parameter, value) for parameter, values in filters.items() for value in values if value.strip())
        return cls(query.strip(), tuple(dict.fromkeys(pairs)), max(1, page))

    @classmethod
    def from_url(cls, parameters: QueryDict) -> "SearchState":
        page = parameters.get("page", "")
        number = int(page) if page.isdecimal() and len(page) < 8 else 1
        state = cls.of(parameters.get("q", ""), {name: parameters.getlist(name) for name in PARAMETERS}, number)
        exact = parameters.get("exact", "").lower() in ("1", "true")
        senses = tuple(parameters.getlist("sense"))
        in_order, in_records = parameters.get("sort") == "manual", parameters.get("in") == "records"
        return replace(state, in_manual_order=in_order, exact=exact, senses=senses, in_records=in_records)

    def but(self, **changes: object) -> "SearchState":
        """From its first page."""
        return replace(self, page=1, **changes)  # type: ignore[arg-type]

    def without(self, parameter: Parameter, value: str) -> "SearchState":
        return self.but(filters=tuple(pair for pair in self.filters if pair != (parameter, value)))

    def replacing(self, parameter: Parameter, value: str, other: str) -> "SearchState":
        return self.but(filters=tuple((parameter, other) if it == (parameter, value) else it for it in self.filters))

    def unfiltered(self) -> "SearchState":
        return self.but(filters=())

    @property
    def noun(self) -> str:
        return "record" if self.in_records else "section"

    def on_page(self, page: int) -> "SearchState":
        return replace(self, page=page)

    @property
    def query_string(self) -> str:
        options = {
            "in": "records" * self.in_records,
            "sort": "manual" * self.in_manual_order,
            "exact": "1" * self.exact,
            "page": str(self.page) * (self.page > 1),
        }
        pairs = [("q", self.query), *self.filters, *(("sense", sense) for sense in self.senses), *options.items()]
        return urlencode([pair for pair in pairs if pair[1]])
