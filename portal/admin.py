"""The admin pages that span apps."""

from portal.workbench import jobs, matches, site

__all__ = ["jobs", "matches", "site"]
