import pytest

from core.text.decoding import decode


@pytest.mark.parametrize("text", ["lamp, street light 旦糠梗航\ngrade => slope", "façade", "\x1b[32mpipe, culvert"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_as_it_was_written(text, encoding):
    assert decode(text.encode(encoding), "terms.txt") == text
