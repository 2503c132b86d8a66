"""The records whose content type is in doubt."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Exists, Max, OuterRef, QuerySet

from core.models import Pending
from core.queries import among
from core.visibility import visible_to
from ontology.revisions import current_graph
from records.choices import NONE, Choosing, id_of, pairs_in
from records.types.deciding import choose_type
from tagging.decisions import Choice, Verdict, decide
from tagging.methods.levels import Level
from tagging.models import Decision, Tag
from tagging.passages import passages_html
from tagging.review.questions import Question, Receipt, Waiting


class TypeQueue(Choosing):
    def _doubtful(self) -> QuerySet[Tag]:
        """A record leaves when it is decided on, before the pipeline has taken its doubtful tags away."""
        types = among(current_graph().content_types)
        is_decided = Exists(Decision.in_effect().filter(key=OuterRef("item__key"), concept__in=types))
        is_stale = Exists(Pending.objects.filter(stage=Pending.Stage.TAG, item_id=OuterRef("item")))
        tags = Tag.objects.filter(concept__in=types, level=Level.UNCERTAIN, item__collection__in=visible_to(self.user))
        return tags.exclude(is_decided & is_stale)

    def waiting(self, most: int) -> Waiting:
        rows = (
            self._doubtful().values_list("item", "concept__facet").annotate(best=Max("score")).order_by("best", "item")
        )
        ids = [f"{item}-{facet}" for item, facet, _ in rows[:most]]
        return Waiting(rows.count(), [], [it.id for it in self.questions(ids)])

    def questions(self, ids: Sequence[str]) -> list[Question]:
        graph, pairs, tags = current_graph(), pairs_in(ids), defaultdict(list)
        records = self.records({item for item, _ in pairs})
        for tag in self._doubtful().filter(item__in=among(records)).order_by("-score", "concept"):
            tags[tag.item_id, graph.nodes[tag.concept_id].facet].append(tag)
        return [
            Question(
                id_of(item, facet, [it.concept_id for it in tags[item, facet]]),
                {
                    "record": (record := records[item]),
                    "asked": graph.facets[facet],
                    "facet": facet,
                    "choices": [
                        {
                            "id": it.concept_id,
                            "text": graph.nodes[it.concept_id].label,
                            "score": it.score,
                            "reasons": it.reasons,
                            "passages": passages_html(it.passages[:1], "", record.item.text),
                        }
                        for it in tags[item, facet]
                    ],
                },
            )
            for item, facet in pairs
            if tags[item, facet]
        ]

    def answer(self, question: str, value: str) -> Receipt:
        """If all are rejected, the record then comes back with the next likeliest, or becomes Other."""
        shown, graph = self.as_shown(question, value).evidence, current_graph()
        record, concepts = shown["record"], [it["id"] for it in shown["choices"]]
        if value == NONE:
            summary = f"Rejected the suggested types of “{record}”"
            rejections = [Choice(record.item.key_id, it, Verdict.NO) for it in concepts]
            return Receipt(decide(rejections, self.user, summary=summary).pk, summary)
        node = graph.nodes[concepts[int(value) - 1]]
        return Receipt(choose_type(record, node, self.user).pk, f"“{record}” is of the type “{node.label}”")
