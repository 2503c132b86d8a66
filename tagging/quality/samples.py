"""Drawing random samples, and judging them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from core.errors import Refusal
from core.history import name_of, record
from core.queries import among
from manuals.catalogue import visible_sections
from ontology.graph import Graph
from ontology.revisions import current_graph
from tagging.decisions import Choice, Verdict, decide
from tagging.methods.levels import Level
from tagging.models import Completed, Drawn, Judgement, Sample, Tag
from tagging.quality.census import census_for
from tagging.quality.estimates import Outcome, Scope
from tagging.quality.scopes import name_of_scope
from tagging.resolving import LEVELS
from tagging.review.questions import Question, Receipt, Waiting
from tagging.review.tags import GONE, AboutTags, answer_on_tag, evidence_of, sections_to_judge

LARGEST = 2000
FROZEN = ("concept_id", "method", "score", "level")
EVIDENCE = ("mentions", "passages", "reasons")


def draw_sample(kind: str, scope: Scope, size: int, user: User) -> Sample:
    """Of what the methods found, before any decision: leaving out rejected tags would flatter them."""
    if not 1 <= size <= LARGEST:
        raise Refusal(f"The size of a sample is a number from 1 to {LARGEST:,}.")
    if kind == Sample.Kind.RECALL and scope.subject is not None:
        raise Refusal("A sample for recall is for all facets or for one. It tells each concept's recall too.")
    population, drawn = (_sections if kind == Sample.Kind.RECALL else _tags)(scope, size, user)
    if not drawn:
        raise Refusal(f"There are no {'sections' if kind == Sample.Kind.RECALL else 'automatic tags'} to draw from.")
    with transaction.atomic():
        sample = Sample.objects.create(
            kind=kind,
            facets=None if scope.groups is None else sorted(scope.groups),
            concept_id=scope.subject,
            scope_name=name_of_scope(scope, current_graph()),
            population=population,
            who=name_of(user),
        )
        Drawn.objects.bulk_create(Drawn(sample=sample, item_id=item, tags=tags) for item, tags in drawn)
        record(user, sample, f"Drew {len(drawn):,} at random for “{sample}”")
    return sample


@transaction.atomic
def discard_sample(sample: Sample, user: User) -> None:
    """Only before judging begins, so that nobody can pick the samples that came out well."""
    if standing_judgements().filter(drawn__sample=sample).exists():
        raise Refusal("Some of this sample has been judged, so it stays.")
    record(user, sample, f"Discarded “{sample}”")
    sample.delete()


def _tags(scope: Scope, size: int, user: User) -> tuple[int, list[tuple[int, list[dict[str, Any]]]]]:
    census = census_for(user)
    rows = census.stock.within(census.found[census.found["level"] >= Level.MENTIONS], scope)
    pairs = rows[_some(len(rows), size)][["item", "concept"]].tolist()
    stored = Tag.objects.filter(item__in=among(item for item, _ in pairs), level__gte=Level.MENTIONS)
    tags = {(it.pop("item"), it["concept_id"]): it for it in _values(stored, "item", *FROZEN, *EVIDENCE)}
    return len(rows), [(pair[0], [tags[pair]]) for pair in pairs if pair in tags]


def _sections(scope: Scope, size: int, user: User) -> tuple[int, list[tuple[int, list[dict[str, Any]]]]]:
    sections, tags = census_for(user).stock.with_text, defaultdict(list)
    items = sections[_some(len(sections), size)].tolist()
    for tag in _values(Tag.objects.filter(item__in=among(items)), "item", *FROZEN):
        tags[tag.pop("item")].append(tag)
    return len(sections), [(item, tags[item]) for item in items]


def _values(tags: QuerySet[Tag], *fields: str) -> list[dict[str, Any]]:
    return list(tags.values(*fields))


def _some(count: int, size: int) -> Any:
    return np.random.default_rng().choice(count, min(size, count), replace=False)


def standing_judgements() -> QuerySet[Judgement]:
    return Judgement.objects.filter(batch__undone_by="")


def scope_of(sample: Sample) -> Scope:
    return Scope(None if sample.facets is None else frozenset(sample.facets), sample.concept_id)


def unjudged(user: User) -> QuerySet[Drawn]:
    """Without the sections that have left the site."""
    is_there = Exists(visible_sections(user).filter(pk=OuterRef("item_id")))
    return Drawn.objects.filter(is_there, ~Exists(standing_judgements().filter(drawn=OuterRef("pk"))))


@dataclass(kw_only=True)
class SampleQueue(AboutTags):
    """The judge is not shown a tag's level, nor what others have decided on it."""

    sample: Sample

    def waiting(self, most: int) -> Waiting:
        graph, rows = current_graph(), unjudged(self.user).filter(sample=self.sample).order_by("pk")
        if self.sample.kind == Sample.Kind.RECALL:
            ids = list(rows.values_list("pk", flat=True))
        else:
            ids = [pk for pk, concept in rows.values_list("pk", "tags__0__concept_id") if graph.in_use(concept)]
        return Waiting(len(ids), [], [str(pk) for pk in ids[:most]])

    def questions(self, ids: Sequence[str]) -> list[Question]:
        graph, rows = current_graph(), self._drawn(ids)
        sections = sections_to_judge({it.item_id for it in rows}, self.user)
        if self.sample.kind == Sample.Kind.RECALL:
            return [Question(str(it.pk), {"section": sections[it.item_id]}) for it in rows if it.item_id in sections]
        return [
            Question(str(it.pk), evidence_of(sections[it.item_id], graph.nodes[concept], Tag(**it.tags[0])))
            for it in rows
            if it.item_id in sections and (concept := graph.in_use(it.tags[0]["concept_id"]))
        ]

    def answer(self, question: str, value: str) -> Receipt:
        return judge_tag(self.drawn(question), Verdict(value), self.user)

    def drawn(self, question: str) -> Drawn:
        if rows := self._drawn([question]):
            return rows[0]
        raise Refusal("That is not in this sample.")

    def _drawn(self, ids: Sequence[str]) -> list[Drawn]:
        wanted = [int(it) for it in ids if it.isdecimal() and len(it) < 16]
        rows = self.sample.drawn.in_bulk(wanted)
        return [rows[pk] for pk in wanted if pk in rows]


