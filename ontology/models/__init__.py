from ontology.models import discoveries, files
from ontology.models.changes import Change, Comment, ConceptEdit, ReviewPolicy
from ontology.models.concepts import Concept, Facet, PendingConcept, Revision

__all__ = [
    "Change",
    "Comment",
    "Concept",
    "ConceptEdit",
    "Facet",
    "PendingConcept",
    "ReviewPolicy",
    "Revision",
    "discoveries",
    "files",
]
