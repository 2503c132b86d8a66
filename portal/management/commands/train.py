from argparse import ArgumentParser
from typing import Any

from core.jobs.runner import run_here
from portal import pipeline
from portal.management.base import MilepostCommand
from tagging.models import TrainedModel
from tagging.training import start_training


class Command(MilepostCommand):
    help = "Learn from people's decisions and imported labels. Unless the model is worse, adopt it and retag."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true")

    def handle(self, *, json: bool, **_: Any) -> None:
        with self.progress_bar() as watcher:
            new = TrainedModel.objects.get(pk=run_here(start_training(None, here=True), watcher).result["model"])
            pipeline.catch_up(watcher)
        if json:
            self.write_json({"adopted": new.in_use, "summary": new.outcome, **new.report})
        else:
            self.stdout.write(new.outcome)