@transaction.atomic
def judge_tag(drawn: Drawn, verdict: Verdict, user: User) -> Receipt:
    graph, tag = current_graph(), Tag(**drawn.tags[0])
    receipt = answer_on_tag(drawn.item_id, tag.concept_id, verdict, user)
    node = graph.nodes[graph.in_use(tag.concept_id) or 0]
    outcome = Outcome(drawn.item_id, node.id, node.facet, tag.method, tag.level, LEVELS[verdict])
    Judgement.objects.create(drawn=drawn, batch_id=receipt.batch, outcomes=[list(outcome)])
    return receipt


@transaction.atomic
def judge_section(drawn: Drawn, concepts: Collection[int], user: User) -> Receipt:
    """These are all the concepts of the sample's facets that the section is about."""
    graph, section = current_graph(), sections_to_judge([drawn.item_id], user).get(drawn.item_id)
    if section is None or any(concept not in graph.nodes for concept in concepts):
        raise Refusal(GONE)
    labels = ", ".join(f"“{graph.nodes[concept].label}”" for concept in concepts)
    summary, key = f"Decided that “{section}” is about {labels or 'none of the concepts'}", section.item.key_id
    batch = decide([Choice(key, concept, Verdict.YES) for concept in concepts], user, summary=summary)
    if drawn.sample.facets is None:
        Completed.objects.create(key_id=key, batch=batch)
    outcomes = [list(_recalled(drawn, concept, graph)) for concept in concepts]
    Judgement.objects.create(drawn=drawn, batch=batch, outcomes=outcomes)
    return Receipt(batch.pk, summary)


def _recalled(drawn: Drawn, concept: int, graph: Graph) -> Outcome:
    """A narrower concept's tag will do, as the filter finds the section by that too."""
    under = [it for it in drawn.tags if concept in graph.lineage(graph.in_use(it["concept_id"]) or 0)]
    level, _, method = max(((it["level"], it["score"], it["method"]) for it in under), default=(Level.REJECTED, 0, ""))
    return Outcome(drawn.item_id, concept, graph.nodes[concept].facet, method, level, Level.ABOUT)
