"""The fine-tuned scorer."""

import string
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from stereometer.pipeline.graphs import Graph, Tokens, encode, load_tokenizer
from stereometer.pipeline.models import SCORER_FILE
from stereometer.pipeline.scoring.spelling import Speller
from stereometer.records import ASPECTS, AXES, NEUTRAL, Score

# The first marks the start of a word.
_PUNCTUATION = "▁" + string.punctuation + "«»“”–—"


class Encoder:
    """Text to the scorer's tokens, in training as in use."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._unknown = tokenizer.token_to_id("[UNK]")
        self._speller = Speller(lambda word: tokenizer.token_to_id(f"▁{word}") is not None)

    def __call__(self, text: str) -> Tokens:
        """No tokens for a text with nothing to read: blank, or all in an unknown script."""
        ids = encode(self._tokenizer, self._speller(text))
        # Punctuation alone can be a face, but beside unknown words it is only punctuation.
        empty = _PUNCTUATION if self._unknown in ids else "▁"
        known = (
            number != self._unknown and self._tokenizer.id_to_token(number).strip(empty)
            for number in ids[1:-1]
        )
        return tuple(ids) if any(known) else ()


class BuiltinScorer:
    def __init__(self, model: Path, *, threads: int | None = None) -> None:
        self._encode = Encoder(load_tokenizer(model))
        self._graph = Graph(model / SCORER_FILE, threads=threads)

    def score(self, texts: Sequence[str]) -> list[Score]:
        rows = [self._encode(text) for text in texts]
        outputs = self._graph.run(filter(None, rows))
        return [_score(outputs[row]) if row else NEUTRAL for row in rows]


def _score(by_token: np.ndarray) -> Score:
    places, aspects = np.split(by_token.mean(axis=0, dtype=np.float64), [len(AXES)])
    return Score(tuple(places.clip(-1, 1).tolist()), ASPECTS[aspects.argmax()])
