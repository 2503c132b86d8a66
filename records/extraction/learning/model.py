"""What training gives."""

import json
from dataclasses import dataclass


@dataclass(frozen=True)
class Model:
    labels: dict[str, list[str]]

    @property
    def fields(self) -> tuple[str, ...]:
        """Those that had enough examples to learn from."""
        return tuple(self.labels)

    def to_bytes(self) -> bytes:
        return json.dumps(self.labels).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        return cls(json.loads(data))
