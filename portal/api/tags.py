"""Tags: those of a section or a record, people's decisions on them, and those that a text would get."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from manuals.models import Section
from manuals.places import paths_of
from ontology.graph import Node
from ontology.revisions import current_graph
from portal.api.concepts import named
from portal.api.manuals import InEdition
from portal.api.shared import OPEN, Key, Token, answers, permitted
from portal.judging import judge
from portal.pages.records import find_record
from portal.pages.sections import find_place
from portal.pages.tags import tags_of
from records.models import Record
from tagging.automatic import suggest
from tagging.decisions import Verdict
from tagging.methods.evidence import Finding
from tagging.methods.learning.examples import Text
from tagging.methods.levels import Level, level_of
from tagging.models import Tag as StoredTag
from tagging.thresholds import thresholds

LONGEST_TEXT = 500_000  # characters: some 200 pages

router = Router()


class Passage(Schema):
    field: Literal["title", "text"]
    start: int = Field(description="In characters, from 0.")
    text: str


class Tag(Schema):
    slug: str
    iri: str
    label: str
    facet: str
    level: Literal["about", "mentions", "less certain", "rejected"]
    method: Literal["phrase", "rule", "learned", "person"]
    score: float | None = Field(description="That the methods gave it, from 0 to 1.")
    passages: list[Passage]


class Tags(Schema):
    tags: list[Tag] = Field(description="The strongest first.")


class Decision(Schema):
    concept: str = Field(max_length=300, description="A label or a slug.")
    verdict: Literal["yes", "mentions", "no", "withdrawn"]


class ChapterDecision(Decision):
    for_chapter: bool = Field(False, description="For its subsections too, and those that are added later.")


class Document(Schema):
    text: str = Field(max_length=LONGEST_TEXT)
    title: str = Field("", max_length=1000)
    limit: int = Field(20, ge=1, le=1000)


@router.get("/sections/{key}/tags", response=answers(Tags), **OPEN)
def tags_of_section(request: HttpRequest, key: Key, asked: Query[InEdition]) -> dict[str, Any]:
    """The less certain and the rejected ones are only for those who may decide on tags."""
    return {"tags": shown_tags(request, find_place(request, key).section)}


@router.post("/sections/{key}/tags", response=answers(Tags), auth=Token())
def decide_on_section(request: HttpRequest, key: Key, decision: ChapterDecision) -> dict[str, Any]:
    """It outranks every method, in every edition. Search shows it a moment later."""
    user, section = permitted(request, "tagging.add_decision"), find_place(request, key).section
    judge(section, decision.concept, Verdict(decision.verdict), user, decision.for_chapter)
    return {"tags": shown_tags(request, section)}


@router.post("/records/{key}/tags", response=answers(Tags), auth=Token())
def decide_on_record(request: HttpRequest, key: Key, decision: Decision) -> dict[str, Any]:
    """A “yes” to a content type takes the place of the record's other types."""
    user, record = permitted(request, "tagging.add_decision"), find_record(request, key)
    judge(record, decision.concept, Verdict(decision.verdict), user)
    return {"tags": shown_tags(request, record)}


@router.post("/suggest", response=answers(Tags), auth=Token())
def suggest_tags(request: HttpRequest, document: Document) -> dict[str, Any]:
    """The tags that a section with this text would get. Nothing is stored."""
    graph, own = current_graph(), thresholds()
    (found,) = suggest([Text(document.title, document.text)], graph)
    return {
        "tags": [_tag(graph.nodes[it.concept], level_of(it, own.get(it.concept)), it) for it in found[: document.limit]]
    }


def shown_tags(request: HttpRequest, item: Section | Record) -> list[dict[str, Any]]:
    least = Level.REJECTED if request.user.has_perm("tagging.add_decision") else Level.MENTIONS
    return [
        _tag(it.concept, it.level, it.found) | ({"method": "person"} if it.decision else {})
        for it in tags_of(item, paths_of([item.pk])[item.pk], current_graph()).every
        if it.level >= least
    ]


def _tag(concept: Node, level: Level, found: Finding | StoredTag | None) -> dict[str, Any]:
    evidence = {"method": str(found.method), "score": found.score, "passages": found.passages} if found else {}
    return {**named(concept), "level": level.label, "score": None, "passages": [], **evidence}
