"""Real ontologies, each into an empty site: the time to import and export, and whether an export gives the same again.

Times are those of the whole command. An export is imported into another empty site, and the two are compared.
"""

import json
import os
import shutil
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import django

from benchmarks.sites import DATA, Site, print_table

EXPORTS = {"OWL": ".owl", "SKOS": ".ttl", "Excel": ".xlsx"}
THESAURUS = DATA / "labelled" / "indexing" / "fao-agrovoc" / "vocab.rdf.gz"


def _ontology_of(site: Site) -> Any:
    """As this module prints it when it is run."""
    return site.step("benchmarks.ontologies")


def _row(file: Path, empty: Path) -> list[str]:
    with TemporaryDirectory(prefix="milepost-bench-") as scratch:
        site = Site(shutil.copytree(empty, Path(scratch, "site")))
        seconds, memory = site.timed_with_memory("import_ontology", file)
        original, times, changed = _ontology_of(site), [], []
        for name, suffix in EXPORTS.items():
            times.append(site.timed("export_ontology", exported := Path(scratch, f"ontology{suffix}")))
            other = Site(shutil.copytree(empty, Path(scratch, name)))
            other.timed("import_ontology", exported)
            if _ontology_of(other) != original:
                changed.append(name)
    figures = [f"{len(original['terms']):,}", f"{seconds:.1f} s", f"{memory / 1e6:.0f} MB"]
    same = f"not {', '.join(changed)}" if changed else "all"
    return [f"{file.parent.name}/{file.name}", *figures, *(f"{it:.1f} s" for it in times), same]


def run(options: Namespace) -> None:
    files = [*sorted(DATA.glob("manuals/ontologies/*")), *[THESAURUS] * THESAURUS.exists()]
    with TemporaryDirectory(prefix="milepost-bench-") as empty:
        Site(Path(empty)).timed("migrate")
        rows = [_row(file, Path(empty)) for file in files]
    header = ["File", "Concepts", "Import", "Memory", *(f"To {name}" for name in EXPORTS), "Same again"]
    print_table("Importing and exporting ontologies", header, rows or [["skipped: set MILEPOST_TEST_DATA"]])


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    django.setup()
    from ontology.importing import vocabulary_of
    from ontology.revisions import current_graph

    held = vocabulary_of(current_graph())
    terms = {term.iri: term.as_json() for term in held.terms}
    print(json.dumps({"terms": terms, "facets": held.facets, "wider": held.wider}))
