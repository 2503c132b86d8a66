"""A search as a value. Each link on the results page is the present state with one thing changed."""

from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import urlencode

from django.http import QueryDict

Parameter = Literal["concept", "manual"]


@dataclass(frozen=True, slots=True)
class SearchState:
    query: str = ""
    filters: tuple[tuple[Parameter, str], ...] = ()  # each value is a slug, a label or a title
    page: int = 1

    @classmethod
    def of(cls, query: str, concepts: list[str], manuals: list[str], page: int = 1) -> "SearchState":
        filters: list[tuple[Parameter, str]] = [("concept", name) for name in concepts]
        filters += [("manual", name) for name in manuals]
        return cls(query.strip(), tuple(dict.fromkeys(pair for pair in filters if pair[1].strip())), max(1, page))

    @classmethod
    def from_url(cls, parameters: QueryDict) -> "SearchState":
        page = parameters.get("page", "")
        number = int(page) if page.isdecimal() and len(page) < 8 else 1
        return cls.of(parameters.get("q", ""), parameters.getlist("concept"), parameters.getlist("manual"), number)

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
