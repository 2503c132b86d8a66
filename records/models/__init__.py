from records.models.facets import FacetValue, ItemValue, ValueFacet
from records.models.records import Record, RecordSet

__all__ = ["FacetValue", "ItemValue", "Record", "RecordSet", "ValueFacet"]
