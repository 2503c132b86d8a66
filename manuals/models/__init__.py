from manuals.models.edits import Edit, EditReview
from manuals.models.files import Reading, SourceFile
from manuals.models.manuals import LONGEST_TITLE, Draft, Edition, Manual, Publication
from manuals.models.memos import Amendment, Memo
from manuals.models.sections import Ancestor, Anchor, Reference, Section

__all__ = [
    "LONGEST_TITLE",
    "Amendment",
    "Ancestor",
    "Anchor",
    "Draft",
    "Edit",
    "EditReview",
    "Edition",
    "Manual",
    "Memo",
    "Publication",
    "Reading",
    "Reference",
    "Section",
    "SourceFile",
]
