"""The addresses of the concept pages, and who may open each."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse

from ontology.graph import Node
from ontology.models import Concept
from ontology.revisions import current_graph
from portal.workbench.concepts import lookups
from portal.workbench.concepts.editor import edit_concept
from portal.workbench.concepts.retiring import retire
from portal.workbench.concepts.sharing import list_shared, set_meanings
from portal.workbench.concepts.tree import show_tree
from portal.workbench.concepts.trying import try_it


@admin.register(Concept)
class ConceptAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    def get_urls(self) -> list[URLPattern]:
        looking, changing = self.has_view_or_change_permission, self.has_change_permission
        pages: list[tuple[str, str, Callable[..., HttpResponse], Callable[[HttpRequest], bool]]] = [
            ("", "ontology_concept_changelist", partial(show_tree, self), looking),
            (
                "add/",
                "ontology_concept_add",
                partial(edit_concept, self, node=None, may_save=True),
                self.has_add_permission,
            ),
            ("try/", "try_text", partial(try_it, self), looking),
            ("shared/", "shared_labels", partial(list_shared, self), looking),
            ("meanings/", "label_meanings", partial(set_meanings, self), changing),
            # For all staff: concepts are public, and only the manuals that they may see are offered.
            ("lookup/", "concept_lookup", lookups.concepts, lambda request: True),
            ("places/", "place_lookup", lookups.places, lambda request: True),
            ("<int:pk>/change/", "ontology_concept_change", self._edit, looking),
            ("<int:pk>/history/", "ontology_concept_history", self._history, looking),
            (
                "<int:pk>/delete/",
                "ontology_concept_delete",
                partial(retire, self, how="delete"),
                self.has_delete_permission,
            ),
            *(
                (f"<int:pk>/{how}/", f"{how}_concept", partial(retire, self, how=how), changing)
                for how in ("merge", "deprecate", "restore")
            ),
        ]
        return [path(route, self._guarded(view, allowed), name=name) for route, name, view, allowed in pages]

    def _guarded(self, view: Callable[..., HttpResponse], allowed: Callable[[HttpRequest], bool]) -> Any:
        def guarded(request: HttpRequest, pk: int | None = None) -> HttpResponse:
            if not allowed(request):
                raise PermissionDenied
            if pk is None:
                return view(request)
            graph = current_graph()
            if not (node := graph.nodes.get(pk) or graph.deprecated.get(pk)):
                raise Http404
            return view(request, node=node)

        return self.admin_site.admin_view(guarded)

    def _edit(self, request: HttpRequest, node: Node) -> HttpResponse:
        return edit_concept(self, request, node, self.has_change_permission(request))

    def _history(self, request: HttpRequest, node: Node) -> HttpResponse:
        return redirect(reverse("admin:ontology_change_changelist", query={"concept": node.id}))
