"""The librarians' pages."""

from manuals.admin import drafts, manuals

__all__ = ["drafts", "manuals"]
