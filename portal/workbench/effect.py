"""What a change to concepts would do to the sections in force, before it is made."""

import random
from collections.abc import Iterator

from django.utils.safestring import SafeString

from core.queries import among
from core.visibility import Visitor
from manuals.catalogue import catalogue_for
from manuals.models import Section
from ontology.planning import Plan
from ontology.reach import reach_of
from portal.workbench.shifts import MOST_EXAMPLES, Effect, Example, Shift, Side
from portal.workbench.type_effect import effect_on_types
from search import selection
from search.widening import affected_by
from tagging.automatic import tagger_for, texts_of
from tagging.methods.evidence import Finding
from tagging.methods.levels import Levels, counted_under, level_of, tagged_with
from tagging.methods.tagger import scan_of
from tagging.passages import passage_html
from tagging.resolving import found_on, resolve, rulings_for
from tagging.thresholds import thresholds

# Characters of text that are read. With more to look at, the figures come from a random sample of that size.
QUICK = 1_500_000  # about half a second
THOROUGH = 50_000_000
UNREAD_COST = 150  # in characters, of a section whose stored tags are enough
BATCH = 100
MOST_CONCEPTS = 12


def effect_of(plan: Plan, user: Visitor, effort: int = QUICK) -> Effect:
    """It raises SearchUnavailable without the index. People's decisions are taken into account."""
    edited = {(plan.after.by_iri.get(it.term.iri) or plan.before.by_iri[it.term.iri]).id: it for it in plan.edits}
    types = [
        graph.content_types[it] for graph in (plan.after, plan.before) for it in edited if it in graph.content_types
    ]
    if len({it.id for it in types}) == len(edited) > 0:
        return effect_on_types(plan, types[0].facet, user, effort)
    catalogue = catalogue_for(user)
    reaches = [(concept, reach) for concept, edit in edited.items() if (reach := reach_of(edit))]
    affected = affected_by(reaches, selection.scope(catalogue, catalogue.in_force))
    candidates = sorted(affected.to_tag | affected.to_count)
    random.Random(0).shuffle(candidates)

    comparison = _Comparison(plan, set(edited))
    for start in range(0, len(candidates), BATCH):
        if comparison.spent < effort:
            comparison.add(candidates[start : start + BATCH], affected.to_tag)
    return comparison.effect(len(candidates))


class _Comparison:
    def __init__(self, plan: Plan, edited: set[int]) -> None:
        self.plan, self.edited = plan, edited
        self.examined = self.spent = 0
        self.tags: dict[int, Shift] = {}
        self.filters: dict[int, Shift] = {}
        self.thresholds = thresholds()
        self.old_tagger = tagger_for(plan.before)
        self.new_tagger = self.old_tagger.revised(plan.after.subjects.nodes)

    def add(self, items: list[int], to_tag: set[int]) -> None:
        ruled, stored, graphs = rulings_for(items), found_on(items), (self.plan.before, self.plan.after)
        with_places = self.old_tagger.needs_places or self.new_tagger.needs_places
        texts = {row[0]: row[1:] for row in texts_of(to_tag.intersection(items), with_places)}
        for item in items:
            title, text, places = texts.get(item, ("", "", []))
            self.spent += UNREAD_COST + len(text)
            old, new = self._findings(title, text, places) if item in texts else ({}, {})
            found = stored[item], self._after(stored[item], old, new)
            levels = [resolve(it, ruled(item, graph)) for it, graph in zip(found, graphs, strict=True)]
            was, now = map(tagged_with, levels)
            for concept in was ^ now:
                side = self._side(self.tags, concept, concept in now)
                if len(side.examples) < MOST_EXAMPLES:
                    finding = (new if concept in now else old).get(concept)
                    passage = passage_html(finding.passages[0], title, text) if finding else SafeString()
                    side.examples.append(Example(item, passage))
            was_under, now_under = map(counted_under, levels, graphs)
            for concept in (was_under ^ now_under) - (was ^ now):
                self._side(self.filters, concept, concept in now_under)
        self.examined += len(items)

    def _findings(self, title: str, text: str, places: list[str]) -> Iterator[dict[int, Finding]]:
        """Before and after."""
        scan = scan_of(title, text)
        for tagger in (self.old_tagger, self.new_tagger):
            yield {it.concept: it for it in tagger.find_in(scan, len(title), places)}

    def _after(self, stored: Levels, old: dict[int, Finding], new: dict[int, Finding]) -> Levels:
        """The stored levels hold where the change makes no difference, as they may owe something to learning."""
        kept = {concept: level for concept, level in stored.items() if concept in new or concept not in old}
        changed = (it for concept, it in new.items() if it != old.get(concept))
        return kept | {it.concept: level_of(it, self.thresholds.get(it.concept)) for it in changed}

    def _side(self, shifts: dict[int, Shift], concept: int, gains: bool) -> Side:
        """Counts one more on it."""
        if concept not in shifts:
            node = self.plan.after.nodes.get(concept) or self.plan.before.nodes[concept]
            shifts[concept] = Shift(node.label, concept in self.edited)
        side = shifts[concept].gained if gains else shifts[concept].lost
        side.count += 1
        return side

    def effect(self, candidates: int) -> Effect:
        def largest(shifts: dict[int, Shift]) -> list[Shift]:
            ranked = sorted(
                shifts.values(), key=lambda it: (not it.is_edited, -it.gained.count - it.lost.count, it.label)
            )
            return ranked[:MOST_CONCEPTS]

        tags, filters = largest(self.tags), largest(self.filters)
        sides = [side for shift in (*tags, *filters) for side in (shift.gained, shift.lost)]
        rows = Section.objects.filter(pk__in=among(it.item for side in sides for it in side.examples))
        sections = (
            rows.select_related("item", "edition__manual").defer("html", "item__text", "edition__matches").in_bulk()
        )
        for side in sides:
            side.count = round(side.count * candidates / self.examined)
            for example in side.examples:
                example.section = sections.get(example.item)
        return Effect(tags, filters, len(self.tags) - len(tags), self.examined, candidates)
