"""A section's tags as its page shows them."""

from dataclasses import dataclass, field

from django.db.models import prefetch_related_objects

from manuals.models import Section
from ontology.graph import Graph, Node
from records.models import Record
from tagging.methods.levels import Level
from tagging.models import Decision, Tag
from tagging.resolving import resolve, ruling, standing_decisions


@dataclass(slots=True)
class ShownTag:
    concept: Node
    level: Level
    found: Tag | None  # by the methods
    decision: Decision | None
    is_inherited: bool  # from a chapter above

    @property
    def words(self) -> list[str]:
        """That caused it."""
        return list({it["text"].casefold(): it["text"] for it in self.found.passages}.values()) if self.found else []


@dataclass
class SectionTags:
    every: list[ShownTag]  # the strongest first
    by_facet: list[tuple[str, list[ShownTag]]] = field(default_factory=list)  # those that apply

    @property
    def concepts(self) -> list[int]:
        return [tag.concept.id for _, tags in self.by_facet for tag in tags]

    @property
    def withheld(self) -> list[tuple[str, list[ShownTag]]]:
        groups = [("Suggested", Level.UNCERTAIN), ("Rejected", Level.REJECTED)]
        return [(name, tags) for name, level in groups if (tags := [it for it in self.every if it.level == level])]


def tags_of(section: Section | Record, path: list[str], graph: Graph) -> SectionTags:
    found = {tag.concept_id: tag for tag in Tag.objects.filter(item=section.pk).order_by("-score", "concept_id")}
    ruled = ruling(path, standing_decisions(path), graph)
    prefetch_related_objects(list(ruled.values()), "batch")
    chosen = {
        graph.nodes[it].facet for it in ruled if it in graph.content_types and ruled[it].verdict == Decision.Verdict.YES
    }
    # A chosen content type takes the place of the others at once, though the pipeline has yet to remove them.
    found = {
        it: tag
        for it, tag in found.items()
        if it in ruled or it not in graph.nodes or graph.nodes[it].facet not in chosen
    }
    levels = resolve({concept: tag.level for concept, tag in found.items()}, ruled)
    every = [
        ShownTag(node, Level(level), found.get(concept), it := ruled.get(concept), bool(it and it.key_id != path[-1]))
        for concept, level in sorted(levels.items(), key=lambda pair: -pair[1])
        if (node := graph.nodes.get(concept))
    ]
    by_facet: dict[int, list[ShownTag]] = {facet: [] for facet in graph.facets}
    for tag in every:
        by_facet[tag.concept.facet] += [tag] * (tag.level >= Level.MENTIONS)
    return SectionTags(every, [(graph.facets[facet], shown) for facet, shown in by_facet.items() if shown])
