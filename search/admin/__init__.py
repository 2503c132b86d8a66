from search.admin import synonyms, usage, vectors

__all__ = ["synonyms", "usage", "vectors"]
