from argparse import ArgumentParser
from dataclasses import replace
from html import unescape
from typing import Any

from django.urls import set_urlconf
from django.utils.html import strip_tags

from core.visibility import operator
from portal.management.base import MilepostCommand
from search.contains import CONTAINS
from search.results import search
from search.serialising import as_json
from search.state import PARAMETERS, SearchState


class Command(MilepostCommand):
    help = "Search the published manuals. With no query, browse them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("query", nargs="*", metavar="QUERY", help="in quotes, if it has a minus sign")
        parser.add_argument("--concept", action="append", default=[], metavar="LABEL")
        parser.add_argument("--manual", action="append", default=[], metavar="TITLE", help="or its short name")
        parser.add_argument("--authority", action="append", default=[], choices=["policy", "reference"])
        parser.add_argument("--edition", action="append", default=[], metavar="NAME", help="instead of those in force")
        parser.add_argument("--within", action="append", default=[], metavar="KEY", help="a section, with those below")
        parser.add_argument("--contains", action="append", default=[], choices=CONTAINS)
        parser.add_argument("--value", action="append", default=[], metavar="FIELD:VALUE")
        parser.add_argument("--records", action="store_true", help="search the records instead")
        parser.add_argument("--collection", action="append", default=[], metavar="NAME", help="of records")
        parser.add_argument("--exact", action="store_true", help="no synonyms, and nothing by meaning")
        parser.add_argument("--page", type=int, default=1)
        parser.add_argument("--json", action="store_true")

    def execute(self, *args: Any, **options: Any) -> Any:
        set_urlconf("portal.pages.urls")  # the admin and the API would take as long to load as all the rest
        try:
            return super().execute(*args, **options)
        finally:
            set_urlconf(None)

    def handle(self, *, query: list[str], page: int, json: bool, **options: Any) -> None:
        state = SearchState.of(" ".join(query), {name: options[name] for name in PARAMETERS}, page)
        state = replace(state, exact=options["exact"], in_records=options["records"])
        results = search(state, operator())
        if json:
            self.write_json(as_json(results))
            return
        self.warn(results.warnings)
        self.stdout.write(f"{results.count:,} {state.noun}{'s' * (results.count != 1)}")
        for it in results.records:
            self.stdout.write(f"\n{it.title} ({it.name})\n  {it.url}\n  {unescape(strip_tags(it.snippet))}")
        for hit in results.hits:
            self.stdout.write("\n" + f"{hit.number} {hit.title}".strip() + f" ({hit.edition.manual})\n  {hit.url}")
            if hit.snippet:
                self.stdout.write(f"  {unescape(strip_tags(hit.snippet))}")
