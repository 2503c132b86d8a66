from search.models import lexicon, synonyms, usage, vectors

__all__ = ["lexicon", "synonyms", "usage", "vectors"]
