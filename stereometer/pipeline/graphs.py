"""Run one of the shipped networks with onnxruntime."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from stereometer.errors import StereometerError
from stereometer.pipeline.models import TOKENIZER_FILE, once_for_each_file

Tokens = tuple[int, ...]

# Rare letters and digits that only the newer Unicode of tokenizers 1.x turns into plain ones.
_UNKNOWN_BEFORE_1 = re.compile(
    "[\ua7f1-\ua7f4\U00010783\U000107a2\U000107a5\U0001ccd6-\U0001ccf9\U0001f16c"
    "\U0001fbf0-\U0001fbf9]"
)


class Graph:
    """A text's outputs are the same to the last bit, whatever else is run with it.

    A batch holds texts of one length, so nothing is padded, and it runs on one thread.
    """

    def __init__(self, path: Path, *, threads: int | None, batch_tokens: int = 256) -> None:
        """Larger batches fall out of the processor's cache. By default, all cores are used."""
        self._session = _session(path)
        self._input = self._session.get_inputs()[0].name
        self._threads = threads or os.cpu_count()
        self._batch_tokens = batch_tokens

    def run(self, rows: Iterable[Tokens]) -> dict[Tokens, np.ndarray]:
        """For each distinct row, a line of outputs for each of its tokens."""
        return self.run_on({row: np.array(row, dtype=np.int64) for row in rows})

    def run_on(self, inputs: Mapping[Tokens, np.ndarray]) -> dict[Tokens, np.ndarray]:
        """The same, for a graph that goes on from what another made of each row."""
        batches = list(self._batches(inputs))
        with ThreadPoolExecutor(self._threads) as pool:
            found = pool.map(self._run, ([inputs[row] for row in batch] for batch in batches))
            results = zip(batches, found, strict=True)
            return {row: each for pair in results for row, each in zip(*pair, strict=True)}

    def _run(self, batch: list[np.ndarray]) -> Any:
        return self._session.run(None, {self._input: np.array(batch)})[0]

    def _batches(self, rows: Iterable[Tokens]) -> Iterator[list[Tokens]]:
        by_length = defaultdict(list)
        for row in rows:
            by_length[len(row)].append(row)
        for length, alike in by_length.items():
            size = max(1, self._batch_tokens // length)
            for start in range(0, len(alike), size):
                yield alike[start : start + size]


@once_for_each_file
def _session(path: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # The library has no narrower base class.
        raise _damaged(path, error) from error


def load_tokenizer(folder: Path) -> Any:
    return _tokenizer(folder / TOKENIZER_FILE)


@once_for_each_file
def _tokenizer(path: Path) -> Any:
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # The library has no narrower base class.
        raise _damaged(path, error) from error
    # From tokenizers 1.0, only a compiled tokenizer encodes. transformers still needs 0.x.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def encode(tokenizer: Any, text: str) -> list[int]:
    """The same under every version of the library."""
    ids: list[int] = tokenizer.encode(_UNKNOWN_BEFORE_1.sub("\ufffd", text)).ids
    return ids


def _damaged(path: Path, error: Exception) -> StereometerError:
    return StereometerError(f"The model {path} is damaged ({error}). Install or train it again.")
