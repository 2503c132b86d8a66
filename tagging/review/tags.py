"""The queue of tags: readers' flags, then the most uncertain."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import prefetch_related_objects

from core.errors import Refusal
from core.queries import among
from manuals.catalogue import visible_sections
from manuals.models import Section
from ontology.graph import Node
from ontology.revisions import current_graph
from tagging.decisions import Choice, Verdict, decide, open_flags
from tagging.models import Tag
from tagging.passages import passages_html
from tagging.quality.census import RULED, Census, census_for, is_among
from tagging.quality.estimates import Scope
from tagging.resolving import rulings_for
from tagging.review.order import doubtful
from tagging.review.questions import Answer, Question, Receipt, Waiting
from tagging.thresholds import thresholds

ANSWERS = [
    Answer(Verdict.YES, "About it", "a"),
    Answer(Verdict.MENTIONS, "Only mentions it", "m"),
    Answer(Verdict.NO, "Wrong", "w"),
]
GONE = "That section or concept is no longer on the site."

Pair = tuple[int, int]  # an item and a concept


@dataclass
class AboutTags:
    """What the queues that ask about one tag at a time have in common."""

    user: User
    template: str = "admin/tagging/quality/tag_question.html"
    answers: Sequence[Answer] = tuple(ANSWERS)


@dataclass(kw_only=True)
class TagQueue(AboutTags):
    scope: Scope
    _ID: ClassVar[re.Pattern[str]] = re.compile(r"([0-9]{1,15})-([0-9]{1,15})")

    def waiting(self, most: int) -> Waiting:
        census = census_for(self.user)
        flagged, rows = _flagged(census, self.scope), doubtful(census, self.scope)
        rows = rows[~is_among(rows, np.array([(*pair, 0) for pair in flagged], RULED))]
        others = rows[["item", "concept"]][:most].tolist()
        return Waiting(len(flagged) + len(rows), [*map(_id_of, flagged)], [*map(_id_of, others)])

    def questions(self, ids: Sequence[str]) -> list[Question]:
        graph, own = current_graph(), thresholds()
        pairs = [pair for pair in map(self._pair, ids) if pair[1] in graph.nodes]
        sections = sections_to_judge({item for item, _ in pairs}, self.user)
        tags = Tag.objects.filter(item__in=among(sections), concept__in=among(concept for _, concept in pairs))
        found, ruled = {(it.item_id, it.concept_id): it for it in tags}, rulings_for(sections)
        decisions = {(item, concept): ruled(item, graph).get(concept) for item, concept in pairs}
        prefetch_related_objects(list(filter(None, decisions.values())), "batch")
        flags = list(open_flags().filter(key__in=[it.item.key_id for it in sections.values()]).order_by("pk"))
        return [
            Question(
                _id_of((item, concept)),
                evidence_of(section, graph.nodes[concept], found.get((item, concept)), decisions[item, concept])
                | {"threshold": own.get(concept)}
                | {
                    "flags": [
                        f for f in flags if (f.key_id, graph.in_use(f.concept_id)) == (section.item.key_id, concept)
                    ]
                },
            )
            for item, concept in pairs
            if (section := sections.get(item))
        ]

    def answer(self, question: str, value: str) -> Receipt:
        item, concept = self._pair(question)
        return answer_on_tag(item, concept, Verdict(value), self.user)

    def _pair(self, question: str) -> Pair:
        return (int(parts[1]), int(parts[2])) if (parts := self._ID.fullmatch(question)) else (0, 0)


@transaction.atomic
def answer_on_tag(item: int, concept: int, verdict: Verdict, user: User) -> Receipt:
    """If someone else has decided otherwise, both decisions are kept, and the receipt warns of it."""
    graph, section = current_graph(), sections_to_judge([item], user).get(item)
    if section is None or (in_use := graph.in_use(concept)) is None:
        raise Refusal(GONE)
    earlier, warning = rulings_for([item])(item, graph).get(in_use), ""
    subject = f"“{graph.nodes[in_use].label}” for “{section}”"
    if earlier and earlier.verdict != verdict and earlier.batch.who != user.get_username():
        theirs = Verdict(earlier.verdict).label
        warning = f"On {subject}, {earlier.batch.who} had decided: {theirs}. Yours holds now, unless you undo it."
    summary = f"Decided on {subject}: {verdict.label}"
    return Receipt(decide([Choice(section.item.key_id, in_use, verdict)], user, summary=summary).pk, summary, warning)


def sections_to_judge(items: Collection[int], user: User) -> dict[int, Section]:
    sections = visible_sections(user).filter(pk__in=among(items)).order_by()
    return {it.pk: it for it in sections.select_related("item", "edition__manual").defer("edition__matches")}


def evidence_of(section: Section, concept: Node, found: Tag | None, decision: object = None) -> dict[str, Any]:
    """As parts/why.html takes it."""
    passages = passages_html(found.passages, section.item.title, section.item.text) if found else []
    return {"section": section, "tag": {"concept": concept, "found": found, "decision": decision}, "passages": passages}


def _flagged(census: Census, scope: Scope) -> list[Pair]:
    """The oldest first."""
    graph, flags = census.stock.graph, open_flags().filter(key__items__isnull=False).order_by("pk")
    rows: Iterable[tuple[int, int]] = flags.values_list("key__items", "concept")
    pairs = np.array([(item, graph.in_use(concept) or 0, 0) for item, concept in rows], RULED)
    pairs = census.stock.within(pairs[np.isin(pairs["item"], census.stock.sections)], scope)
    return list(dict.fromkeys(pairs[["item", "concept"]].tolist()))


def _id_of(pair: Pair) -> str:
    return f"{pair[0]}-{pair[1]}"
