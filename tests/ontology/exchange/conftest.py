import pytest

from ontology.exchange.formats import read_vocabulary
from ontology.exchange.graph import NAMESPACES

PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in {**NAMESPACES, "": "http://example.org/o#"}.items())


@pytest.fixture
def read(tmp_path):
    """Read content that was uploaded as Roads.dat, a name that says nothing of the format."""

    def read(content, known=()):
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_vocabulary(path, "Roads.dat", known)

    return read


@pytest.fixture
def turtle(read):
    return lambda statements, known=(): read(PREFIXES + statements, known)
