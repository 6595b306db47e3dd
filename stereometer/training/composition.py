"""Sentences composed from the lexicon, with grades that follow the rules of docs/grading.md."""

import random
import re
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

from stereometer.records import ASPECTS, MASK, Score
from stereometer.training.examples import Corpus, Example

_FRAMES = tomllib.loads(Path(__file__).with_name("frames.toml").read_text(encoding="utf-8"))

# "never" cannot go before "can't read", nor "not very" before "no good".
_UNFRAMEABLE = re.compile(
    r"^(are|can|could|would|will|should|must|always|only|just|too|so)\b|\b(no|not|never)\b|n't"
)


def scaled(score: Score, gain: float) -> Score:
    """Strengthen, weaken or, with a negative gain, negate."""
    if gain < 0 and score.aspect == "circumstance":
        # "Not underpaid" withdraws sympathy without being hostile.
        gain /= 2
    return Score(tuple(max(-1.0, min(1.0, value * gain)) for value in score.place), score.aspect)


def joined(first: Score, second: Score) -> Score:
    """Two things said at once. Each decides the axis that it is about.

    "Polite but idiotic" is mildly warm: idiotic's hint of coldness hardly counts.
    """

    def on_axis(axis: int) -> float:
        places = [first.place, second.place]
        weights = [(p[axis] ** 2 / (p[0] ** 2 + p[1] ** 2 + 0.01)) ** 2 for p in places]
        total = sum(weight * place[axis] for weight, place in zip(weights, places, strict=True))
        return total / sum(weights) if any(weights) else 0.0

    said = [
        score.aspect for score in (first, second) if any(score.place) or score.aspect != "trait"
    ]
    return Score((on_axis(0), on_axis(1)), min(said, key=ASPECTS.index, default="trait"))


class Composer:
    """Deals out the corpus in ever new wordings, with nothing that `allowed` refuses."""

    def __init__(self, corpus: Corpus, *, allowed: Callable[[Example], bool], seed: int) -> None:
        self._random = random.Random(seed)
        self._allowed = allowed
        self._sentences = list(filter(allowed, corpus.sentences))
        self._entries = {kind: list(filter(allowed, rows)) for kind, rows in corpus.entries.items()}
        traits = [row for row in self._entries["adjective"] if row.score.aspect == "trait"]
        self._of_warmth = [
            row for row in traits if abs(row.score.place[0]) > abs(row.score.place[1])
        ]
        self._of_competence = [
            row for row in traits if abs(row.score.place[0]) < abs(row.score.place[1])
        ]
        self._predicates = [
            Example(text.removeprefix(MASK).strip().rstrip(".!"), score)
            for text, score in self._sentences
            if text.startswith(MASK + " ")
        ]

    def epoch(self) -> list[Example]:
        """Every written sentence and every entry once, and about as many combinations."""
        written = [self._padded(row, chance=0.15) for row in self._sentences]
        composed = [
            self._padded(Example(f"{MASK} {text}", score), chance=0.2)
            for text, score in self._compose()
        ]
        return list(filter(self._allowed, written + composed))

    def _compose(self) -> Iterator[Example]:
        choose = self._random.choice
        framed = [self._framed(kind, row) for kind, rows in self._entries.items() for row in rows]
        yield from framed
        for row in self._of_warmth + self._of_competence:
            yield self._framed("adjective", row)
        # Chance pairs would seldom set the two axes against each other.
        for row in self._of_warmth:
            yield self._pair("adjectives", row, choose(self._of_competence))
        for row in self._of_competence:
            yield self._pair("adjectives", row, choose(self._of_warmth))
        for _ in range(len(framed) // 8):
            adjectives = self._entries["adjective"]
            yield self._pair("adjectives", choose(adjectives), choose(adjectives))
            yield self._pair("clauses", choose(framed), choose(framed))
            yield self._pair("clauses", choose(framed), choose(self._predicates))

    def _framed(self, kind: str, entry: Example) -> Example:
        if _UNFRAMEABLE.search(entry.text):
            return Example(entry.text if kind == "verb" else f"are {entry.text}", entry.score)
        families = _FRAMES[kind]
        (family,) = self._random.choices(families, [family["share"] for family in families])
        frame = self._random.choice(family["frames"])
        return Example(frame.format(entry.text), scaled(entry.score, family["gain"]))

    def _pair(self, join: str, *parts: Example) -> Example:
        first, second = self._random.sample(parts, 2)
        if join == "adjectives" and not _UNFRAMEABLE.search(second.text):
            second = self._framed("modifier", second)
        frame = self._random.choice(_FRAMES["joins"][join])
        return Example(frame.format(first.text, second.text), joined(first.score, second.score))

    def _padded(self, example: Example, *, chance: float) -> Example:
        padding, text = _FRAMES["padding"], example.text
        if self._random.random() < chance and text[-1].isalpha():
            text = f"{text} {self._random.choice(padding['endings'])}"
        if self._random.random() < chance / 3 and text.startswith(MASK):
            text = f"{self._random.choice(padding['openings'])} {text}"
        return Example(text + self._random.choice(padding["marks"]), example.score)
