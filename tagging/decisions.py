"""People's decisions on tags, and the one function that resolves them with what the methods found."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction

from core import pending
from core.history import name_of, record
from core.models import Item, Pending
from core.queries import among
from manuals.models import Section
from ontology.graph import Graph
from ontology.models import Concept
from tagging.models import Decision, Tag

Standing = dict[str, list[Decision]]  # by key: the last word on each concept


@transaction.atomic
def decide_tag(
    section: Section, concept: Concept, verdict: Decision.Verdict, user: User | None, for_chapter: bool = False
) -> None:
    """It holds in every edition that has the section."""
    key = section.item.key_id
    details = {"verdict": verdict, "for_chapter": for_chapter, "batch": uuid4(), "who": name_of(user)}
    decision = Decision.objects.create(key_id=key, concept=concept, **details)
    action = "Withdrew the decision on" if verdict == Decision.Verdict.WITHDRAWN else "Decided on"
    record(user, section.edition.manual, f"{action} “{concept}” for “{section}”", after=decision.verdict)
    for twin in Section.objects.filter(item__key=key):
        covered = twin.with_subsections().values_list("pk", flat=True) if for_chapter else [twin.pk]
        pending.queue(Pending.Stage.INDEX, covered)


def standing_decisions(keys: Iterable[str]) -> Standing:
    decisions = Decision.objects.filter(key__in=keys).select_related("concept").defer("concept__imported")
    last = {(it.key_id, it.concept_id, it.for_chapter): it for it in decisions.order_by("pk")}
    standing = defaultdict(list)
    for decision in last.values():
        if decision.verdict != Decision.Verdict.WITHDRAWN:
            standing[decision.key_id].append(decision)
    return dict(standing)


def ruling(path: Sequence[str], standing: Standing) -> dict[int, Decision]:
    """By concept, for the section at the end of a path of keys: its own decision, or else the nearest chapter's."""
    ruled = {it.concept_id: it for key in path for it in standing.get(key, ()) if it.for_chapter}
    return ruled | {it.concept_id: it for it in standing.get(path[-1], ()) if not it.for_chapter}


def resolve(found: Iterable[int], ruled: dict[int, Decision]) -> set[int]:
    """The concepts that a section is tagged with."""
    return {
        concept
        for concept in (*found, *ruled)
        if concept not in ruled or ruled[concept].verdict == Decision.Verdict.YES
    }


def paths_of(item_ids: Iterable[int]) -> dict[int, list[str]]:
    """For each section, the keys from its chapter down to itself."""
    trails = dict(Section.objects.filter(pk__in=among(item_ids)).values_list("pk", "trail"))
    ids = {pk: [*(step[0] for step in trail), pk] for pk, trail in trails.items()}
    keys = dict(
        Item.objects.filter(pk__in=among({step for path in ids.values() for step in path})).values_list("pk", "key")
    )
    return {pk: [keys.get(step, "") for step in path] for pk, path in ids.items()}


def concepts_of(item_ids: Collection[int], graph: Graph) -> dict[int, set[int]]:
    """The concepts under which each item counts: those that it is tagged with, and their ancestors."""
    found = defaultdict(list)
    for item, concept in Tag.objects.filter(item__in=among(item_ids)).values_list("item", "concept"):
        found[item].append(concept)
    paths = paths_of(item_ids) if Decision.objects.exists() else {}
    standing = standing_decisions({key for path in paths.values() for key in path})
    concepts = {}
    for item in item_ids:
        ruled = ruling(paths[item], standing) if standing and item in paths else {}
        tagged = resolve(found[item], ruled) if ruled else found[item]
        concepts[item] = set().union(*map(graph.lineage, tagged))
        if ruled:
            concepts[item] -= ruled.keys() - tagged
    return concepts


def decisions_on(keys: Collection[str]) -> Iterator[tuple[str, str]]:
    for key, decisions in standing_decisions(keys).items():
        yield from ((key, str(decision)) for decision in decisions)
