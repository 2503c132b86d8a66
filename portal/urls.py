from django.contrib import admin
from django.urls import path

from portal.api import api
from portal.pages import files, finding, reading

admin.site.site_header = admin.site.site_title = "Milepost"
admin.site.index_title = "Administration"

urlpatterns = [
    path("", finding.home, name="home"),
    path("search/", finding.results, name="search"),
    path("manuals/<str:slug>/", reading.manual, name="manual"),
    path("sections/<str:key>/", reading.section, name="section"),
    path("sources/<int:pk>/", files.original, name="source"),
    path("sources/<int:pk>/pictures/<str:name>", files.picture, name="picture"),
    path("health/", finding.health, name="health"),
    path("api/", api.urls),
    path("admin/", admin.site.urls),
]
