from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.jobs.runner import run_here
from portal import pipeline
from portal.management.base import MilepostCommand, access_in, add_access_arguments
from records.intake import OUTCOMES, start_folder_intake
from records.models import SkippedFile


class Command(MilepostCommand):
    help = "Import the files in a folder as records. Run it again to go on, or to take in what is new or changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER")
        parser.add_argument("--collection", default="", metavar="NAME", help="by default the folder's")
        parser.add_argument("--json", action="store_true")
        add_access_arguments(parser)

    def handle(self, *, folder: Path, collection: str, json: bool, **options: Any) -> None:
        with self.progress_bar() as watcher:
            result = run_here(start_folder_intake(folder, collection, None, access_in(options)), watcher).result
            pipeline.catch_up(watcher)
        skipped = SkippedFile.objects.filter(record_set=result["set"]).order_by("name")
        left_out = {
            name: reason or f"The same file as {other}."
            for name, reason, other in skipped.values_list("name", "reason", "copy_of__name")
        }
        if json:
            self.write_json({**{it: result[it] for it in (*OUTCOMES, "summary")}, "left_out": left_out})
        else:
            self.warn([f"{name}: {reason}" for name, reason in left_out.items()])
            self.stdout.write(result["summary"])
