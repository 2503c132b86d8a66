"""Searching the manuals or the records."""

from typing import Literal

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Field, Query, Router, Schema

from portal.api.shared import LARGEST_PAGE, OPEN, answers
from search.results import PAGE_SIZE, search
from search.serialising import as_json
from search.state import SearchState

router = Router()


class SearchParameters(Schema):
    q: str = Field("", description="Words, “phrases”, prefix*, OR and -excluded words. Empty to browse.")
    concept: list[str] = Field(
        [], description="A label or slug. OR within a facet, AND between facets. `~` first includes less certain tags."
    )
    manual: list[str] = Field([], description="A manual's title, short name or slug.")
    authority: list[str] = Field([], description="`policy` or `reference`.")
    edition: list[str] = Field([], description="An edition's name or id, to search it instead of those in force.")
    within: list[str] = Field([], description="A section's key, to search it and its subsections.")
    contains: list[str] = Field([], description="`table`, `figure`, `equation` or `shall`.")
    value: list[str] = Field([], description="An extracted value, as `County:Utah`.")
    searched: Literal["manuals", "records"] = Field("manuals", alias="in", description="Records need a sign-in.")
    collection: list[str] = Field([], description="The name of a collection of records.")
    sort: Literal["relevance", "manual"] = "relevance"
    exact: bool = Field(False, description="Every word as typed: no synonyms, and nothing by meaning.")
    sense: list[str] = Field([], description="The meaning of an ambiguous acronym, from `ambiguous`.")
    page: int = Field(1, ge=1, le=1_000_000)
    page_size: int = Field(PAGE_SIZE, ge=1, le=LARGEST_PAGE)


class Result(Schema):
    key: str
    number: str
    title: str
    manual: str
    year: int | None
    edition: str
    also_in: list[str] = Field(description="The other editions searched that have this section.")
    place: list[str] = Field(description="The sections above it, from the top.")
    url: str
    snippet: str = Field(description="HTML: escaped text, with the matches in <mark>.")


class RecordResult(Schema):
    key: str
    title: str
    collection: str
    file: str
    types: list[str]
    url: str
    snippet: str


class FacetValue(Schema):
    label: str
    slug: str
    count: int
    selected: bool
    excluded: bool
    children: list["FacetValue"]


class Facet(Schema):
    name: str
    part_of: list[str] = Field(description="The wider facets that it is nested in, from the widest.")
    values: list[FacetValue]


class SearchResults(Schema):
    count: int
    page: int
    pages: int
    results: list[Result] | list[RecordResult]
    facets: list[Facet]
    warnings: list[str]
    synonyms: dict[str, list[str]]
    ambiguous: dict[str, list[str]]
    loosened: bool = Field(description="Whether a result may lack some of the words.")


@router.get("/search", response=answers(SearchResults), **OPEN)
def search_sections(request: HttpRequest, parameters: Query[SearchParameters]) -> HttpResponse:
    state = SearchState.from_url(request.GET)  # `parameters` has checked it
    # A response of our own, as checking each facet value against the schema would take longer than the search.
    return JsonResponse(as_json(search(state, request.user, parameters.page_size)))
