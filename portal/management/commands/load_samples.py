from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command

from core.models import HistoryEntry
from ontology.revisions import current_graph
from portal.management.base import MilepostCommand
from records.types.starting import start_content_types


class Command(MilepostCommand):
    help = "Import the starter ontology, and the sample manuals, register and records."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--if-empty", action="store_true", help="only if nothing has ever been stored in this site")

    def handle(self, *, if_empty: bool, **_: Any) -> None:
        if not (if_empty and HistoryEntry.objects.exists()):
            samples = settings.ASSETS / "samples"
            call_command("import_ontology", samples / "ontology.owl", stdout=self.stdout)
            call_command("import_synonyms", samples / "synonyms.txt", stdout=self.stdout)
            call_command("import_manual", samples / "manuals", wait=True, stdout=self.stdout)
            call_command("import_register", samples / "projects.csv", name="Projects", stdout=self.stdout)
            if not current_graph().type_facets:
                start_content_types(None)
            call_command("import_fields", samples / "fields.yaml", stdout=self.stdout)
            call_command("import_records", samples / "records", collection="Sample records", stdout=self.stdout)
