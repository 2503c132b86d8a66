from records.models.facets import FacetValue, ItemValue, ValueFacet
from records.models.records import Record, RecordSet, SkippedFile
from records.models.registers import Register, Row

__all__ = ["FacetValue", "ItemValue", "Record", "RecordSet", "Register", "Row", "SkippedFile", "ValueFacet"]
