from argparse import ArgumentParser
from contextlib import ExitStack
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import IO, Any, cast

from django.core.files import File

from core.errors import Refusal
from core.jobs import runner
from core.jobs.attempt import Watcher
from core.jobs.runner import run_here
from core.models import Job
from core.text.ordering import natural
from manuals.archives import SUFFIXES, is_clutter, is_zip, plain_name, unpacked
from manuals.chapters import reading_order
from manuals.drafting import Destination, title_for, without_twins
from manuals.importing import file_hash, start_import
from manuals.keys import new_key
from manuals.models import Reading, Section, SourceFile
from manuals.reading.blocks import Removal
from manuals.reading.tasks import read_file
from manuals.sections import OutlinedFile, name_as_title
from portal import pipeline
from portal.management.base import MilepostCommand, access_in, add_access_arguments
from search.suggesting import lexicon

FIELDS = ("key", "number", "title", "depth", "page", "text", "html")
COLUMNS = ("item__key", "number", "item__title", "depth", "page", "item__text", "html")


class Command(MilepostCommand):
    help = "Import and publish manuals. Each file is a manual or, with --title, a chapter of one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder of files")
        parser.add_argument("--title", default="", help="the manual that the files are chapters of")
        parser.add_argument("--edition", default="", help="a new name makes a new edition of a manual that exists")
        parser.add_argument("--dry-run", action="store_true", help="show the sections and store nothing")
        parser.add_argument("--wait", action="store_true", help="also recognise the text in pictures before returning")
        parser.add_argument("--json", action="store_true")
        add_access_arguments(parser)

    def handle(self, *, paths: list[Path], title: str, edition: str, dry_run: bool, json: bool, **options: Any) -> None:
        self.as_json = json
        self.sections: list[dict[str, Any]] = []
        self.warnings: list[str] = []
        self.summaries: list[str] = []
        self.removed: list[dict[str, Any]] = []
        self.later: list[int] = []
        files = [file for path in paths for file in self.files_in(path)]
        to = Destination(" ".join(title.split()), edition.strip())
        to.access = astuple(access) if not dry_run and (access := access_in(options)) else None
        failures = []
        with self.progress_bar() as watcher:
            for group in [files] if to.title else [[file] for file in files]:
                try:
                    (self.preview if dry_run else self.publish)(group, to, watcher)
                except Refusal as refusal:
                    failures.append(str(refusal))
            if self.summaries and not dry_run:
                self.read_pictures(watcher, options["wait"])
                pipeline.catch_up(watcher)
                lexicon.catch_up()
        if json and self.summaries:
            self.write_json({"sections": self.sections, "warnings": self.warnings + failures, "removed": self.removed})
        elif not json:
            self.warn(self.warnings)
            for summary in self.summaries:
                self.stdout.write(summary)
        if failures:
            raise Refusal("\n".join(failures))

    def read_pictures(self, watcher: Watcher, wait: bool) -> None:
        if self.later and not wait:
            self.summaries.append("The site's worker will recognise the text in pictures. --wait does that at once.")
        unfinished = Job.objects.filter(pk__in=self.later, state__in=Job.GOING)
        while wait and (job := unfinished.first()):
            runner.run_or_wait(job.pk, watcher)

    def files_in(self, path: Path) -> list[Path]:
        if not path.exists():
            raise Refusal(f"{path}: there is no such file or folder.")
        if not path.is_dir():
            return [path]
        found = [
            file for file in path.rglob("*") if file.is_file() and not is_clutter(file.relative_to(path).as_posix())
        ]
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
        self.later += result.get("later", [])
        if self.as_json:
            rows = Section.objects.filter(source__in=result["sources"]).values_list(*COLUMNS)
            self.sections += [dict(zip(FIELDS, row, strict=True)) for row in rows]
            for removed in Reading.objects.filter(source__in=result["sources"]).values_list(
                "document__removed", flat=True
            ):
                self.removed += [asdict(Removal(*values)) for values in removed]

    def preview(self, paths: list[Path], to: Destination, watcher: Watcher) -> None:
        with ExitStack() as stack:
            given = stack.enter_context(unpacked([stack.enter_context(_opened(path)) for path in paths]))
            files, twins = without_twins([_read(file, watcher) for file in given.files], [])
        self.warnings += given.warnings + twins
        files = [files[at] for at in reading_order([file.chapters for file in files])]
        title = title_for(files, replace(to, archive=name_as_title(paths[0].name) * is_zip(paths[0].name)))
        self.summaries.append(title)
        for file in files:
            self.warnings += file.warnings
            self.removed += map(asdict, file.removed)
            for section in file.sections:
                part, key = section.part, new_key(title, section.origin)
                values = key, part.number, part.title, part.depth, part.page, section.text, section.html
                self.sections.append(dict(zip(FIELDS, values, strict=True)))
                self.summaries.append("  " * part.depth + f"{part.number} {part.title}".strip())


def _opened(path: Path) -> "File[bytes]":
    try:
        return File(path.open("rb"), path.name)
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}.") from error


def _read(file: "File[bytes]", watcher: Watcher) -> OutlinedFile:
    name = plain_name(file)
    document = read_file(Path(cast(IO[bytes], file.file).name), name, lambda done: watcher(done, f"Reading {name}"))
    return OutlinedFile(SourceFile(name=name, sha256=file_hash(file)), document)
