"""The librarians' pages. Those for drafts are registered by the portal, which adds one that needs the tags."""

from manuals.admin import editions, manuals, memos, sections

__all__ = ["editions", "manuals", "memos", "sections"]
