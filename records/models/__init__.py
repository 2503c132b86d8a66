from records.models.facets import FacetValue, ItemValue, ValueFacet
from records.models.fields import StoredField, StoredGroup
from records.models.learning import RecordModel
from records.models.links import Link, Linkage, LinkDecision
from records.models.records import Record, RecordSet, SkippedFile
from records.models.registers import Register, Row
from records.models.values import FoundValue, Gap, ValueDecision

__all__ = [
    "FacetValue",
    "FoundValue",
    "Gap",
    "ItemValue",
    "Link",
    "LinkDecision",
    "Linkage",
    "Record",
    "RecordModel",
    "RecordSet",
    "Register",
    "Row",
    "SkippedFile",
    "StoredField",
    "StoredGroup",
    "ValueDecision",
    "ValueFacet",
]
