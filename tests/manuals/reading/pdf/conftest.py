import pytest
from reportlab.pdfgen.canvas import Canvas

from manuals.reading.pdf.reader import read_pdf

PROSE = "Runoff from the roadway is collected by inlets and carried to the outfall in closed conduits."


class Draft:
    """A PDF in the making. Positions are in points from the top left corner."""

    def __init__(self, path):
        self.path = path
        self.canvas = Canvas(str(path), pagesize=(612, 792))
        self.y = 100

    def put(self, x, y, text, font="Helvetica", size=10):
        """Returns where the text ends."""
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, 792 - y, text)
        return x + self.canvas.stringWidth(text, font, size)

    def rule(self, x0, y0, x1, y1):
        self.canvas.setLineWidth(0.5)
        self.canvas.line(x0, 792 - y0, x1, 792 - y1)

    def paragraph(self, *lines, x=72, font="Helvetica", size=10):
        for line in lines or (PROSE, PROSE):
            self.put(x, self.y, line, font, size)
            self.y += 1.2 * size
        self.y += 12

    def heading(self, *lines, size=13):
        self.paragraph(*lines, font="Helvetica-Bold", size=size)

    def section(self, *lines, size=13):
        self.heading(*lines, size=size)
        self.paragraph()

    def new_page(self):
        self.canvas.showPage()
        self.y = 100

    def save(self):
        self.canvas.save()
        return self.path

    def read(self):
        return read_pdf(self.save())

    def texts(self):
        return [block.text for block in self.read().blocks]

    def headings(self):
        return [(block.level, block.number, block.text) for block in self.read().blocks if block.kind == "heading"]


@pytest.fixture
def pdf(tmp_path):
    return Draft(tmp_path / "manual.pdf")
