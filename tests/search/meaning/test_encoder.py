import numpy as np
import pytest

from search.meaning.encoder import load


def test_the_end_of_a_long_section_counts(model_folder):
    encoder = load(model_folder)
    start = "Submit the signed invoice to the accounts office before the month ends. " * 36
    end = "Salmon must be able to swim through the culvert. " * 24
    query = encoder.query("salmon swimming through culverts")
    assert query @ encoder.section("Duties.", start + end) > query @ encoder.section("Duties.", start) + 0.1


@pytest.mark.parametrize("text", ["", "\0", "[CLS] [SEP]", "x" * 100_000, "pipe " * 100_000], ids=len)
def test_any_text_gives_a_vector_of_length_one(model_folder, text):
    encoder = load(model_folder)
    assert np.linalg.norm([encoder.query(text), encoder.section(text, text)], axis=1) == pytest.approx([1, 1], abs=1e-5)
