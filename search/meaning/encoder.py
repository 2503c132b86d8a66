"""From text to a vector of length 1."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from core.errors import Refusal
from search.meaning.model_files import NETWORK, TOKENIZER

PASSAGE = 254  # tokens: with its two markers, the length that the model is made for
MOST_PASSAGES = 3  # twice as many find little more
HEADING_TOKENS = 48
LONGEST_TEXT = 50_000  # characters, so that a section of a thousand pages costs no more than one of fifteen


class Encoder:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other cores are for readers
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
            self._network = onnxruntime.InferenceSession(folder / NETWORK, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors have no narrower base
            raise Refusal(
                f"The model in {folder} cannot be read. Delete that folder and run `milepost fetch_model`."
            ) from error
        self._start, self._end = self._tokenizer.encode("", padding=None).ids

    def has_word(self, word: str) -> bool:
        """Whether the model knows it whole. It reads any other word as fragments."""
        tokens = self._tokens(word)
        return len(tokens) == 1 and tokens[0] != self._tokenizer.token_to_id("[UNK]")

    def query(self, text: str) -> NDArray[np.float32]:
        return self._mean([self._tokens(text)[:PASSAGE]])

    def section(self, heading: str, text: str) -> NDArray[np.float32]:
        """A long text is stood for by passages spread evenly over it, each under the heading."""
        top, body = self._tokens(heading)[:HEADING_TOKENS], self._tokens(text)
        room = PASSAGE - len(top)
        count = min(MOST_PASSAGES, max(1, round(len(body) / room)))
        starts = (len(body) * at // count for at in range(count))
        return self._mean([top + body[start : start + room] for start in starts])

    def _tokens(self, text: str) -> list[int]:
        encoding = self._tokenizer.encode(
            text[:LONGEST_TEXT], add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
        )
        return list(encoding.ids)

    def _mean(self, passages: Sequence[list[int]]) -> NDArray[np.float32]:
        # One at a time: a quantised network scales by the whole batch, so a text's vector would depend on the others.
        total = np.concatenate([self._states(passage) for passage in passages]).sum(axis=0)
        return np.asarray(total / np.linalg.norm(total), np.float32)

    def _states(self, tokens: list[int]) -> NDArray[np.float32]:
        ids = np.array([[self._start, *tokens, self._end]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.asarray(self._network.run(None, inputs)[0][0])


@lru_cache(maxsize=1)
def load(folder: Path) -> Encoder:
    return Encoder(folder)
