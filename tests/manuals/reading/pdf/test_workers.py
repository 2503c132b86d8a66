import multiprocessing
import os
import subprocess
import sys
from contextlib import closing

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from core.errors import Refusal
from manuals.reading.pdf import workers
from manuals.reading.pdf.source import Source


def long_manual(pdf, pages=37):
    texts = [f"Culvert {'ab' * number} is under the road." for number in range(1, pages + 1)]
    for text in texts:
        pdf.put(72, 400, text)
        pdf.new_page()
    return texts


def scan(pdf, pages):
    for _ in range(pages):
        pdf.canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 612, 792)
        pdf.new_page()


def count_workers(pdf, monkeypatch, cores):
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    with closing(Source(pdf.save())) as source:
        return workers.count_workers(source)


def test_pages_stay_in_order_over_several_processes(pdf, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    assert long_manual(pdf) == pdf.texts()


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="the worker must inherit the fault")
def test_worker_that_dies_gives_a_refusal(pdf, monkeypatch):
    read_page, dying = workers.read_page, multiprocessing.Event()

    def read_or_die(source, index):
        if multiprocessing.parent_process():
            dying.set()
            os._exit(1)
        dying.wait(30)
        return read_page(source, index)

    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(workers, "read_page", read_or_die)
    long_manual(pdf)
    with pytest.raises(Refusal, match="stopped part-way"):
        pdf.read()


def test_long_file_reads_the_same_when_it_is_opened_again_to_free_memory(pdf, monkeypatch):
    monkeypatch.setattr("manuals.reading.pdf.source.PAGES_PER_OPENING", 5)
    assert long_manual(pdf) == pdf.texts()


@pytest.mark.parametrize(("pages", "cores", "expected"), [(2, 2, 1), (3, 8, 2), (12, 8, 7)])
def test_a_short_scan_uses_every_core_that_it_has_a_page_for(pdf, monkeypatch, pages, cores, expected):
    scan(pdf, pages)
    assert count_workers(pdf, monkeypatch, cores) == expected


def test_a_short_text_with_a_picture_on_its_cover_needs_no_worker(pdf, monkeypatch):
    scan(pdf, 1)
    long_manual(pdf, 5)
    assert count_workers(pdf, monkeypatch, 8) == 0


def test_many_cores_do_not_multiply_the_memory(pdf, monkeypatch):
    long_manual(pdf, 200)
    assert 1 < count_workers(pdf, monkeypatch, 64) <= workers.TEXT_MEMORY / workers.WORKER_MEMORY


def test_workers_end_when_their_parent_dies(pdf, pytestconfig):
    long_manual(pdf)
    program = (
        "import os, pathlib, sys; from manuals.reading.pdf.reader import read_pdf; os.cpu_count = lambda: 3\n"
        "read_pdf(pathlib.Path(sys.argv[1]), lambda done: os._exit(7))"
    )
    # The output ends only when the last process that holds it has gone.
    command = [sys.executable, "-c", program, pdf.save()]
    assert subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, timeout=60).returncode == 7
