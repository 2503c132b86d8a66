from django.contrib import admin
from django.urls import converters, path, register_converter

from portal.api import api
from portal.pages import files, finding, reading

admin.site.site_header = admin.site.site_title = "Milepost"
admin.site.index_title = "Administration"


class Name(converters.StringConverter):
    regex = r"[\w-]+"  # a slug in any alphabet


register_converter(Name, "name")

urlpatterns = [
    path("", finding.home, name="home"),
    path("search/", finding.results, name="search"),
    path("manuals/<name:slug>/", reading.manual, name="manual"),
    path("sections/<slug:key>/", reading.section, name="section"),
    path("sources/<int:pk>/", files.original, name="source"),
    path("sources/<int:pk>/pictures/<str:name>", files.picture, name="picture"),
    path("health/", finding.health, name="health"),
    path("api/", api.urls),
    path("admin/", admin.site.urls),
]
