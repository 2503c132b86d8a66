"""The view slices before it counts facets, so a page is one request to Solr."""

from django.urls import path
from haystack.query import SearchQuerySet
from haystack.views import FacetedSearchView, search_view_factory

MOST_VALUES = 200  # of a facet, as in our rail

sections = SearchQuerySet().highlight(fl="title,text", fragsize=260, encoder="html", defaultSummary="true")
for facet in ("discipline", "element", "material", "phase", "manual"):
    sections = sections.facet(facet, mincount=1, limit=MOST_VALUES)

view = search_view_factory(FacetedSearchView, searchqueryset=sections, load_all=False, results_per_page=10)
urlpatterns = [path("search/", view)]
