from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from portal import pipeline
from portal.management.base import MilepostCommand, content_of
from records.registers import MOST_BYTES, import_register, name_for, prepare_import


class Command(MilepostCommand):
    help = "Import a register from CSV or XLSX, or bring the one of that name up to date."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--name", help="by default the file's")
        parser.add_argument("--key", metavar="COLUMN", help="the column that identifies a row, or '' for none")
        parser.add_argument("--sheet", default="", help="by default the fullest")
        parser.add_argument("--header-line", type=int, metavar="N", help="where the header starts, if it is not found")
        parser.add_argument("--header-rows", type=int, choices=[1, 2], default=1, help="with --header-line")
        parser.add_argument("--dry-run", action="store_true", help="tell what would change, and store nothing")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, path: Path, name: str | None, key: str | None, dry_run: bool, json: bool, **more: Any) -> None:
        where = {option: more[option] for option in ("sheet", "header_line", "header_rows")}
        planned = prepare_import(content_of(path, MOST_BYTES), path.name, name or name_for(path.name), key, **where)
        summary = f"Nothing was stored. Importing {path.name} would mean {planned.counts}"
        if not dry_run:
            import_register(planned, None)
            summary = planned.summary
            with self.progress_bar() as watcher:
                pipeline.catch_up(watcher)
        if json:
            found = {"columns": planned.columns, "key": planned.key_column, "rows": planned.rows}
            self.write_json({**found, "warnings": planned.warnings, "summary": summary})
            return
        self.warn(planned.warnings)
        self.stdout.write(f"{summary}\nColumns: {', '.join(planned.columns)}\nKey: {planned.key_column or 'none'}")
