import pikepdf
import pytest

from manuals.reading.pdf.reader import read_pdf


class Tagged:
    """Gives a one-page draft a structure tree."""

    def __init__(self, pdf):
        self.pdf, self.names = pdf, []

    def add(self, name, *lines, **style):
        self.pdf.canvas.addLiteral(f"/P <</MCID {len(self.names)}>> BDC")
        self.pdf.paragraph(*lines, **style)
        self.pdf.canvas.addLiteral("EMC")
        self.names.append(name)

    def section(self, name, title, **style):
        self.add(name, title, **style)
        self.add("P")

    def headings(self, roles=None, change=lambda root: None):
        path = self.pdf.save()
        with pikepdf.open(path, allow_overwriting_input=True) as file:
            page = file.pages[0].obj
            elements = [pikepdf.Dictionary(S=pikepdf.Name(f"/{n}"), K=i, Pg=page) for i, n in enumerate(self.names)]
            role_map = {f"/{name}": pikepdf.Name(f"/{role}") for name, role in (roles or {}).items()}
            file.Root.StructTreeRoot = file.make_indirect(pikepdf.Dictionary(K=elements, RoleMap=role_map))
            change(file.Root.StructTreeRoot)
            file.save(path)
        return [(block.level, block.text) for block in read_pdf(path).blocks if block.kind == "heading"]


@pytest.fixture
def tagged(pdf):
    return Tagged(pdf)


@pytest.mark.parametrize(
    ("names", "roles"),
    [
        (("H1", "H2"), {}),
        (("Major", "Minor"), {"Major": "H1", "Minor": "H2"}),
        (("Heading_1", "Heading_2"), {"Heading_1": "P", "Heading_2": "P"}),
    ],
)
def test_tags_name_headings_in_plain_type(tagged, names, roles):
    for title, level in (("Drainage", 0), ("Inlets", 1), ("Paving", 0)):
        tagged.section(names[level], title)
    assert tagged.headings(roles) == [(1, "Drainage"), (2, "Inlets"), (1, "Paving")]


def test_bold_lines_that_the_tags_omit_are_no_headings(tagged):
    for name, title, size in (
        ("H1", "Drainage", 16),
        ("P", "Take Care", 12),
        ("H2", "Inlets", 13),
        ("H1", "Paving", 16),
    ):
        tagged.section(name, title, font="Helvetica-Bold", size=size)
    assert tagged.headings() == [(1, "Drainage"), (2, "Inlets"), (1, "Paving")]


def test_flat_tags_leave_the_levels_to_the_type(tagged):
    for title, size in (("Drainage", 16), ("Inlets", 12), ("Paving", 16)):
        tagged.section("H3", title, font="Helvetica-Bold", size=size)
    assert tagged.headings() == [(1, "Drainage"), (2, "Inlets"), (1, "Paving")]


def test_paragraphs_tagged_as_headings_stay_text(tagged):
    for _ in range(4):
        tagged.add("H1")
    assert tagged.headings() == []


@pytest.mark.parametrize("damage", [lambda root: root.K.append(root), lambda root: root.__setitem__("/RoleMap", 3)])
def test_damaged_tree_does_not_stop_the_reading(tagged, damage):
    tagged.section("H1", "1.1 Inlets", font="Helvetica-Bold")
    assert tagged.headings(change=damage) == [(1, "Inlets")]
