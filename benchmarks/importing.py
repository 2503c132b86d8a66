"""`import_manual`, from the start of the command until the manual is tagged and searchable."""

from argparse import Namespace
from statistics import median

from benchmarks.sites import DATA, SAMPLES, new_site, print_table

RUNS = 3
FILES = [
    SAMPLES / "manuals" / "sample-hydraulics-manual.docx",
    SAMPLES / "manuals" / "sample-project-delivery-manual.pdf",
    DATA / "manuals" / "docx" / "cdss-statecu-manual.docx",
    DATA / "manuals" / "pdf" / "fhwa-hds2-highway-hydrology.pdf",
]


def run(options: Namespace) -> None:
    rows = []
    for path in FILES:
        if not path.exists():
            rows.append([path.name, "skipped: set MILEPOST_TEST_DATA"])
            continue
        seconds = []
        for _ in range(RUNS):
            with new_site() as site:
                seconds.append(site.timed("import_manual", path))
        rows.append([path.name, f"{median(seconds):.2f}"])
    print_table(f"Import (median of {RUNS})", ["File", "Seconds"], rows)
