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
from manuals.reading.pdf.figures.stages import figures_on_page
from manuals.reading.pdf.lines import find_lines
from manuals.reading.pdf.model import Page
from manuals.reading.pdf.scans import with_scanned_words
from manuals.reading.pdf.sidebars import find_sidebars
from manuals.reading.pdf.source import Source
from manuals.reading.pdf.tables.stages import tables_after_figures, tables_before_figures
from manuals.reading.pdf.words import find_words

BATCH = 16  # pages for each message between processes
PAGES_PER_PROCESS = 60  # fewer are read sooner than a process starts
MOST_PROCESSES = 4


def read_page(source: Source, index: int) -> Page:
    sheet, glyphs, inks = source.text(index)
    page = Page(index + 1, sheet)
    words = with_scanned_words(source, page, find_words(sheet, glyphs, inks))
    angle = page.angle = max(words, key=lambda angle: len(words[angle]), default=sheet.rotation)
    drawing = read_drawing(source.paths(index), sheet, angle)
    page.rules = drawing.rules
    struck, upright = find_struck(drawing.rules, words.get(angle, []))
    page.struck = " ".join(word.text for word in struck)
    words[angle] = tables_before_figures(page, drawing, upright)
    figures_on_page(source, page, drawing, words)
    upright = tables_after_figures(page, drawing, words.pop(angle, []))
    sidebars, page.lines = find_sidebars(drawing.panels, find_lines(upright, angle) if upright else [], angle)
    page.regions += sidebars
    page.lines += [line for other, turned in words.items() if turned for line in find_lines(turned, other)]
    return page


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
