"""The admin itself: who gets in, and the order of its tools."""

from functools import cache
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.text import capfirst

from ontology.changes import awaiting_review
from portal.access.roles import has_tools
from search.meaning import model_files

# The apps in the order of people's work, and each one's tools with what they are for.
TOOLS = {
    "manuals": {
        "manual": "Add manuals, chapters and editions, and say who may read them",
        "draft": "Check and publish what has been uploaded",
        "edition": "Names, dates, and which are in force",
        "memo": "Amendments between editions",
        "editreview": "Corrections that a new edition did not take",
    },
    "ontology": {
        "concept": "Terms, synonyms and rules, with a preview of each change",
        "facet": "The filters in the left rail",
        "change": "History, suggestions and approvals",
        "discovery": "Terms and subjects that the manuals have and the ontology lacks",
        "ontologyfile": "OWL, SKOS and spreadsheets",
        "reviewpolicy": "Whether a second expert must approve",
    },
    "tagging": {
        "draftbatch": "Tag chapters, search results or cited sections at once",
        "review": "Doubtful and flagged tags, one key each",
        "batch": "What people have decided, with undo",
        "sample": "Precision, recall and thresholds",
        "trainedmodel": "The model that learns from decisions",
    },
    "records": {
        "recordset": "Import records, and say who may read them",
        "record": "Find and delete single records",
        "recordmodel": "Rules, examples and training",
        "storedfield": "What is extracted from records",
        "foundvalue": "Doubtful and missing values",
        "register": "Tables of projects, routes or structures",
        "linkage": "Match the rows of two registers",
    },
    "search": {
        "synonymrule": "Words that find each other",
        "bestanswer": "Sections that come first for a query",
        "searchtest": "Queries that are scored after each change",
        "searchcount": "What people search for, and do not find",
        "vector": "Whether the model is ready",
    },
    "core": {"job": "Progress and errors, with retry and cancel", "historyentry": "Who changed what"},
    "auth": {"user": "Accounts and their roles", "group": "Roles, and the groups that manuals can be limited to"},
    "portal": {"site": "The name, look and menu, and whether visitors must sign in", "token": "Revoke anyone's"},
}


class MilepostAdmin(admin.AdminSite):
    site_header = site_title = "Milepost"
    index_title = "Your tools"

    def get_urls(self) -> list[Any]:
        """Without Django's short cut to any object's page, which would give away the address of a hidden one."""
        unused = ("view_on_site", "autocomplete", "password_change", "password_change_done")
        return [it for it in super().get_urls() if getattr(it, "name", None) not in unused]

    def has_permission(self, request: HttpRequest) -> bool:
        return has_tools(request.user)

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """The site has one page for that."""
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
        if not self.has_permission(request):
            raise PermissionDenied
        return redirect("admin:index")

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        return super().index(request, {"has_model": model_files.is_present, "awaiting_review": awaiting_review})

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """It goes by each tool's own test, where Django's would hide an app in which a user has no permission."""
        apps: dict[str, dict[str, Any]] = {}
        registered = {(model._meta.app_label, model._meta.model_name): it for model, it in self._registry.items()}
        for label in [app_label] if app_label else TOOLS:
            for name, purpose in TOOLS.get(label, {}).items():
                tool = registered[label, name]
                if any((allowed := tool.get_model_perms(request)).values()):
                    app = apps.setdefault(label, {"name": tool.opts.app_config.verbose_name, "models": []})
                    app |= {"app_label": label, "app_url": _url("app_list", label)}
                    app["models"].append(_entry(tool, purpose, allowed))
        return list(apps.values())


def _entry(tool: "admin.ModelAdmin[Any]", purpose: str, allowed: dict[str, bool]) -> dict[str, Any]:
    prefix = f"{tool.opts.app_label}_{tool.opts.model_name}"
    return {
        "name": capfirst(tool.opts.verbose_name_plural),
        "object_name": tool.opts.object_name,
        "purpose": purpose,
        "admin_url": _url(f"{prefix}_changelist") if allowed["view"] or allowed["change"] else None,
        "add_url": _url(f"{prefix}_add") if allowed["add"] else None,
    }


@cache
def _url(name: str, *arguments: str) -> str:
    """The sidebar of every page has some forty."""
    return reverse(f"admin:{name}", args=arguments)
