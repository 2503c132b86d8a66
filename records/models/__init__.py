from records.models.facets import FacetValue, ItemValue, ValueFacet
from records.models.fields import StoredField, StoredGroup
from records.models.records import Record, RecordSet, SkippedFile
from records.models.registers import Register, Row
from records.models.values import Extraction, FoundValue, Gap, ValueDecision, ValueModel

__all__ = [
    "Extraction",
    "FacetValue",
    "FoundValue",
    "Gap",
    "ItemValue",
    "Record",
    "RecordSet",
    "Register",
    "Row",
    "SkippedFile",
    "StoredField",
    "StoredGroup",
    "ValueDecision",
    "ValueFacet",
    "ValueModel",
]
