"""Taking in generated records, with content types and look-ups; and linking two generated registers."""

import csv
import io
import random
from argparse import Namespace
from pathlib import Path

import docx
from reportlab.pdfgen.canvas import Canvas

from benchmarks import assets, corpus
from benchmarks.sites import FILLING, SAMPLES, Site, generated_site, print_table
from benchmarks.workbench import Visitor

PROJECTS = 10_000
FORMATS = {".txt": 60, ".eml": 30, ".pdf": 5, ".docx": 5}  # in a hundred files
WORDS = 300  # in a record, on average
KNOWN_PAIRS = 1000
SEARCHES = 20


def run_intake(options: Namespace) -> None:
    with generated_site(None, "records") as site:
        folder = _prepare(site, options.files)
        seconds, memory = site.timed_with_memory("import_records", folder)
        rows = [
            [f"`import_records`, until all can be filtered, in {memory / 1e6:,.0f} MB", f"{seconds:.0f} s"],
            ["The same again, with nothing new", f"{site.timed('import_records', folder):.1f} s"],
        ]
        site.step(FILLING, "finish_jobs")
        with site.serving() as port:
            engineer, chance = Visitor(site, port), random.Random(0)
            for at in range(SEARCHES):
                engineer.get("A search", f"/search/?in=records&q={corpus.query(chance)}")
                engineer.get("One county", f"/search/?in=records&value=County:County+{at}")
                engineer.get("All records", "/search/?in=records")
        rows += [[f"{name}, p50 / p95", f"{timing} ms"] for name, timing in engineer.timings.items()]
    print_table(f"Intake of {options.files:,} files", ["", "Time"], rows)


def add_records(site: Site, count: int) -> None:
    site.timed("import_records", _prepare(site, count))


def _prepare(site: Site, count: int) -> Path:
    """Gives a folder of records for the samples' fields and types."""
    site.timed("load_samples")
    projects = [
        {
            "PIN": str(10_000 + at),
            "Project number": f"F-{at % 300:04}({at})1",
            "Route": f"SR-{at % 300}",
            "County": f"County {at % 29}",
        }
        for at in range(PROJECTS)
    ]
    (register := site.home / "Projects.csv").write_bytes(assets.as_csv(projects))
    site.timed("import_register", register)
    _write_records(folder := site.home / "incoming", count, projects)
    return folder


def _write_records(folder: Path, count: int, projects: list[dict[str, str]]) -> None:
    chance = random.Random(0)
    starts = [it.read_text().split("\n")[0] for it in sorted((SAMPLES / "records").glob("*/*.txt"))]
    for at, suffix in enumerate(chance.choices(list(FORMATS), list(FORMATS.values()), k=count)):
        (path := folder / str(at // 1000) / f"{at}{suffix}").parent.mkdir(parents=True, exist_ok=True)
        project = chance.choice(projects)
        body = [" ".join(chance.choices(corpus.WORDS[:20_000], k=10)) for _ in range(chance.randint(5, WORDS // 5 - 5))]
        lines = [chance.choice(starts), f"Project No. {project['Project number']}, PIN {project['PIN']}", *body]
        if suffix == ".pdf":
            text = (canvas := Canvas(str(path))).beginText(40, 800)
            text.textLines(lines)
            canvas.drawText(text)
            canvas.save()
        elif suffix == ".docx":
            (document := docx.Document()).add_paragraph("\n".join(lines))
            document.save(str(path))
        else:
            head = f"From: a@example.org\nTo: b@example.org\nSubject: {body[0]}\n\n" * (suffix == ".eml")
            path.write_text(head + "\n".join(lines))


def run_linking(options: Namespace) -> None:
    registers = assets.generate(options.rows)
    known = dict(list(registers.matches.items())[:KNOWN_PAIRS])
    with generated_site(None, "linking") as site:
        tables = {"Ledger": registers.ledger, "Inventory": registers.inventory}
        for name, table in (tables | {"pairs": [{"left": a, "right": b} for a, b in known.items()]}).items():
            (site.home / f"{name}.csv").write_bytes(assets.as_csv(table))
        importing = sum(site.timed("import_register", site.home / f"{name}.csv") for name in tables)
        seconds, memory = site.timed_with_memory("link_registers", *tables, "--pairs", site.home / "pairs.csv")
        kept, printed = site.step(FILLING, "linkage_outcome")
    made = [it for it in csv.DictReader(io.StringIO(printed)) if it["linked by"] == "model"]
    right = sum(registers.matches.get(it["Ledger: Entry"]) == it["Inventory: UID"] for it in made)
    rows = [
        ["Importing both", f"{importing:.0f} s"],
        ["Training, linking and exporting", f"{seconds:.0f} s, in {memory / 1e6:,.0f} MB"],
        ["Known matches that pass the pre-filter", f"{kept['hits']:,} of {kept['count']:,}"],
        ["Precision of the automatic links", f"{right / len(made):.3f}"],
        ["Their recall", f"{right / (len(registers.matches) - len(known)):.3f}"],
    ]
    print_table(f"Linking {options.rows:,} rows to {options.rows:,}", ["", ""], rows)
