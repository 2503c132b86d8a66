from ontology.admin import discovery, exchange, facets

__all__ = ["discovery", "exchange", "facets"]
