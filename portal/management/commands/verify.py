from argparse import ArgumentParser
from typing import Any

from core.errors import Refusal
from portal import pipeline
from portal.management.base import MilepostCommand
from portal.upkeep.drift import find_drift
from search import indexing

SHOWN = 10  # examples of each kind


class Command(MilepostCommand):
    help = "Find where the index and the files disagree with the database. It fails if any of that is left."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--mend", action="store_true", help="put right what can be")
        parser.add_argument("--deep", action="store_true", help="also compare each original with its hash")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, mend: bool, deep: bool, json: bool, **_: Any) -> None:
        with self.progress_bar() as watcher:
            if mend:
                indexing.replace_if_damaged()
            found = left = find_drift(deep, watcher)
            if mend and (mends := [it.mend for it in found if it.mend]):
                for step in mends:
                    step()
                pipeline.catch_up(watcher)
                left = find_drift(deep, watcher)
        unmended = {it.what for it in left}
        if json:
            self.write_json(
                {"drift": [{"what": it.what, "found": it.examples, "mended": it.what not in unmended} for it in found]}
            )
        else:
            for it in found:
                outcome = (
                    "Mended."
                    if it.what not in unmended
                    else "--mend mends this."
                    if it.mend and not mend
                    else "Restore or import them."
                )
                examples = ", ".join(map(str, it.examples[:SHOWN])) + ", …" * (len(it.examples) > SHOWN)
                self.stdout.write(f"{it.what}: {len(it.examples):,}. {outcome}\n  {examples}")
            if not left:
                self.stdout.write("The database, the files and the index agree.")
        if left:
            raise Refusal("The site has drift.")
