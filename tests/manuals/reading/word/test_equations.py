import re

import pytest


def math(name, **arguments):
    return (
        f"<m:{name}>" + "".join(f"<m:{key}>{runs(part)}</m:{key}>" for key, part in arguments.items()) + f"</m:{name}>"
    )


def runs(*pieces):
    return "".join(piece if re.match("<m:", piece) else f"<m:r><m:t>{piece}</m:t></m:r>" for piece in pieces)


def over(above, below):
    return math("f", num=above, den=below)


def power(base, exponent):
    return math("sSup", e=base, sup=exponent)


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (["Q=", over("1.49", "n"), "A", power("R", over("2", "3"))], "Q=(1.49/n) A R^(2/3)"),
        (["h=", over(power("V", "2"), "2g")], "h=V²/(2g)"),
        ([over("a+b", "c-d"), "+1"], "(a+b)/(c-d)+1"),
        ([over("a", over("b", "c"))], "a/(b/c)"),
        ([over("1", runs(math("d", e="a+b"), math("d", e="c+d")))], "1/((a+b)(c+d))"),
        (["x/", over("a", "b")], "x/(a/b)"),
        (["1", over("1", "2")], "1 1/2"),
        ([power(over("a", "b"), "2")], "(a/b)²"),
        ([power("10", "-3")], "10⁻³"),
        ([power("S", "0.5")], "S^(0.5)"),
        ([power("e", "st")], "e^(st)"),
        ([math("rad", deg="", e="2gh"), "A"], "√(2gh) A"),
        ([math("rad", deg="3", e="a+b")], "(a+b)^(1/3)"),
        ([math("sSub", e="Q", sub="100"), "=", math("sSub", e="C", sub="w"), "L"], "Q₁₀₀=C_w L"),
        ([math("nary", naryPr='<m:chr m:val="∑"/>', sub="i=1", sup="n", e="a+b")], "∑_(i=1)ⁿ (a+b)"),
        ([math("func", fName="sin", e="2x"), "+1"], "sin(2x)+1"),
    ],
)
def test_an_equation_keeps_its_meaning_on_one_line(word, pieces, text):
    [block] = word.paragraph(f"<m:oMathPara><m:oMath>{runs(*pieces)}</m:oMath></m:oMathPara>").read().blocks
    assert (block.kind, block.text) == ("equation", text)


def test_an_equation_shows_its_scripts_and_escapes_its_signs(word):
    [block] = word.paragraph(f"<m:oMath>{runs('a&lt;', power('R', over('2', '3')))}</m:oMath>").read().blocks
    assert block.html == '<p class="equation">a&lt;R<sup>2/3</sup></p>'


def test_a_fraction_does_not_run_into_the_typed_number_before_it(word):
    word.paragraph("Use 1", f"<m:oMath>{over('1', '2')}</m:oMath>", " inch stone.")
    word.paragraph("Use 2", word.field(r"EQ \f(3,4)"), " inch stone.")
    assert word.texts() == ["Use 1 1/2 inch stone.", "Use 2 3/4 inch stone."]
