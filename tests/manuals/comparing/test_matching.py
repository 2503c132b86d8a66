import pytest

from core.text.wording import wording_hash
from manuals.comparing.matching import Likeness, match
from manuals.reading.formats import read
from manuals.reading.outline import outline
from tests.fixtures.library import parse_outline

PIPES = "Pipes under the road shall have two feet of cover and shall be bedded in crushed stone as the plans show it."
FISH = "Where fish use the stream the barrel is buried so that a natural bed forms and young salmon can rest in pools."


def edition(text):
    sections, above = [], {}
    for level, number, words in parse_outline(text):
        if level:
            above[level] = len(sections)
            sections.append([number, words, "", above.get(level - 1)])
        else:
            sections[-1][2] += words
    return [Likeness(number, title, body, wording_hash(body), parent) for number, title, body, parent in sections]


def test_a_renumbered_and_a_retitled_section_are_followed():
    old = edition(f"# 3 Planning\n{PIPES}\n# 4 Fish\n{FISH}")
    new = edition(f"# 2 Planning\n{PIPES} More.\n# 3 Aquatic organisms\n{FISH}\n# 4 Pumps\nNew text about sumps.")
    found = match(new, old)
    assert (found.pairs, found.doubtful) == ({0: 0, 1: 1}, set())


def test_twenty_overviews_are_told_apart_by_their_chapters():
    chapters = [f"# {n} Topic {'abcdefghijklmnopqrst'[n] * 5}\n## {n}.1 Overview\nSee below." for n in range(20)]
    found = match(edition("\n".join(reversed(chapters))), edition("\n".join(chapters)))
    assert found.pairs == {2 * n + part: 2 * (19 - n) + part for n in range(20) for part in (0, 1)}


def test_another_section_in_the_same_place_is_not_the_same():
    assert match(edition(f"# 1 Fish\n{FISH}"), edition(f"# 1 Pipes\n{PIPES}")).pairs == {}


def test_a_split_and_a_merge_are_named():
    whole, parts = edition(f"# 1 Culverts\n{PIPES} {FISH}"), edition(f"# 1 Culverts\n{PIPES}\n# 2 Fish\n{FISH}")
    assert (match(parts, whole).pairs, match(parts, whole).split_from) == ({0: 0}, {1: 0})
    assert match(whole, parts).merged_into == {1: 0}


def test_the_librarians_answers_stand():
    both = edition(f"# 1 Pipes\n{PIPES}\n# 2 Fish\n{FISH}")
    assert match(both, both, {0: 1}).pairs == {0: 1}
    assert match(both, both, {0: None}).pairs == {1: 1}


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("pdf/gdot-tia-manual-2013.pdf", "pdf/gdot-tia-manual-2015.pdf", "ROW Acquisition Man", "GDOT ROW Acquisition"),
        ("pdf/epa-epanet-msx-1.1-manual.pdf", "pdf/epa-epanet-msx-2.0-manual.pdf", "MSXgeterror", "MSXgeterror"),
        ("docx/fhwa-tca-user-manual-2.2.docx", "docx/fhwa-tca-user-manual-2.3.docx", "New Features", "Features added"),
    ],
)
def test_real_editions_are_matched(shared_data, old, new, before, after):
    def sections(name):
        parts = outline(read(shared_data / "manuals" / name, lambda done: None).blocks, "")
        return [Likeness(part.number, part.title, part.text, wording_hash(part.text), part.parent) for part in parts]

    old, new = sections(old), sections(new)
    (index,) = (index for index, section in enumerate(new) if section.title.startswith(after))
    assert old[match(new, old).pairs[index]].title.startswith(before)
