"""Text recognition by the Tesseract program."""

import io
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import pypdfium2
from PIL import Image

from manuals.reading.blocks import Box
from manuals.reading.pdf.cropping import draw
from manuals.reading.pdf.crops import Crop

ADVICE = "Install Tesseract (on Debian or Ubuntu: apt install tesseract-ocr) and import the file again."
DOTS_PER_INCH = 300  # what Tesseract was trained on
LONGEST_SIDE = 5100  # pixels: a tabloid sheet at full resolution
MOST_SECONDS = 120  # for one picture. A page takes a few, and a noisy photograph can take for ever.
CONFIDENT = 70  # of 100
UPRIGHT_SHARE = 0.6  # of the characters are in confident words, unless the picture is on its side
ALPHANUMERIC = re.compile(r"[^\W_]")


class RecognitionError(Exception):
    """Tesseract is missing, failed or ran out of time."""


class SeenWord(NamedTuple):
    text: str
    box: Box
    confidence: float


class SeenLine(NamedTuple):
    words: list[SeenWord]
    baseline: float  # at its left end
    slope: float
    height: float  # from descenders to ascenders


@dataclass(slots=True)
class Reading:
    """Positions are in pixels of `image`, which has been turned upright."""

    image: Image.Image
    turn: int  # degrees clockwise
    lines: list[SeenLine]
    sideways: int  # characters in lines that run up or down, which are not among `lines`

    @property
    def confident(self) -> int:
        return sum(len(word.text) for line in self.lines for word in line.words if word.confidence >= CONFIDENT)

    @property
    def is_upright(self) -> bool:
        characters = sum(len(word.text) for line in self.lines for word in line.words)
        return self.confident >= UPRIGHT_SHARE * (characters + self.sideways)

    @property
    def text(self) -> str:
        """The confident words, line by line."""
        rows = (" ".join(word.text for word in line.words if word.confidence >= CONFIDENT) for line in self.lines)
        return "\n".join(row for row in rows if ALPHANUMERIC.search(row))


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def read_pictures(path: Path, places: list[tuple[int, Box]]) -> Iterator[str]:
    """The confident words in each box of a page. PDFium is not thread-safe, so call this in a process of its own."""
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        for page, box in places:
            yield read_picture(pdf, page, box)


def read_picture(pdf: Any, page: int, box: Box) -> str:
    try:
        return recognise(picture_of(pdf, page, box)).text
    except (RecognitionError, pypdfium2.PdfiumError):
        return ""


def picture_of(pdf: Any, page: int, box: Box) -> Image.Image:
    left, top, right, bottom = map(round, box)
    return draw(pdf, Crop(page, left, top, right, bottom, 0), DOTS_PER_INCH / 72, LONGEST_SIDE).convert("L")


def recognise(image: Image.Image) -> Reading:
    """Few pictures are turned, so the other ways up are tried only when the first reads badly."""
    best = _read(image, 0)
    for turn in (90, 270) if best.sideways > best.confident else (180,):
        if not best.is_upright:
            best = max(best, _read(image, turn), key=lambda reading: reading.confident)
    return best


def _read(image: Image.Image, turn: int) -> Reading:
    reading = Reading(image.rotate(-turn, expand=True), turn, [], 0)
    for element in ElementTree.fromstring(_tesseract(reading.image)).iterfind(".//*[@class='ocr_par']/*"):
        facts = _facts(element)
        words = [word for word in map(_word, element) if word.text]
        left, top, right, bottom = facts["bbox"]
        if "textangle" in facts or (len(words) > 1 and bottom - top > right - left):
            reading.sideways += sum(len(word.text) for word in words)
        elif words:
            slope, offset = facts.get("baseline", (0, 0))
            reading.lines.append(SeenLine(words, facts["bbox"][3] + offset, slope, facts["x_size"][0]))
    return reading


def _word(element: ElementTree.Element) -> SeenWord:
    facts = _facts(element)
    left, top, right, bottom = facts["bbox"]
    return SeenWord("".join(element.itertext()).strip(), (left, top, right, bottom), facts["x_wconf"][0])


def _facts(element: ElementTree.Element) -> dict[str, list[float]]:
    """hOCR keeps them in the title: "bbox 10 20 90 40; x_wconf 96"."""
    return {name: list(map(float, values)) for name, *values in map(str.split, element.attrib["title"].split(";"))}


def _tesseract(image: Image.Image) -> bytes:
    picture = io.BytesIO()
    image.save(picture, "PPM")
    try:
        return subprocess.run(
            ["tesseract", "stdin", "stdout", "--dpi", str(DOTS_PER_INCH), "-c", "tessedit_create_hocr=1"],
            input=picture.getvalue(),
            capture_output=True,
            check=True,
            timeout=MOST_SECONDS,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads fight each other on a busy machine
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        raise RecognitionError from error
