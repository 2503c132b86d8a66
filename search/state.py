"""A search as a value. Each link on the results page is the present state with one thing changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args
from urllib.parse import urlencode

from django.http import QueryDict

Parameter = Literal["concept", "manual", "authority", "edition", "within"]
PARAMETERS: tuple[Parameter, ...] = get_args(Parameter)


@dataclass(frozen=True, slots=True)
class SearchState:
    query: str = ""
    filters: tuple[tuple[Parameter, str], ...] = ()  # each value is a slug, a label or a title
    page: int = 1

    @classmethod
    def of(cls, query: str, filters: Mapping[Parameter, Sequence[str]], page: int = 1) -> "SearchState":
        pairs = ((parameter, value) for parameter, values in filters.items() for value in values if value.strip())
        return cls(query.strip(), tuple(dict.fromkeys(pairs)), max(1, page))

    @classmethod
    def from_url(cls, parameters: QueryDict) -> "SearchState":
        page = parameters.get("page", "")
        number = int(page) if page.isdecimal() and len(page) < 8 else 1
        return cls.of(parameters.get("q", ""), {name: parameters.getlist(name) for name in PARAMETERS}, number)

    def without(self, parameter: Parameter, value: str) -> "SearchState":
        return SearchState(self.query, tuple(pair for pair in self.filters if pair != (parameter, value)))

    def unfiltered(self) -> "SearchState":
        return SearchState(self.query)

    def on_page(self, page: int) -> "SearchState":
        return replace(self, page=page)

    @property
    def query_string(self) -> str:
        pairs = [("q", self.query)] * bool(self.query) + [*self.filters] + [("page", str(self.page))] * (self.page > 1)
        return urlencode(pairs)
