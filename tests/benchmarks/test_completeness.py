import pytest

from benchmarks.completeness import lost, words


@pytest.mark.parametrize(
    ("file", "imported", "missing"),
    [
        ("positive drain- age of 10 ft2", "Positive drainage of 10 ft²", []),
        ("the pipe and the inlet", "the pipe and inlet", ["the"]),
        ("cover is 10 3", "cover is 103", ["10", "3"]),
        ("the fle", "the file", []),
    ],
)
def test_only_words_that_the_import_lacks_are_lost(file, imported, missing):
    assert lost(words(file), words(imported)) == missing
