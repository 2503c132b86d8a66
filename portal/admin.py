"""The admin pages that span apps."""

from portal.workbench import changes, jobs, matches, site
from portal.workbench.bulk import admin as bulk
from portal.workbench.concepts import admin as concepts

__all__ = ["bulk", "changes", "concepts", "jobs", "matches", "site"]
