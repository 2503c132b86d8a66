"""What training gives, and its file."""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from records.extraction.learning.crf import Crf, Tokens
from records.extraction.learning.weighing import Weigher
from records.extraction.page import Page
from records.extraction.proposing import Proposals


@dataclass(frozen=True)
class Model:
    crf: Crf
    weighers: dict[str, Weigher]  # of the fields that had enough examples to learn from

    def judge(self, page: Page, proposals: Mapping[str, Proposals]) -> None:
        if known := {name: it for name, it in proposals.items() if name in self.weighers}:
            self.crf.mark(Tokens(page, proposals), known)
        for name, it in known.items():
            self.weighers[name].judge(it)

    def to_bytes(self) -> bytes:
        weighers = {name: asdict(it) for name, it in self.weighers.items()}
        return json.dumps({"crf": b64encode(self.crf.data).decode(), "weighers": weighers}).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        stored = json.loads(data)
        return cls(Crf(b64decode(stored["crf"])), {name: Weigher(**it) for name, it in stored["weighers"].items()})
