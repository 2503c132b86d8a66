from tagging.admin import learning, quality

__all__ = ["learning", "quality"]
