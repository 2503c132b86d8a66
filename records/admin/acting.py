"""What the forms on these pages share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from core.errors import Refusal

LARGEST_TABLE = 50_000_000  # bytes


@contextmanager
def refusals_shown(request: HttpRequest) -> Iterator[None]:
    """The view goes on after the block."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, str(refusal))


def uploaded(request: HttpRequest, largest: int = LARGEST_TABLE) -> tuple[bytes, str]:
    """The content and the name of the form's file."""
    if not (file := request.FILES.get("file")):
        raise Refusal("Choose a file first.")
    if (file.size or 0) > largest:
        raise Refusal(f"{file.name} is larger than {largest / 10**6:g} MB.")
    return file.read(), file.name or ""


def warn(request: HttpRequest, warnings: list[str]) -> None:
    for warning in warnings:
        messages.warning(request, warning)
