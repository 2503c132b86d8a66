from typing import Any

from portal import pipeline
from portal.management.base import MilepostCommand
from search import indexing
from search.suggesting import lexicon


class Command(MilepostCommand):
    help = "Retag and reindex everything. Unlike Haystack's command of this name, it never empties the live index."

    def handle(self, **_: Any) -> None:
        indexing.replace_if_damaged()
        pipeline.redo_everything()
        with self.progress_bar() as watcher:
            pipeline.catch_up(watcher)
            lexicon.catch_up()
        self.stdout.write("The tags and the index have been rebuilt.")
