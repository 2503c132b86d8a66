"""Reading PDFs beside pdfplumber and pdf-inspector, and the whole of `import_manual`."""

import subprocess
import sys
from argparse import Namespace
from pathlib import Path
from statistics import median

from benchmarks.sites import DATA, ROOT, SAMPLES, new_site, print_table

RUNS = 3
PDFS = DATA / "manuals" / "pdf"
LONG_MANUAL = PDFS / "fhwa-hds2-highway-hydrology.pdf"
COMPARED = [
    PDFS / "fhwa-hec22-ch09-storm-drains.pdf",
    PDFS / "txdot-bridge-inspection-manual.pdf",
    PDFS / "epa-epanet-2.2-manual.pdf",
    LONG_MANUAL,
]
IMPORTED = [
    SAMPLES / "manuals" / "sample-hydraulics-manual.docx",
    SAMPLES / "manuals" / "sample-project-delivery-manual.pdf",
    DATA / "manuals" / "docx" / "cdss-statecu-manual.docx",
    LONG_MANUAL,
]
HUGE_PAGES = 4000

# For each: its imports, which are not timed, and what is. Every run has a fresh process.
READERS = {
    "Milepost": (
        "from manuals.reading.outline import outline; from manuals.reading.pdf.reader import read_pdf",
        "[(part.text, part.html) for part in outline(read_pdf(path).blocks, '')]",
    ),
    "pdf-inspector": ("import pdf_inspector", "pdf_inspector.process_pdf(str(path)).markdown"),
    "pdfplumber": (
        "import pdfplumber",
        "[(page.extract_text(), page.extract_tables(), page.close()) for page in pdfplumber.open(path).pages]",
    ),
}


def run(options: Namespace) -> None:
    if LONG_MANUAL.exists():
        rows = [[path.name, *(f"{_reading_time(reader, path):.2f}" for reader in READERS)] for path in COMPARED]
        print_table("Reading a PDF, in seconds", ["File", *READERS], rows)
    else:
        print("The real manuals are skipped: set MILEPOST_TEST_DATA.")
    rows = [[path.name, f"{median(_import_time(path) for _ in range(RUNS)):.2f}"] for path in IMPORTED if path.exists()]
    if LONG_MANUAL.exists():
        with new_site() as site:
            seconds, memory = site.timed_with_memory("import_manual", _repeated(LONG_MANUAL, site.home / "huge.pdf"))
        rows.append([f"the same, repeated to {HUGE_PAGES:,} pages", f"{seconds:.1f}, in {memory / 1e6:.0f} MB"])
    print_table("`import_manual`, in seconds", ["File", "Until it is searchable"], rows)


def _reading_time(reader: str, path: Path) -> float:
    imports, work = READERS[reader]
    program = f"import pathlib, sys, time; {imports}; path = pathlib.Path(sys.argv[1]); start = time.perf_counter()\n"
    command = [sys.executable, "-c", f"{program}{work}; print(time.perf_counter() - start)", str(path)]
    runs = 1 if reader == "pdfplumber" else RUNS  # it takes a minute
    return median(float(subprocess.check_output(command, cwd=ROOT, stderr=subprocess.DEVNULL)) for _ in range(runs))


def _import_time(path: Path) -> float:
    with new_site() as site:
        return site.timed("import_manual", path)


def _repeated(path: Path, target: Path) -> Path:
    import pikepdf

    with pikepdf.new() as huge:
        while len(huge.pages) < HUGE_PAGES:
            with pikepdf.open(path) as copy:  # anew each time, so that the copies share nothing that could be cached
                huge.pages.extend(copy.pages[: HUGE_PAGES - len(huge.pages)])
        huge.save(target)
    return target
