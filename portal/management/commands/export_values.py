from typing import Any

from core.downloads import csv_text
from portal.management.base import MilepostCommand
from records.models import Record
from records.values.exporting import COLUMNS, value_rows


class Command(MilepostCommand):
    help = "Print the values of all records as CSV."

    def handle(self, **_: Any) -> None:
        for piece in csv_text(COLUMNS, value_rows(Record.objects.all())):
            self.stdout.write(piece, ending="")
