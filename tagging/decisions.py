"""People's decisions on tags, and the one function that resolves them with what the methods found."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction

from core import pending
from core.history import name_of, record
from core.models import Item, Pending
from core.queries import among
from manuals.models import Section
from manuals.places import paths_of
from ontology.graph import Graph
from ontology.models import Concept
from ontology.revisions import current_graph
from tagging.models import Decision, Tag

Standing = dict[str, list[Decision]]  # by key: the last word on each concept, the oldest first


@transaction.atomic
def decide_tag(
    section: Section, concept: Concept, verdict: Decision.Verdict, user: User | None, for_chapter: bool = False
) -> None:
    """It holds in every edition that has the section."""
    key, concepts = section.item.key_id, {concept.pk}
    if verdict == Decision.Verdict.WITHDRAWN:  # also what was decided on the concepts that were merged into it
        graph, standing = current_graph(), standing_decisions([key]).get(key, ())
        concepts.update(it.concept_id for it in standing if graph.in_use(it.concept_id) == concept.pk)
    details = {"verdict": verdict, "for_chapter": for_chapter, "batch": uuid4(), "who": name_of(user)}
    Decision.objects.bulk_create(Decision(key_id=key, concept_id=it, **details) for it in concepts)
    action = "Withdrew the decision on" if verdict == Decision.Verdict.WITHDRAWN else "Decided on"
    record(user, section.edition.manual, f"{action} “{concept}” for “{section}”", after=verdict)
    pending.queue(Pending.Stage.INDEX, covered_by([(key, for_chapter)]))


def covered_by(decided: Collection[tuple[str, bool]]) -> set[int]:
    """The items of every edition that decisions hold for. Each is a key, and whether it is for the chapter."""
    items = set(Item.objects.filter(key__in={key for key, _ in decided}).values_list("pk", flat=True))
    for chapter in Section.objects.filter(item__key__in={key for key, whole in decided if whole}).defer("html"):
        items.update(chapter.with_subsections().values_list("pk", flat=True))
    return items


def standing_decisions(keys: Iterable[str]) -> Standing:
    decisions = Decision.objects.filter(key__in=keys).select_related("concept").defer("concept__details")
    last = {(it.key_id, it.concept_id, it.for_chapter): it for it in decisions.order_by("pk")}
    standing = defaultdict(list)
    for decision in sorted(last.values(), key=lambda it: it.pk):
        if decision.verdict != Decision.Verdict.WITHDRAWN:
            standing[decision.key_id].append(decision)
    return dict(standing)


def ruling(path: Sequence[str], standing: Standing, graph: Graph) -> dict[int, Decision]:
    """By concept, for the section at the end of a path of keys: its own decision, or else the nearest chapter's.

    A decision on a deprecated concept holds for its successor.
    """
    chapters = (it for key in path for it in standing.get(key, ()) if it.for_chapter)
    own = (it for it in standing.get(path[-1], ()) if not it.for_chapter)
    return {concept: it for it in (*chapters, *own) if (concept := graph.in_use(it.concept_id)) is not None}


def resolve(found: Iterable[int], ruled: dict[int, Decision]) -> set[int]:
    """The concepts that a section is tagged with."""
    return {
        concept
        for concept in (*found, *ruled)
        if concept not in ruled or ruled[concept].verdict == Decision.Verdict.YES
    }


def counted_under(found: Iterable[int], ruled: dict[int, Decision], graph: Graph) -> set[int]:
    """The concepts that a section is tagged with and their ancestors, unless one of those was rejected."""
    tagged = resolve(found, ruled) if ruled else found
    concepts = set[int]().union(*map(graph.lineage, tagged))
    return concepts - (ruled.keys() - tagged) if ruled else concepts


def found_on(item_ids: Iterable[int]) -> dict[int, list[int]]:
    """The concepts that the methods found on each item."""
    found = defaultdict(list)
    for item, concept in Tag.objects.filter(item__in=among(item_ids)).values_list("item", "concept"):
        found[item].append(concept)
    return found


def rulings_for(item_ids: Collection[int]) -> Callable[[int, Graph], dict[int, Decision]]:
    """Gives the `ruling` for any of these items, without further queries."""
    paths = paths_of(item_ids) if Decision.objects.exists() else {}
    standing = standing_decisions({key for path in paths.values() for key in path})
    return lambda item, graph: ruling(paths[item], standing, graph) if standing and item in paths else {}


def concepts_of(item_ids: Collection[int], graph: Graph) -> dict[int, set[int]]:
    """The concepts under which each item counts."""
    found, ruled = found_on(item_ids), rulings_for(item_ids)
    return {item: counted_under(found[item], ruled(item, graph), graph) for item in item_ids}


def decisions_on(keys: Collection[str]) -> Iterator[tuple[str, str]]:
    for key, decisions in standing_decisions(keys).items():
        yield from ((key, str(decision)) for decision in decisions)
