"""Content types: the concepts of a facet that applies to records. Each record gets one from each such facet."""
