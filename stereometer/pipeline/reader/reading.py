"""The two networks at work. The screen glances at every mention, and the reader reads the rest."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stereometer.pipeline.graphs import Graph, load_tokenizer
from stereometer.pipeline.models import READER_FILE, SCREEN_FILE
from stereometer.pipeline.reader import outputs
from stereometer.pipeline.reader.windows import NEAR_BEFORE, Span, Window, Windows


class Odds(NamedTuple):
    """Probabilities for one mention."""

    # Of each of `outputs.KINDS`, and of each stance.
    kinds: list[float]
    stances: list[float]


class Edges(NamedTuple):
    """Where in the post a mention's clause lies."""

    start: int
    # The probability of each place where it may end.
    ends: dict[int, float]


class Reader:
    def __init__(self, model: Path, *, threads: int | None) -> None:
        self.windows = Windows(load_tokenizer(model))
        self._screen = Graph(model / SCREEN_FILE, threads=threads, batch_tokens=1024)
        self._model, self._threads = model, threads

    def glance(self, mentions: Sequence[tuple[str, Span]]) -> list[Odds]:
        rows = [self.windows.narrow(text, term) for text, term in mentions]
        results = self._screen.run(rows)
        return _odds([results[row][NEAR_BEFORE] for row in rows])

    def read(self, windows: Sequence[Window]) -> list[tuple[Odds, Edges]]:
        results = self._reader.run(window.tokens for window in windows) if windows else {}
        odds = _odds([results[window.tokens][window.term] for window in windows])
        edges = [_edges(window, results[window.tokens]) for window in windows]
        return list(zip(odds, edges, strict=True))

    @cached_property
    def _reader(self) -> Graph:
        return Graph(self._model / READER_FILE, threads=self._threads)


def _odds(logits: list[np.ndarray]) -> list[Odds]:
    table = np.array(logits).reshape(-1, outputs.WIDTH)
    parts = (_softmax(table[:, part]).tolist() for part in (outputs.KIND, outputs.STANCE))
    return list(map(Odds, *parts))


def _edges(window: Window, by_token: np.ndarray) -> Edges:
    starts, ends = _softmax(by_token[:, outputs.EDGES].T)
    # The closing token stands for any end beyond the window.
    beyond = max(end for _, end in window.spans) + 1
    places: dict[int, float] = {beyond: float(ends[-1])}
    for (_, end), chance in zip(window.spans, ends.tolist(), strict=True):
        places[end] = places.get(end, 0.0) + chance
    return Edges(window.spans[starts.argmax()][0], places)


def _softmax(logits: np.ndarray) -> np.ndarray:
    """By rows. Rounded, since a processor may add up a long array in another order."""
    powers = np.exp(logits.astype(np.float64) - logits.max(axis=1, keepdims=True))
    return np.asarray((powers / powers.sum(axis=1, keepdims=True)).round(6))
