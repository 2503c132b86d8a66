"""The admin pages that span apps."""

import allauth.account.admin
import allauth.socialaccount.admin  # noqa: F401  (so that its pages are there to be taken away)

from portal.workbench import accounts, changes, jobs, matches, site
from portal.workbench.bulk import admin as bulk
from portal.workbench.concepts import admin as concepts

__all__ = ["accounts", "bulk", "changes", "concepts", "jobs", "matches", "site"]
