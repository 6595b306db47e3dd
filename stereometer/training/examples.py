"""The graded texts that the scorer learns from, and how words are kept out of them."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from stereometer.pipeline.scoring.lexicon import load_lexicon
from stereometer.records import AXES, TOP_GRADE, Score


class Example(NamedTuple):
    text: str
    score: Score


class Corpus(NamedTuple):
    # Lexicon entries by kind: adjective, noun or verb.
    entries: dict[str, list[Example]]
    sentences: list[Example]


def load_corpus() -> Corpus:
    lexicon = load_lexicon().rename(columns={"entry": "text"})
    sentences = pd.read_csv(Path(__file__).with_name("sentences.csv"))
    sentences[list(AXES)] /= TOP_GRADE
    entries = {str(kind): _examples(rows) for kind, rows in lexicon.groupby("kind")}
    return Corpus(entries, _examples(sentences))


def avoiding(words: Iterable[str]) -> Callable[[Example], bool]:
    """A test that an example has none of these words, even in a compound or with a suffix."""
    forms = {form for word in words for form in _forms(_spaced(word).strip())}
    longest = max((form.count(" ") + 1 for form in forms), default=0)

    def avoids(example: Example) -> bool:
        tokens = _spaced(example.text).split()
        return forms.isdisjoint(
            " ".join(tokens[start : start + size])
            for size in range(1, longest + 1)
            for start in range(len(tokens))
        )

    return avoids


def _forms(word: str) -> set[str]:
    """kind: kinder, kindly. lazy: laziest, laziness. brave: braver. sad: sadder."""
    stems = {word, re.sub("y$", "i", word), word.removesuffix("e"), word + word[-1:]}
    suffixed = {stem + suffix for stem in stems for suffix in ("er", "est", "ly", "ness")}
    return {word, word.replace(" ", ""), *suffixed}


def _spaced(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text.lower())


def _examples(rows: pd.DataFrame) -> list[Example]:
    columns = rows[["text", "aspect", *AXES]].itertuples(index=False)
    return [Example(text, Score(tuple(place), aspect)) for text, aspect, *place in columns]
