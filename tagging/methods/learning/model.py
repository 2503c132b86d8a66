"""A trained model, and its file: arrays and JSON, with nothing that runs when it is loaded."""

import io
import json
from dataclasses import asdict, dataclass, fields
from typing import IO, Any

import numpy as np
from scipy import sparse

from tagging.methods.learning.arrays import Array, Table
from tagging.methods.learning.experience import Cases
from tagging.methods.learning.network import Network
from tagging.methods.learning.ranker import Ranker, Trust
from tagging.methods.learning.vectors import Terms


@dataclass(frozen=True)
class Model:
    concepts: Array  # the id for each column of the cases, and for each row of `linear`
    terms: Terms
    cases: Cases
    titles: list[str]  # of the cases
    linear: Table
    ranker: Ranker

    def weighty_words(self, concepts: list[int], most: int) -> list[tuple[str, float]]:
        """For and against, of concepts that count as one."""
        weights = self.linear[np.flatnonzero(np.isin(self.concepts, concepts))].sum(axis=0)
        order = np.argsort(-weights, kind="stable")
        chosen = [it for it in order[:most] if weights[it] > 0] + [it for it in order[-most:] if weights[it] < 0]
        return [(self.terms.names[it], round(float(weights[it]), 4)) for it in chosen]

    def to_bytes(self) -> bytes:
        ranker, terms = self.ranker, self.terms
        words = {
            "names": terms.names,
            "titles": self.titles,
            "trust": asdict(ranker.trust),
            "folds": len(ranker.networks),
        }
        arrays = {"concepts": self.concepts, "codes": terms.codes, "rarity": terms.rarity, "linear": self.linear}
        arrays |= {"mean": ranker.mean, "scale": ranker.scale, **vars(self.cases)}
        arrays |= {
            f"{name} {at}": it for at, network in enumerate(ranker.networks) for name, it in vars(network).items()
        }
        return packed(words, arrays)

    @classmethod
    def from_file(cls, file: IO[bytes]) -> "Model":
        words, arrays = unpacked(file)
        said: dict[str, Any] = {name: tuple(it) if isinstance(it, list) else it for name, it in words["trust"].items()}
        networks = [Network(*(arrays[f"{it.name} {at}"] for it in fields(Network))) for at in range(words["folds"])]
        return cls(
            arrays["concepts"],
            Terms(arrays["codes"], arrays["rarity"], words["names"]),
            Cases(*(arrays[it.name] for it in fields(Cases))),
            words["titles"],
            arrays["linear"],
            Ranker(Trust(**said), arrays["mean"], arrays["scale"], networks),
        )


_PARTS = ("data", "indices", "indptr")


def packed(words: dict[str, Any], arrays: dict[str, Any]) -> bytes:
    shapes = {name: it.shape for name, it in arrays.items() if sparse.issparse(it)}
    plain = {name: it for name, it in arrays.items() if name not in shapes}
    plain |= {f"{name}.{part}": getattr(arrays[name], part) for name in shapes for part in _PARTS}
    np.savez(file := io.BytesIO(), json=np.frombuffer(json.dumps([words, shapes]).encode(), np.uint8), **plain)
    return file.getvalue()


def unpacked(file: IO[bytes]) -> tuple[dict[str, Any], dict[str, Any]]:
    with np.load(file, allow_pickle=False) as stored:
        arrays = dict(stored)
    words, shapes = json.loads(arrays.pop("json").tobytes())
    for name, shape in shapes.items():
        arrays[name] = sparse.csr_array(tuple(arrays.pop(f"{name}.{part}") for part in _PARTS), shape=tuple(shape))
    return words, arrays
