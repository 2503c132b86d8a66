from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.files import File

from core.errors import Refusal
from core.jobs.attempt import Watcher
from core.jobs.runner import run_here
from core.text.ordering import natural
from manuals.chapters import reading_order
from manuals.drafting import Destination
from manuals.importing import file_hash, start_import
from manuals.keys import new_key
from manuals.models import Section, SourceFile
from manuals.reading.formats import SUFFIXES, check_file
from manuals.reading.isolation import read_in_subprocess
from manuals.sections import OutlinedFile
from portal import pipeline
from portal.management.base import MilepostCommand

FIELDS = ("key", "number", "title", "depth", "page", "text", "html")
COLUMNS = ("item__key", "number", "item__title", "depth", "page", "item__text", "html")


class Command(MilepostCommand):
    help = "Import and publish manuals. Each file is a manual or, with --title, a chapter of one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder of files")
        parser.add_argument("--title", default="", help="the manual that the files are chapters of")
        parser.add_argument("--edition", default="", help="a new name makes a new edition of a manual that exists")
        parser.add_argument("--dry-run", action="store_true", help="show the sections and store nothing")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, paths: list[Path], title: str, edition: str, dry_run: bool, json: bool, **_: Any) -> None:
        self.as_json = json
        self.sections: list[dict[str, Any]] = []
        self.warnings: list[str] = []
        self.summaries: list[str] = []
        files = [file for path in paths for file in self.files_in(path)]
        to = Destination(" ".join(title.split()), edition.strip())
        failures = []
        with self.progress_bar() as watcher:
            for group in [files] if to.title else [[file] for file in files]:
                try:
                    (self.preview if dry_run else self.publish)(group, to, watcher)
                except Refusal as refusal:
                    failures.append(str(refusal))
            if self.summaries and not dry_run:
                pipeline.catch_up(watcher)
        if json and self.summaries:
            self.write_json({"sections": self.sections, "warnings": self.warnings + failures})
        elif not json:
            self.warn(self.warnings)
            for summary in self.summaries:
                self.stdout.write(summary)
        if failures:
            raise Refusal("\n".join(failures))

    def files_in(self, path: Path) -> list[Path]:
        if not path.exists():
            raise Refusal(f"{path}: there is no such file or folder.")
        if not path.is_dir():
            return [path]
        # Word keeps a "~$" file beside a document that is open.
        found = [file for file in path.rglob("*") if file.is_file() and not file.name.startswith((".", "~$"))]
        found.sort(key=lambda file: natural(str(file)))
        readable = [file for file in found if file.suffix.lower() in SUFFIXES]
        if not readable:
            raise Refusal(f"{path}: the folder has no file of a type that can be read ({', '.join(SUFFIXES)}).")
        self.warnings += [
            f"{file.name} was left out: its type cannot be read." for file in found if file not in readable
        ]
        return readable

    def publish(self, paths: list[Path], to: Destination, watcher: Watcher) -> None:
        with ExitStack() as stack:
            job = start_import(
                [stack.enter_context(_opened(path)) for path in paths], to, None, publish=True, here=True
            )
        result = run_here(job, watcher).result
        self.summaries.append(result["summary"])
        self.warnings += result["warnings"]
        if self.as_json:
            rows = Section.objects.filter(source__in=result["sources"]).values_list(*COLUMNS)
            self.sections += [dict(zip(FIELDS, row, strict=True)) for row in rows]

    def preview(self, paths: list[Path], to: Destination, watcher: Watcher) -> None:
        files = [_read(path, watcher) for path in paths]
        for file in (files[at] for at in reading_order([file.chapters for file in files])):
            self.warnings += file.warnings
            self.summaries.append(f"{file.source.name}: {to.title or file.title}")
            for section in file.sections:
                part = section.part
                key = new_key(to.title or file.title, file.source.sha256, part.start)
                values = key, part.number, part.title, part.depth, part.page, section.text, section.html
                self.sections.append(dict(zip(FIELDS, values, strict=True)))
                self.summaries.append("  " * part.depth + f"{part.number} {part.title}".strip())


def _opened(path: Path) -> "File[bytes]":
    try:
        return File(path.open("rb"), path.name)
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}.") from error


def _read(path: Path, watcher: Watcher) -> OutlinedFile:
    with _opened(path) as file:
        check_file(path.name, file.size)
        source = SourceFile(name=path.name, sha256=file_hash(file))
    document = read_in_subprocess(path, path.name, lambda done: watcher(done, f"Reading {path.name}"))
    return OutlinedFile(source, document)
