"""Everything that opens a user's file, each with the call that runs it in isolation.

The libraries are imported inside the tasks, so that only the isolated process loads them.
"""

from contextlib import closing
from io import BytesIO
from pathlib import Path
from typing import Any

from core.errors import Refusal
from manuals.reading.blocks import Box, Document
from manuals.reading.isolation import Outcome, Progress, run_isolated
from manuals.reading.pdf.crops import Crop

DRAWING_SECONDS = 60  # a reader is waiting


def read_file(path: Path, name: str, progress: Progress) -> Document:
    try:
        data, pictures = run_isolated(_read, path, progress=progress)
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from refusal
    document = Document.from_json(data)
    document.pictures = pictures
    return document


def _read(path: Path, _: None, progress: Progress) -> Outcome:
    from manuals.reading.formats import read

    document = read(path, progress)
    return document.as_json(), document.pictures


def draw_crops(path: Path, crops: list[Crop], scale: float) -> dict[str, bytes]:
    """PNGs by the crops' names."""
    return run_isolated(_draw, path, [crops, scale], seconds=DRAWING_SECONDS)[1]


def _draw(path: Path, argument: Any, _: Progress) -> Outcome:
    import pypdfium2

    from manuals.reading.pdf.cropping import draw

    crops, scale = argument
    pictures = {}
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        for crop in map(Crop._make, crops):
            png = BytesIO()
            draw(pdf, crop, scale).save(png, "PNG", compress_level=3)
            pictures[crop.name] = png.getvalue()
    return None, pictures


def recognise_pictures(path: Path, places: list[tuple[int, Box]]) -> list[str]:
    return list(run_isolated(_recognise, path, places)[0])


def _recognise(path: Path, places: Any, _: Progress) -> Outcome:
    from manuals.reading.pdf.ocr import read_pictures

    return list(read_pictures(path, [(page, tuple(box)) for page, box in places])), {}
