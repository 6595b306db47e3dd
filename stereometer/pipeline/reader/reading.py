"""The two networks at work. The screen glances at every mention, and the reader reads the rest."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stereometer.pipeline.graphs import Graph, Tokens, load_tokenizer
from stereometer.pipeline.models import DEEPER_FILE, READER_FILE, SCREEN_FILE
from stereometer.pipeline.reader import outputs
from stereometer.pipeline.reader.windows import NEAR_BEFORE, Span, Window, Windows

# Windows whose states are held at once, at 100 kB each.
_PART = 256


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
        self._model, self._threads = model, threads

    def glance(self, mentions: Sequence[tuple[str, Span]]) -> list[Odds]:
        rows = [self.windows.narrow(text, term) for text, term in mentions]
        results = self._screen.run(rows)
        return _odds([results[row][NEAR_BEFORE] for row in rows])

    def read(
        self, windows: Sequence[Window], is_open: Callable[[int, Odds], bool]
    ) -> list[tuple[Odds, Edges]]:
        """The first layers' answer stands, unless `is_open` says of it and its place to go on."""
        order = sorted(range(len(windows)), key=lambda place: len(windows[place].tokens))
        found: dict[int, tuple[Odds, Edges]] = {}
        for start in range(0, len(order), _PART):
            part = {place: windows[place] for place in order[start : start + _PART]}
            first, deeper = self._graphs
            early = first.run(window.tokens for window in part.values())
            found |= _readings(part, early)
            part = {at: window for at, window in part.items() if is_open(at, found[at][0])}
            states = {each.tokens: early[each.tokens][:, outputs.WIDTH :] for each in part.values()}
            found |= _readings(part, deeper.run_on(states))
        return [found[place] for place in range(len(windows))]

    @cached_property
    def _screen(self) -> Graph:
        return Graph(self._model / SCREEN_FILE, threads=self._threads, batch_tokens=1024)

    @cached_property
    def _graphs(self) -> list[Graph]:
        paths = (self._model / name for name in (READER_FILE, DEEPER_FILE))
        return [Graph(path, threads=self._threads) for path in paths]


def _readings(
    windows: Mapping[int, Window], results: Mapping[Tokens, np.ndarray]
) -> dict[int, tuple[Odds, Edges]]:
    odds = _odds([results[each.tokens][each.term, : outputs.WIDTH] for each in windows.values()])
    edges = [_edges(each, results[each.tokens]) for each in windows.values()]
    return dict(zip(windows, zip(odds, edges, strict=True), strict=True))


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
