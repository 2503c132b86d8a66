"""A person's decision on a tag of one section or record, with the concept named as they typed it."""

from django.contrib.auth.models import User

from core.errors import Refusal
from manuals.models import Section
from ontology.models import Concept
from ontology.revisions import current_graph
from records.models import Record
from records.types.deciding import choose_type
from tagging.decisions import Verdict, decide_tag


def judge(item: Section | Record, name: str, verdict: Verdict, user: User, for_chapter: bool = False) -> None:
    graph = current_graph()
    facets, named = graph.record_facets if isinstance(item, Record) else graph.section_facets, graph.named(name)
    if not named:
        raise Refusal(f"There is no concept called “{name[:300]}”.")
    if not (fitting := [it for it in named if it.facet in facets]):
        raise Refusal(f"The facet of “{named[0].label}” does not apply here.")
    if len(fitting) > 1:
        raise Refusal(f"Several concepts have that name. Type one of: {', '.join(it.slug for it in fitting)}.")
    if isinstance(item, Record) and fitting[0].id in graph.content_types and verdict in (Verdict.YES, Verdict.MENTIONS):
        choose_type(item, fitting[0], user)
    else:
        decide_tag(item, Concept.objects.get(pk=fitting[0].id), verdict, user, for_chapter)
