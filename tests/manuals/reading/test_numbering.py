import pytest
from hypothesis import given
from hypothesis import strategies as st

from manuals.reading.numbering import follows, ordinals, parse_number, split_number


@pytest.mark.parametrize(
    ("heading", "number", "title"),
    [
        ("4.3.5 Log-Pearson Type III", "4.3.5", "Log-Pearson Type III"),
        ("2.4. Install the Database", "2.4", "Install the Database"),
        ("6-2.1\tDesign Criteria", "6-2.1", "Design Criteria"),
        ("630.1501 Basic concepts", "630.1501", "Basic concepts"),
        ("627.03 Materials", "627.03", "Materials"),
        ("1610.03(2) Barrier Height", "1610.03(2)", "Barrier Height"),
        ("Chapter 3 — Hydrology", "Chapter 3", "Hydrology"),
        ("Chapter 3", "Chapter 3", ""),
        ("CHAPTER  IV: CULVERTS", "CHAPTER IV", "CULVERTS"),
        ("Chapter One Introduction", "Chapter One", "Introduction"),
        ("Section 2 - Inlets", "Section 2", "Inlets"),
        ("Appendix B. Tables", "Appendix B", "Tables"),
        ("APPENDIX C-GLOSSARY", "APPENDIX C", "GLOSSARY"),
        ("B.1 Units", "B.1", "Units"),
        ("Item 43.2 – Main Span", "Item 43.2", "Main Span"),
        ("(a) Sheet flow", "(a)", "Sheet flow"),
        ("iv) Outlets", "iv)", "Outlets"),
        ("A. General", "A", "General"),
        ("3 Rainfall", "3", "Rainfall"),
        ("1.Introduction", "1", "Introduction"),
        ("4.2 100-Year Flood", "4.2", "100-Year Flood"),
        ("5. Year End Reports", "5", "Year End Reports"),
    ],
)
def test_number_is_split_from_title(heading, number, title):
    assert split_number(heading) == (number, title)


@pytest.mark.parametrize(
    "heading",
    [
        *("", "Introduction", "A Guide to Inlets", "2010 Annual Report", "100-Year Flood", "24 Inch Pipe"),
        *("1.5 inch overlays", "Part of the Site", "Section Properties", "3D Models", "U.S. Customary Units"),
        *("Index Maps", "Chapter Introduction", "2-Lane Roads"),
    ],
)
def test_heading_without_a_number_stays_whole(heading):
    assert split_number(heading) == ("", heading)


@pytest.mark.parametrize(
    ("child", "parent"),
    [("4.3.5", "4.3"), ("4.1", "CHAPTER IV"), ("6-2.1", "6-2"), ("1610.03(2)", "1610.03"), ("C.1", "Appendix C")],
)
def test_longer_number_is_under_its_prefix(child, parent):
    assert parse_number(child).is_under(parse_number(parent))
    assert not parse_number(parent).is_under(parse_number(child))


def test_closing_zero_names_the_parent():
    assert parse_number("4.1").is_under(parse_number("4.0"))


def test_siblings_share_a_shape():
    assert parse_number("(a)").shape == parse_number("(b)").shape != parse_number("(1)").shape


def test_letter_i_is_first_or_ninth():
    assert ordinals("i") == {1, 9}


_PARTS = st.lists(st.integers(1, 99), min_size=2, max_size=5)


@given(_PARTS, st.sampled_from(".-"), st.sampled_from([" ", ". ", ": ", " – ", "\t"]), st.integers(0, 4))
def test_a_number_comes_back_from_its_heading_and_is_followed_by_the_next(parts, mark, separator, level):
    def written(parts):
        return parse_number(f"{parts[0]}{mark}" + ".".join(map(str, parts[1:])))

    number = f"{parts[0]}{mark}" + ".".join(map(str, parts[1:]))
    assert split_number(f"{number}{separator}Pipe Cover") == (number, "Pipe Cover")
    assert written(parts).parts == tuple(map(str, parts))
    *above, last = parts[: max(2, level)]
    assert follows(written(parts), written([*parts, 1]))
    assert follows(written(parts), written([*above, last + 1]))
    assert not follows(written(parts), written([*above, last + 2]))
    assert not follows(written([*above, last + 1]), written(parts))


@given(st.lists(st.sampled_from([*"01.-() §IVa", "Chapter ", "Appendix ", "Two", "²", "٣"]), max_size=8).map("".join))
def test_no_heading_breaks_it_or_loses_a_letter_or_digit(start):
    number, title = split_number(heading := f"{start} Pipes")
    assert [*filter(str.isalnum, number + title)] == [*filter(str.isalnum, heading)]
    assert not number or parse_number(number).parts
