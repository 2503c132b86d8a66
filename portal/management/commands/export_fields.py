from typing import Any

from portal.management.base import MilepostCommand
from records.extraction.files import write_ontology
from records.values.schema import current_schema


class Command(MilepostCommand):
    help = "Print the site's fields and groups as an extraction ontology."

    def handle(self, **_: Any) -> None:
        self.stdout.write(write_ontology(current_schema().ontology))
