"""The work that needs only one page, and its spread over processes."""

import ctypes
import gc
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

from core.errors import Refusal
from manuals.reading.blocks import Removal
from manuals.reading.pdf.deletions import find_struck
from manuals.reading.pdf.drawings import read_drawing
from manuals.reading.pdf.figures.stages import figures_on_page
from manuals.reading.pdf.lines import find_lines
from manuals.reading.pdf.model import Page, Word
from manuals.reading.pdf.scans import with_scanned_words
from manuals.reading.pdf.sidebars import find_sidebars
from manuals.reading.pdf.source import Content, Source
from manuals.reading.pdf.tables.stages import tables_after_figures, tables_before_figures
from manuals.reading.pdf.words import find_words

BATCH = 4  # pages for each message between processes
PAGES_PER_PROCESS = 8  # fewer are read sooner than a process starts
MOST_PROCESSES = 4


def read_page(source: Source, index: int) -> Page:
    content = source.content(index)
    sheet = content.sheet
    page = Page(index + 1, sheet, marks=content.marks)
    words = with_scanned_words(source, page, _shown_words(content, page))
    angle = page.angle = max(words, key=lambda angle: len(words[angle]), default=sheet.rotation)
    drawing = read_drawing(content.paths, sheet, angle)
    page.rules = drawing.rules
    struck, upright = find_struck(drawing.rules, words.get(angle, []))
    page.struck = " ".join(word.text for word in struck)
    words[angle] = tables_before_figures(page, drawing, upright)
    figures_on_page(source, page, drawing, words)
    upright = tables_after_figures(page, drawing, words.pop(angle, []))
    sidebars, page.lines = find_sidebars(page, drawing, find_lines(upright, angle) if upright else [])
    page.regions += sidebars
    page.lines += [line for other, turned in words.items() if turned for line in find_lines(turned, other)]
    return page


def _shown_words(content: Content, page: Page) -> dict[int, list[Word]]:
    """The page is told of the words that cannot be seen on it."""
    words, outside = find_words(content.sheet, content.glyphs)
    covered = [word for alike in find_words(content.sheet, content.hidden)[0].values() for word in alike]
    for reason, unseen in (("outside the page", outside), ("hidden under a box", covered)):
        if unseen:
            page.removed.append(Removal(reason, " ".join(word.text for word in unseen), page.number))
    if content.damaged:
        page.warnings.append(
            f"Page {page.number} is damaged, and some of its text may be missing. Save or download the file again."
        )
    return words


def read_pages(path: Path, source: Source, progress: Callable[[float], None]) -> list[Page]:
    """Workers read from the front and this process from the back, until they meet."""
    batches = [range(start, min(start + BATCH, len(source))) for start in range(0, len(source), BATCH)]
    workers = min(os.cpu_count() or 1, MOST_PROCESSES, len(source) // PAGES_PER_PROCESS) - 1
    if workers < 1 or multiprocessing.current_process().daemon:
        return _read_backwards(source, batches, [], ctypes.c_int(), progress)
    first_taken = multiprocessing.RawValue(ctypes.c_int, len(source))
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(path, first_taken))
    try:
        futures = [pool.submit(_read_batch, batch) for batch in batches]
        back = _read_backwards(source, batches, futures, first_taken, progress)
        front = futures[: -(-first_taken.value // BATCH)]
        return [page for future in front for page in future.result()] + back
    except BrokenProcessPool as error:
        raise Refusal(
            "Reading this PDF stopped part-way: a page is damaged, or memory ran out. "
            "Save the file again, or split it into smaller files."
        ) from error
    finally:
        first_taken.value = 0
        pool.shutdown(cancel_futures=True)


def _read_backwards(
    source: Source,
    batches: list[range],
    futures: list[Future[list[Page]]],
    first_taken: Any,
    progress: Callable[[float], None],
) -> list[Page]:
    """The last pages, in order, as far back as the batch that a worker is reading."""
    pages: list[Page] = []
    finished = 0  # batches at the front
    for place in reversed(range(len(batches))):
        while futures and finished <= place and futures[finished].done():
            futures[finished].result()  # a worker's failure ends the reading at once
            finished += 1
        if futures and finished >= place:
            break
        first_taken.value = batches[place].start
        pages += [read_page(source, index) for index in reversed(batches[place])]
        progress((finished * BATCH + len(pages)) / len(source))
    return pages[::-1]


_worker: tuple[Source, Any]  # its own copy of the file, and the first page that it is to leave alone


def _start_worker(path: Path, first_taken: Any) -> None:
    global _worker
    gc.disable()  # it makes millions of small objects without cycles, and looking for cycles took a sixth of its time
    _worker = Source(path), first_taken


def _read_batch(indexes: range) -> list[Page]:
    source, first_taken = _worker
    return [read_page(source, index) for index in indexes if index < first_taken.value]
