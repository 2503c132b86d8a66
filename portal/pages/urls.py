"""The addresses of the readers' pages."""

from django.urls import converters, path, register_converter

from portal.pages import (
    account,
    changes,
    concepts,
    crawlers,
    files,
    finding,
    health,
    judging,
    manuals,
    records,
    sections,
    site,
    suggesting,
    suggestions,
    tokens,
)


class Name(converters.StringConverter):
    regex = r"[\w-]+"  # a slug in any alphabet


register_converter(Name, "name")

urlpatterns = [
    path("", finding.home, name="home"),
    path("search/", finding.results, name="search"),
    path("search/values/", finding.facet_values, name="facet_values"),
    path("search/export/", finding.export, name="export"),
    path("manuals/<name:slug>/", manuals.manual, name="manual"),
    path("manuals/<name:slug>/changes/", changes.of_manual, name="changes"),
    path("manuals/<name:slug>/feed/", changes.ManualFeed(), name="feed"),
    path("sections/<slug:key>/", sections.section, name="section"),
    path("sections/<slug:key>/whole/", sections.whole, name="whole"),
    path("sections/<slug:key>/changes/", changes.of_section, name="redline"),
    path("memos/<int:pk>/", manuals.memo, name="memo"),
    path("memos/<int:pk>/file/", files.memo_file, name="memo_file"),
    path("concepts/<name:slug>/", concepts.concept, name="concept"),
    path("glossary/", concepts.glossary, name="glossary"),
    path("help/", site.help_page, name="help"),
    path("logo.png", site.logo, name="logo"),
    path("colours.css", site.colours, name="colours"),
    path("sources/<int:pk>/", files.original, name="source"),
    path("sources/<int:pk>/pictures/<str:name>", files.picture, name="picture"),
    path("robots.txt", crawlers.robots),
    path("sitemap.xml", crawlers.sitemaps, name="sitemap"),
    path("sitemap-<name:slug>.xml", crawlers.sitemap_of, name="sitemap_of"),
    *health.urlpatterns,
    *account.urlpatterns,
    *tokens.urlpatterns,
    *judging.urlpatterns,
    *records.urlpatterns,
    *suggesting.urlpatterns,
    *suggestions.urlpatterns,
]
