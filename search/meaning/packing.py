"""A vector as a signed byte for each number, which is a quarter of the size and moves a cosine by about 0.001."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

DIMENSIONS = 384


def pack(vector: ArrayLike) -> bytes:
    numbers = np.asarray(vector, np.float32).reshape(DIMENSIONS)
    return bytes(np.rint(numbers * (127 / np.abs(numbers).max())).astype(np.int8))


def as_rows(packed: Iterable[bytes | memoryview]) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(packed), np.int8).reshape(-1, DIMENSIONS)


def unpack(packed: bytes | memoryview) -> NDArray[np.float32]:
    """With length 1."""
    numbers = as_rows([packed])[0].astype(np.float32)
    return np.asarray(numbers / np.linalg.norm(numbers), np.float32)
