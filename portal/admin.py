"""The admin pages that span apps."""

from portal.workbench import changes, jobs, matches, site
from portal.workbench.concepts import admin as concepts

__all__ = ["changes", "concepts", "jobs", "matches", "site"]
