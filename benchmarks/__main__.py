"""`make bench`, or `make bench ARGS="search --sections 10000"`. docs/benchmarks.md has the method and the figures."""

import argparse
import os
import platform

from benchmarks import completeness, editions, importing, searching, tables

PARTS = {
    "import": importing.run,
    "completeness": completeness.run,
    "tables": tables.run,
    "editions": editions.run,
    "search": searching.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument("--sections", type=int, default=100_000, help="in the large site (default: 100,000)")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part called {', '.join(unknown)}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in options.parts or PARTS:
        PARTS[name](options)


if __name__ == "__main__":
    main()
