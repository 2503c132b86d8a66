"""From a text to its values."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING

from records.extraction.evidence import Candidate
from records.extraction.fields import ExtractionOntology, Field
from records.extraction.formatting import apply_formatting
from records.extraction.instances import grouped
from records.extraction.lookup import Lookup
from records.extraction.page import Page
from records.extraction.proposing import Proposals
from records.extraction.reading import limited, merged, without_overlaps
from records.extraction.values import THRESHOLD, Value

if TYPE_CHECKING:
    from records.extraction.learning.model import Model

Lookups = Mapping[str, Lookup]  # by the field's name


def extract(
    text: str, ontology: ExtractionOntology, lookups: Lookups | None = None, model: "Model | None" = None
) -> list[Value]:
    """In the order of the fields, likeliest first, with the doubtful ones."""
    proposals = propose(page := Page(text), ontology, lookups or {})
    if model:
        model.judge(page, proposals)
    return decide(page, proposals, ontology)


def propose(page: Page, ontology: ExtractionOntology, lookups: Lookups) -> dict[str, Proposals]:
    proposals = {it.name: Proposals(it, page, lookups.get(it.name)) for it in ontology.fields}
    for each in proposals.values():
        apply_formatting(each)
    return proposals


def decide(page: Page, proposals: Mapping[str, Proposals], ontology: ExtractionOntology) -> list[Value]:
    rivals: dict[bool, list[Candidate]] = defaultdict(list)
    for field in ontology.fields:
        rivals[_takes_all(field)] += proposals[field.name].candidates.values()
    kept = defaultdict(list)
    for candidate in (it for pool in rivals.values() for it in without_overlaps(pool)):
        kept[candidate.field.name].append(candidate)

    members = {member.field for group in ontology.groups for member in group.members}
    things = {
        it.name: limited(merged(kept[it.name]), it, None if it.name in members else it.most) for it in ontology.fields
    }
    for group in ontology.groups:
        own = [thing for member in group.members for thing in things.pop(member.field, ())]
        for thing in grouped(own, group, page):
            things.setdefault(thing.head.field.name, []).append(thing)
    return [thing.as_value() for it in ontology.fields for thing in things.get(it.name, ())]


def _takes_all(field: Field) -> bool:
    """A field of all the dates in a document is no rival to one of its effective date."""
    return field.prior >= THRESHOLD
