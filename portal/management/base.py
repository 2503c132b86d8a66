"""What Milepost's commands share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from core.errors import Refusal
from core.jobs.attempt import Watcher


def content_of(path: Path, largest: int) -> bytes:
    if not path.is_file():
        raise Refusal(f"{path}: there is no such file.")
    if path.stat().st_size > largest:
        raise Refusal(f"{path.name} is larger than {largest / 10**6:g} MB.")
    return path.read_bytes()


class MilepostCommand(BaseCommand):
    requires_system_checks = []  # they load every page and the API, which doubles the time to start

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal) from refusal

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
