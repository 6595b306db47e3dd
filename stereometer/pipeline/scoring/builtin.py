"""The fine-tuned scorer, run by onnxruntime."""

import os
import re
import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from stereometer.errors import StereometerError
from stereometer.pipeline.scoring.scorer import GRAPH_FILE, NEUTRAL, TOKENIZER_FILE, readable
from stereometer.records import ASPECTS, AXES, Score

Tokens = tuple[int, ...]

# Larger batches fall out of the processor's cache.
_BATCH_TOKENS = 256
# The first marks the start of a word.
_PUNCTUATION = "▁" + string.punctuation + "«»“”–—"
# Rare letters and digits that only the newer Unicode of tokenizers 1.x turns into plain ones.
_UNKNOWN_BEFORE_1 = re.compile(
    "[\ua7f1-\ua7f4\U00010783\U000107a2\U000107a5\U0001ccd6-\U0001ccf9\U0001f16c"
    "\U0001fbf0-\U0001fbf9]"
)


class BuiltinScorer:
    """A text's score is the same to the last bit, whatever else is scored with it.

    A batch holds texts of one length, so nothing is padded, and it runs on one thread.
    """

    def __init__(self, model: Path, *, threads: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            self._tokenizer = load_tokenizer(model)
            self._session = onnxruntime.InferenceSession(
                model / GRAPH_FILE, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library has a narrower base class.
            raise StereometerError(
                f"The scorer in {model} is damaged ({error}). Install or train it again."
            ) from error
        self._unknown = self._tokenizer.token_to_id("[UNK]")
        self._threads = threads or os.cpu_count()

    def score(self, texts: Sequence[str]) -> list[Score]:
        rows = [self._tokens(text) for text in texts]
        batches = list(_batches({row for row in rows if row}))
        scores: dict[Tokens, Score] = {(): NEUTRAL}
        with ThreadPoolExecutor(self._threads) as pool:
            for batch, results in zip(batches, pool.map(self._run, batches), strict=True):
                scores.update(zip(batch, results, strict=True))
        return [scores[row] for row in rows]

    def _tokens(self, text: str) -> Tokens:
        """No tokens for a text with nothing to read: blank, or all in an unknown script."""
        ids = self._tokenizer.encode(_UNKNOWN_BEFORE_1.sub("\ufffd", readable(text))).ids
        # Punctuation alone can be a face, but beside unknown words it is only punctuation.
        empty = _PUNCTUATION if self._unknown in ids else "▁"
        known = (
            number != self._unknown and self._tokenizer.id_to_token(number).strip(empty)
            for number in ids[1:-1]
        )
        return tuple(ids) if any(known) else ()

    def _run(self, batch: list[Tokens]) -> list[Score]:
        (by_token,) = self._session.run(None, {"tokens": np.array(batch, dtype=np.int64)})
        outputs = by_token.mean(axis=1, dtype=np.float64)
        places = outputs[:, : len(AXES)].clip(-1, 1).tolist()
        aspects = outputs[:, len(AXES) :].argmax(axis=1)
        return [
            Score(tuple(place), ASPECTS[aspect])
            for place, aspect in zip(places, aspects, strict=True)
        ]


def load_tokenizer(model: Path) -> Any:
    """From tokenizers 1.0, only a compiled tokenizer encodes. transformers still needs 0.x."""
    tokenizer = Tokenizer.from_file(str(model / TOKENIZER_FILE))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def _batches(rows: set[Tokens]) -> Iterator[list[Tokens]]:
    by_length = defaultdict(list)
    for row in rows:
        by_length[len(row)].append(row)
    for length, alike in by_length.items():
        size = max(1, _BATCH_TOKENS // length)
        for start in range(0, len(alike), size):
            yield alike[start : start + size]
