"""A first facet of content types, with rules to build on."""

from django.contrib.auth.models import User

from core.errors import Refusal
from ontology.changes import submit
from ontology.editing import new_iri
from ontology.edits import Edit
from ontology.models import Change
from ontology.revisions import current_graph
from ontology.terms import AppliesTo, Clause, Rule, Term

FACET = "Content type"
THRESHOLD = 10
_NO_MESSAGE = {"From:": (-8, 300), "Subject:": (-8, 600)}
# Each phrase with its points, and the characters from the start in which it counts.
_RULES = {
    "Agreement": {
        "agreement": (6, 300),
        "entered into": (6, 1000),
        "by and between": (4, 1000),
        "whereas": (4, 2000),
        "the parties agree": (4, 4000),
        "minutes": (-8, 300),
        "deed": (-8, 300),
        **_NO_MESSAGE,
    },
    "Deed": {
        "deed": (7, 300),
        "grantor": (4, 1500),
        "grantee": (4, 1500),
        "quitclaim": (3, 1500),
        "minutes": (-8, 300),
        **_NO_MESSAGE,
    },
    "Email": {"From:": (5, 300), "To:": (3, 600), "Subject:": (5, 800), "memorandum": (-8, 100)},
    "Minutes": {
        "minutes": (7, 300),
        "meeting": (3, 300),
        "attendees": (4, 1000),
        "Present:": (4, 1000),
        "action items": (3, 6000),
        **_NO_MESSAGE,
    },
}


def start_content_types(user: User | None) -> Change | None:
    if any(name.casefold() == FACET.casefold() for name in current_graph().facets.values()):
        raise Refusal(f"There is a facet called “{FACET}” already. On its page, make it apply to records.")
    terms = [Term(new_iri(), "Other", FACET, definition="A record that is of none of the other types.")]
    for label, phrases in _RULES.items():
        clauses = tuple(Clause(text, points, within=within) for text, (points, within) in phrases.items())
        terms.append(Term(new_iri(), label, FACET, rule=Rule(clauses, THRESHOLD)))
    edits = [Edit(None, it) for it in terms]
    return submit(edits, user, "Started the content types", facets=[(FACET, "", AppliesTo.RECORDS)])
