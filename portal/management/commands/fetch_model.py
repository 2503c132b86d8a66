from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command

from core.errors import Refusal
from core.jobs.queue import wake
from portal.management.base import MilepostCommand
from search.meaning import embedding, model_files


class Command(MilepostCommand):
    help = "Fetch the model for search by meaning (23 MB) unless it is there, and have the sections embedded."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--optional", action="store_true", help="only warn if the model cannot be fetched")
        parser.add_argument("--no-wait", action="store_true", help="leave the embedding to the server's workers")

    def handle(self, *, optional: bool, no_wait: bool, **_: Any) -> None:
        if not model_files.is_present():
            try:
                model_files.fetch()
            except Refusal as refusal:
                if not optional:
                    raise
                self.warn([str(refusal)])
                return
            self.stdout.write(f"The model for search by meaning is now in {model_files.folder()}.")
        if no_wait:
            embedding.queue_missing()
            wake(embedding.KIND)
        else:
            call_command("embed", stdout=self.stdout, stderr=self.stderr)
