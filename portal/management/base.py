"""What Milepost's commands share."""

import json
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from core.errors import Refusal, is_disk_full
from core.jobs.attempt import Watcher
from core.limiting import access_for, groups_named
from core.visibility import Access, operator


def content_of(path: Path, largest: int) -> bytes:
    if not path.is_file():
        raise Refusal(f"{path}: there is no such file.")
    if path.stat().st_size > largest:
        raise Refusal(f"{path.name} is larger than {largest / 10**6:g} MB.")
    return path.read_bytes()


def add_access_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--readers", choices=["everyone", "signed-in"], help="who may read it")
    parser.add_argument("--group", action="append", default=[], metavar="NAME", help="only these groups may read it")


def access_in(options: dict[str, Any]) -> Access | None:
    if not (options["readers"] or options["group"]):
        return None
    return access_for((options["readers"] or "").replace("-", " "), groups_named(options["group"]), operator())


class MilepostCommand(BaseCommand):
    requires_system_checks = []  # they load every page and the API, which doubles the time to start

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal) from refusal
        except Exception as fault:
            if is_disk_full(fault):
                raise CommandError("The disk is full. Make room, and run this again.") from fault
            raise

    def write_json(self, data: Any) -> None:
        self.stdout.write(json.dumps(data))

    def warn(self, warnings: list[str]) -> None:
        for warning in warnings:
            self.stderr.write(f"Warning: {warning}", self.style.WARNING)

    @contextmanager
    def progress_bar(self) -> Iterator[Watcher]:
        """On standard error, and only where a person is watching."""
        if not self.stderr.isatty():
            yield lambda progress, step: None
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=1)
            yield lambda progress, step: bar.update(task, completed=progress, description=step)
