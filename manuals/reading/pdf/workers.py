"""Sharing a file's pages between this process and others."""

import gc
import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import pairwise
from operator import attrgetter
from pathlib import Path

from core.errors import Refusal
from manuals.reading.pdf.model import Page
from manuals.reading.pdf.pages import read_page
from manuals.reading.pdf.scans import looks_scanned
from manuals.reading.pdf.source import Source
from manuals.reading.pdf.structure import Tag, read_tags

BATCH = 4  # pages for each message between processes
LAST_PAGES = 8  # for each process: these are taken one by one, so that all end together
PAGES_PER_PROCESS = 8  # fewer are read sooner than a process starts, unless they are scans
SAMPLED_PAGES = 8  # are looked at to tell a scanned file
WORKER_MEMORY, PAGE_MEMORY, FILE_COPIES = 80e6, 25e3, 2  # a worker's bytes: its own, for each page, and the file's
TEXT_MEMORY = 450e6  # for all workers: it keeps the import of 4,000 pages under 1 GB
SCAN_MEMORY = 1e9  # a scanned page takes seconds, which is worth more
LOCK_SECONDS = 60  # the lock is held for an instant, unless its holder was killed


class _Batches:
    """The pages that no process has taken yet."""

    def __init__(self, pages: int, processes: int) -> None:
        last = max(0, pages - LAST_PAGES * processes)
        self.all = [range(*ends) for ends in pairwise([*range(0, last, BATCH), *range(last, pages + 1)])]
        self._taken = multiprocessing.Value("i")

    def take(self) -> range:
        """Empty once all are taken."""
        lock = self._taken.get_lock()
        if not lock.acquire(timeout=LOCK_SECONDS):
            raise BrokenProcessPool
        place: int = self._taken.value
        self._taken.value += 1
        lock.release()
        return self.all[place] if place < len(self.all) else range(0)


def read_pages(source: Source, progress: Callable[[float], None]) -> tuple[list[Page], list[Tag]]:
    """The pages in order, and the tags of a file whose pages are marked for them."""
    workers = count_workers(source)
    if not workers:
        pages = _read(source, ([index] for index in range(len(source))), deque(), progress)
        return pages, read_tags(source.path) if _are_marked(pages) else []
    batches = _Batches(len(source), workers + 1)
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(source.path, batches))
    try:
        tags = pool.submit(read_tags, source.path)
        futures = deque(pool.submit(_read_batch) for _ in batches.all)
        pages = _read(source, iter(batches.take, range(0)), futures, progress)
        return pages, tags.result() if _are_marked(pages) else []
    except BrokenProcessPool as error:
        raise Refusal(
            "Reading this PDF stopped part-way: a page is damaged, or memory ran out. "
            "Save the file again, or split it into smaller files."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def count_workers(source: Source) -> int:
    """Beside this process: as many as there are cores, work and memory for."""
    spare = min(os.cpu_count() or 1, len(source)) - 1
    if spare < 1 or multiprocessing.current_process().daemon:
        return 0
    each = WORKER_MEMORY + PAGE_MEMORY * len(source) + FILE_COPIES * source.path.stat().st_size
    for_text = min(spare, max(1, int(TEXT_MEMORY / each)), max(0, len(source) // PAGES_PER_PROCESS - 1))
    if for_text < spare and _has_scans(source):
        return min(spare, max(1, int(SCAN_MEMORY / each)))
    return for_text


def _has_scans(source: Source) -> bool:
    """More than a picture on the cover."""
    sample = range(0, len(source), -(-len(source) // SAMPLED_PAGES))
    return sum(looks_scanned(source, index) for index in sample) > 1


def _read(
    source: Source,
    batches: Iterable[Iterable[int]],
    futures: deque[Future[list[Page]]],
    progress: Callable[[float], None],
) -> list[Page]:
    pages: list[Page] = []
    for batch in batches:
        pages += [read_page(source, index) for index in batch]
        while futures and futures[0].done():
            pages += futures.popleft().result()  # a worker's failure ends the reading at once
        progress(len(pages) / len(source))
    while len(pages) < len(source):
        pages += futures.popleft().result()
    return sorted(pages, key=attrgetter("number"))


def _are_marked(pages: list[Page]) -> bool:
    return any(page.marks for page in pages)


_worker: tuple[Source, _Batches]  # it has its own copy of the file


def _start_worker(path: Path, batches: _Batches) -> None:
    global _worker
    gc.disable()  # it makes millions of small objects without cycles, and looking for cycles took a sixth of its time
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _worker = Source(path), batches


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _read_batch() -> list[Page]:
    source, batches = _worker
    return [read_page(source, index) for index in batches.take()]
