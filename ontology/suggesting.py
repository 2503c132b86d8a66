"""Readers' suggestions of new terms and synonyms. Each is a proposed change, which its author can follow."""

from functools import lru_cache

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from core.errors import Refusal
from core.text.words import base_form, words
from ontology.changes import propose
from ontology.checking import check_phrase
from ontology.editing import new_iri, with_label
from ontology.edits import Edit
from ontology.graph import Graph, Node
from ontology.models import Change, ConceptEdit
from ontology.revisions import current_graph
from ontology.terms import FIRST_FACET, Term

MOST_OPEN = 20  # of one reader, so that nobody can bury the experts


class Known(Refusal):
    """It has been thought of already. `concept` or `suggestion` is where the reader can see that."""

    def __init__(self, message: str, concept: Node | None = None, suggestion: int | None = None) -> None:
        super().__init__(message)
        self.concept, self.suggestion = concept, suggestion


def suggestions_of(user: User) -> QuerySet[Change]:
    return Change.objects.filter(origin=Change.Origin.SUGGESTION, author=user).order_by("-pk")


def suggest_term(user: User, label: str, reason: str, definition: str = "", facet: str = "") -> Change:
    """Without a facet, the expert who approves it chooses one."""
    graph, label = current_graph(), _tidy(label)
    if node := _concepts_by_form(graph).get(_form(label)):
        raise _is_there(label, node)
    term = Term(new_iri(), label, facet if graph.facets else FIRST_FACET, definition=definition)
    return _suggest(Edit(None, term), label, user, f"Add the term “{label}”", reason)


def suggest_synonym(user: User, concept: Node, label: str, reason: str) -> Change:
    """It may be a label of another concept too, as words have several meanings. The experts are told if it is."""
    label = _tidy(label)
    if _form(label) in map(_form, concept.term.labels):
        raise _is_there(label, concept)
    summary = f"Add “{label}” as a synonym of “{concept.label}”"
    return _suggest(with_label(concept.term, label), label, user, summary, reason)


@transaction.atomic
def _suggest(edit: Edit, label: str, user: User, summary: str, reason: str) -> Change:
    User.objects.select_for_update().get(pk=user.pk)  # so that a form sent twice makes one suggestion
    rows = ConceptEdit.objects.filter(change__origin=Change.Origin.SUGGESTION, change__state=Change.State.PROPOSED)
    rows = rows.filter(iri=edit.term.iri) if edit.before else rows
    for change, author, after in rows.values_list("change", "change__author", "after"):
        if after and _form(label) in map(_form, Term.from_json(after).labels):
            if author == user.pk:
                raise Known(f"You have suggested “{label}” already, and it awaits review.", suggestion=change)
            raise Known(f"Someone has suggested “{label}” already, and it awaits review.")
    if suggestions_of(user).filter(state=Change.State.PROPOSED).count() >= MOST_OPEN:
        raise Refusal(
            f"You have {MOST_OPEN} suggestions awaiting review, which is the limit. "
            "Withdraw one, or wait until the experts have answered."
        )
    return propose([edit], user, summary, origin=Change.Origin.SUGGESTION, note=reason)


def _tidy(label: str) -> str:
    check_phrase(label := " ".join(label.split()))
    return label


def _form(label: str) -> str:
    """The same for labels that differ only in capitals, plurals, spaces or hyphens, which search finds anyway."""
    return "".join(map(base_form, words(label)))


@lru_cache(maxsize=1)
def _concepts_by_form(graph: Graph) -> dict[str, Node]:
    nodes = graph.nodes.values()
    by_synonym = {_form(text): node for node in nodes for text in node.term.synonyms}
    return by_synonym | {_form(node.label): node for node in nodes}


def _is_there(label: str, concept: Node) -> Known:
    under = "" if label.casefold() == concept.label.casefold() else f", under “{concept.label}”"
    return Known(f"“{label}” is there already{under}.", concept)
