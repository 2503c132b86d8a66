"""Training and suggesting, on the labelled sets for subject indexing. predict.py gives their accuracy."""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.sites import DATA, FILLING, Site, print_table


def run(options: Namespace) -> None:
    folders = sorted(it for it in (DATA / "labelled" / "indexing").glob("*") if it.is_dir())
    header = ["Set", "Training, in seconds", "Its memory, in MB", "Documents tagged in a CPU second"]
    print_table("Learning", header, [[it.name, *_figures(it)] for it in folders])


def _figures(folder: Path) -> list[str]:
    with TemporaryDirectory(prefix="milepost-bench-") as home:
        site = Site(Path(home))
        site.timed("import_ontology", next(folder.glob("vocab.*")))
        for path in (*folder.glob("train.*"), *folder.glob("valid.*")):
            site.timed("import_labels", path)
        seconds, memory = site.timed_with_memory("train")
        rate = site.step(FILLING, "suggesting_rate", folder / "test.jsonl.gz")
    return [f"{seconds:.0f}", f"{memory / 1e6:,.0f}", f"{rate:,.1f}"]
