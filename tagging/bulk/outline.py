"""An edition's sections in reading order: what ticking some of them means, and the decisions that stand on them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db.models import Q

from manuals.models import Edition
from ontology.graph import Graph
from tagging.bulk.rehearsing import Pick
from tagging.models import Decision
from tagging.resolving import standing_decisions


@dataclass(slots=True, eq=False)
class Heading:
    item: int
    key: str
    number: str
    title: str
    parent: "Heading | None"
    at: int  # its place in the list
    end: int  # that of the first one after its subsections

    def __str__(self) -> str:
        return f"{self.number} {self.title}".strip()

    @property
    def below(self) -> int:
        return self.end - self.at - 1

    @property
    def pick(self) -> Pick:
        """A chapter that has no sections yet may get some."""
        return Pick(self.item, self.key, bool(self.below) or self.parent is None)

    def ancestors(self) -> Iterator["Heading"]:
        """The nearest first."""
        above = self.parent
        while above:
            yield above
            above = above.parent

    def holds(self, other: "Heading") -> bool:
        return self.at < other.at < self.end


def outline_of(edition: Edition) -> list[Heading]:
    headings: dict[int, Heading] = {}
    rows = edition.sections.values_list("pk", "item__key", "number", "item__title", "parent")
    for at, (item, key, number, title, parent) in enumerate(rows):
        headings[item] = Heading(item, key, number, title, headings.get(parent or 0), at, at + 1)
        for above in headings[item].ancestors():
            above.end = at + 1
    return list(headings.values())


def picked(outline: list[Heading], ticked: Collection[str], unticked: Collection[str]) -> tuple[list[Pick], list[Pick]]:
    """The picks and what is left out of them. A section that is not named goes with its parent."""
    is_in: dict[Heading | None, bool] = {None: False}
    for it in outline:
        is_in[it] = it.key not in unticked and (it.key in ticked or is_in[it.parent])
    turns = [it for it in outline if is_in[it] != is_in[it.parent]]
    return [it.pick for it in turns if is_in[it]], [it.pick for it in turns if not is_in[it]]


def chapter_decisions(edition: Edition, outline: list[Heading], graph: Graph) -> dict[Heading, list[Decision]]:
    """Those for chapters, and those that differ from the one above them."""
    stored = Decision.objects.filter(key__items__collection=edition.collection_id)
    concerned = stored.filter(Q(for_chapter=True) | Q(concept__in=stored.filter(for_chapter=True).values("concept")))
    standing = standing_decisions(set(concerned.values_list("key", flat=True)))
    inherited: dict[Heading | None, dict[int | None, str]] = {None: {}}
    shown = {}
    for heading in outline:
        decisions = [it for it in standing.get(heading.key, ()) if graph.in_use(it.concept_id)]
        passed = {graph.in_use(it.concept_id): it.verdict for it in decisions if it.for_chapter}
        above = inherited[heading] = inherited[heading.parent] | passed if passed else inherited[heading.parent]
        differing = [
            it for it in decisions if it.for_chapter or above.get(graph.in_use(it.concept_id), it.verdict) != it.verdict
        ]
        if differing:
            shown[heading] = differing
    return shown
