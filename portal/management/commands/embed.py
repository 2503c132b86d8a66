from typing import Any

from core.errors import Refusal
from portal import pipeline
from portal.management.base import MilepostCommand
from search.meaning import embedding, model_files


class Command(MilepostCommand):
    help = "Compute the vectors that search by meaning still lacks, and wait until they can be searched."

    def handle(self, **_: Any) -> None:
        if not model_files.is_present():
            raise Refusal(f"There is no model in {model_files.folder()}. Run `milepost fetch_model`.")
        embedding.queue_missing()
        with self.progress_bar() as watcher:
            embedding.embed_pending(watcher)
            pipeline.catch_up(watcher)
        self.stdout.write("Every section can be found by its meaning.")
