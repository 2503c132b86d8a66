"""The work that needs only one page, and its spread over processes."""

import gc
import multiprocessing
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import repeat
from pathlib import Path

from manuals.reading.pdf.deletions import find_struck
from manuals.reading.pdf.drawings import read_drawing
from manuals.reading.pdf.lines import find_lines
from manuals.reading.pdf.model import Page
from manuals.reading.pdf.sidebars import find_sidebars
from manuals.reading.pdf.source import Source
from manuals.reading.pdf.tables import find_tables
from manuals.reading.pdf.words import find_words

BATCH = 16  # pages for each message between processes
PAGES_PER_PROCESS = 60  # fewer are read sooner than a process starts
MOST_PROCESSES = 4


def read_page(source: Source, index: int) -> Page:
    sheet, glyphs, inks = source.text(index)
    by_angle = find_words(sheet, glyphs, inks)
    if not by_angle:
        return Page(index + 1, sheet)
    angle = max(by_angle, key=lambda angle: len(by_angle[angle]))
    drawing = read_drawing(source.paths(index), sheet, angle)
    struck, words = find_struck(drawing.rules, by_angle.pop(angle))
    tables, words = find_tables(drawing.rules, words, angle)
    sidebars, lines = find_sidebars(drawing.panels, find_lines(words, angle), angle)
    for other, words in by_angle.items():
        lines += find_lines(words, other)
    return Page(index + 1, sheet, angle, lines, [*tables, *sidebars], struck=" ".join(word.text for word in struck))


def read_pages(path: Path, source: Source, progress: Callable[[float], None]) -> list[Page]:
    pages: list[Page] = []
    for batch in _batches(path, source):
        pages += batch
        progress(len(pages) / len(source))
    return pages


def _batches(path: Path, source: Source) -> Iterator[list[Page]]:
    batches = [range(start, min(start + BATCH, len(source))) for start in range(0, len(source), BATCH)]
    processes = min(os.cpu_count() or 1, MOST_PROCESSES, len(source) // PAGES_PER_PROCESS)
    if processes < 2 or multiprocessing.current_process().daemon:
        yield from ([read_page(source, index) for index in batch] for batch in batches)
        return
    # Workers make millions of small objects without cycles, and looking for cycles took a sixth of their time.
    with ProcessPoolExecutor(processes, initializer=gc.disable) as pool:
        yield from pool.map(_read_batch, repeat(path), batches)


_worker_source = cache(Source)  # each worker opens the file once, and closes it by ending


def _read_batch(path: Path, indexes: range) -> list[Page]:
    return [read_page(_worker_source(path), index) for index in indexes]
