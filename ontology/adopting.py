"""What an expert does with a candidate term or a cluster: takes it into the ontology, or dismisses it."""

from collections.abc import Sequence
from dataclasses import replace

from django.contrib.auth.models import User
from django.db import transaction

from core.errors import Refusal
from core.history import name_of, record
from ontology.changes import submit
from ontology.discovery.findings import key_of
from ontology.discovery.known import Placement, known_in
from ontology.editing import new_iri
from ontology.edits import Edit, listed
from ontology.models import Change
from ontology.models.discoveries import Candidate, Cluster, Dismissal
from ontology.revisions import current_graph, revising
from ontology.terms import Kind, Rule, Settings, Term

NAMED_IN_HISTORY = 10


def add_as_concept(candidate: Candidate, placement: Placement, user: User) -> Change:
    with revising():
        if existing := known_in(current_graph()).concept(candidate.label):
            raise Refusal(f"“{candidate.label}” is in the ontology already, as “{existing.label}”.")
        return _adopt(candidate, Edit(None, _enriched(_new(candidate.label, placement), candidate)), user)


def add_to_concept(candidate: Candidate, term: Term, user: User) -> Change:
    """It gains what it lacks of the candidate's label, acronym and definition."""
    with revising():
        return _adopt(candidate, Edit(term, _enriched(term, candidate)), user)


def make_topic(cluster: Cluster, name: str, placement: Placement, user: User) -> Change:
    """If a concept has that name already, it takes the rule and stays where it is."""
    with revising():
        existing = known_in(current_graph()).concept(name)
        if existing and existing.rule:
            raise Refusal(f"“{existing.label}” has a rule already. Choose another name, or edit that rule.")
        rule = Rule.from_json(cluster.rule) if cluster.rule else None
        return _adopt(cluster, Edit(existing, replace(existing or _new(name, placement), rule=rule)), user)


@transaction.atomic
def dismiss_candidates(candidates: Sequence[Candidate], user: User) -> None:
    rows = [Dismissal(key=it.key, label=str(it), who=name_of(user)) for it in candidates]
    Dismissal.objects.bulk_create(rows, ignore_conflicts=True)
    names = [f"“{it}”" for it in candidates[:NAMED_IN_HISTORY]]
    more = [f"{len(candidates) - len(names)} more"] * (len(candidates) > len(names))
    record(user, None, f"Dismissed the candidate term{'s' * (len(candidates) > 1)} {listed(names + more)}")


@transaction.atomic
def restore_candidate(dismissal: Dismissal, user: User) -> None:
    dismissal.delete()
    record(user, None, f"Restored the candidate term “{dismissal}”")


@transaction.atomic
def set_cluster_dismissed(cluster: Cluster, dismissed: bool, user: User) -> None:
    """With its like in other runs, so that a restored one is not dismissed again by the next."""
    alike = [it.pk for it in Cluster.objects.only("terms") if it.is_like(cluster.terms)]
    Cluster.objects.filter(pk__in=[cluster.pk, *alike]).update(dismissed=dismissed)
    record(user, None, f"{'Dismissed' if dismissed else 'Restored'} the cluster of {listed(cluster.terms[:3])}")


def _new(label: str, placement: Placement) -> Term:
    return Term(new_iri(), label, placement.facet, broader=[placement.parent.iri] if placement.parent else [])


def _enriched(term: Term, candidate: Candidate) -> Term:
    has = set(map(key_of, term.labels))
    labels = [text for text in (candidate.label, candidate.acronym) if text and key_of(text) not in has]
    acronyms = {text: Settings(Kind.ACRONYM) for text in labels if text == candidate.acronym}
    return replace(
        term,
        synonyms=term.synonyms + labels,
        settings=term.settings | acronyms,
        definition=term.definition or candidate.definition,
    )


def _adopt(found: Candidate | Cluster, edit: Edit, user: User) -> Change:
    row = type(found).objects.filter(pk=found.pk)
    if row.filter(change__state=Change.State.PROPOSED).exists():
        raise Refusal("It has been proposed already, and is waiting for a second expert.")
    if (change := submit([edit], user)) is None:
        raise Refusal(f"“{edit.term.label}” has all of this already.")
    row.update(change=change)
    return change
