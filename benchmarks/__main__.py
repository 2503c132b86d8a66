"""`make bench`, or `make bench ARGS="search --sections 10000"`. docs/benchmarks.md has the method and the figures."""

import argparse
import os
import platform
from pathlib import Path

from benchmarks import (
    bulk,
    completeness,
    discovery,
    editions,
    everything,
    importing,
    learning,
    load,
    ontologies,
    records,
    searching,
    tables,
    workbench,
)

PARTS = {
    "import": importing.run,
    "completeness": completeness.run,
    "tables": tables.run,
    "editions": editions.run,
    "search": searching.run,
    "ontologies": ontologies.run,
    "workbench": workbench.run,
    "discovery": discovery.run,
    "bulk": bulk.run,
    "learning": learning.run,
    "intake": records.run_intake,
    "linking": records.run_linking,
    "everything": everything.run,
    "load": load.run,
    "growth": searching.run_growth,
}
USUAL = [name for name in PARTS if name != "growth"]  # which takes longer than all the others together


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all but growth)")
    parser.add_argument("--sections", type=int, default=100_000, help="in the large site (default: 100,000)")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000], help="for growth")
    parser.add_argument("--files", type=int, default=50_000, help="for intake (default: 50,000)")
    parser.add_argument("--rows", type=int, default=100_000, help="of each register, for linking (default: 100,000)")
    parser.add_argument("--warm-up", type=int, default=2000, help="untimed searches, for Solr's JVM (default: 2,000)")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build the generated sites here, and reuse them")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part called {', '.join(unknown)}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in options.parts or USUAL:
        PARTS[name](options)


if __name__ == "__main__":
    main()
