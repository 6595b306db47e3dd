"""The seed adjectives of the paper's method, and the sentences made from them."""

import random
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from stereometer.config.scorer import ScorerSettings
from stereometer.errors import StereometerError
from stereometer.pipeline.scoring.lexicon import load_lexicon
from stereometer.tables.cells import grade
from stereometer.tables.sheets import read_rows

# Warmth and competence, each -1, 0 or 1: an end of an axis, or a quadrant.
Pole = tuple[int, int]
Seeds = dict[Pole, list[str]]

POLES: dict[str, Pole] = {
    "warm": (1, 0),
    "cold": (-1, 0),
    "competent": (0, 1),
    "incompetent": (0, -1),
}
# Fraser et al. 2022, section 3.1.2
TEMPLATE = "these people are always {}"

_COLUMNS = ["word", "warmth", "competence"]
_MAX_MEGABYTES = 2
_MIN_SEEDS = 3
# About as many as the paper has at each pole.
_DEFAULT_SEEDS = 60


class SeedSentences(NamedTuple):
    texts: list[str]
    poles: list[Pole]


def load_seeds(settings: ScorerSettings, *, folder: Path) -> Seeds:
    """A word seeds the axis on which it is further from 0."""
    if settings.lexicon is None:
        lexicon = load_lexicon().rename(columns={"entry": "word"})
        adjectives = lexicon.query("kind == 'adjective' and aspect == 'trait'")
        ranked = _by_pole(adjectives[adjectives["word"].str.isalpha()])
        return {pole: sorted(words[:_DEFAULT_SEEDS]) for pole, words in ranked.items()}

    path = folder / Path(settings.lexicon).expanduser()
    seeds = {pole: sorted(words) for pole, words in _by_pole(_read_lexicon(path)).items()}
    for name, pole in POLES.items():
        if len(seeds[pole]) < _MIN_SEEDS:
            raise StereometerError(
                f"{path} has {len(seeds[pole])} {name} seeds and needs {_MIN_SEEDS}. Add some. A "
                "word seeds the axis on which it is further from 0, so centre the scale on 0."
            )
    return seeds


def seed_sentences(seeds: Seeds) -> SeedSentences:
    """A sentence for each seed, and for each quadrant, sentences with a seed of either axis."""
    sentences = [(word, pole) for pole, words in seeds.items() for word in words]
    shuffler = random.Random(0)
    for warmth, competence in product((1, -1), repeat=2):
        sides = [seeds[warmth, 0], seeds[0, competence]]
        first, second = (sorted(words, key=lambda _: shuffler.random()) for words in sides)
        for number in range(max(len(first), len(second))):
            pair = [first[number % len(first)], second[number % len(second)]]
            # Encoders weigh the two places differently, so the axes take turns.
            words = " and ".join(pair if number % 2 else reversed(pair))
            sentences.append((words, (warmth, competence)))
    return SeedSentences(
        [TEMPLATE.format(words) for words, _ in sentences], [pole for _, pole in sentences]
    )


def _by_pole(lexicon: pd.DataFrame) -> Seeds:
    """Each pole's words, starting with those that belong to its axis most purely."""
    lead = lexicon["warmth"].abs() - lexicon["competence"].abs()
    ranked = lexicon.assign(lead=lead, purity=-lead.abs().round(6)).sort_values(["purity", "word"])
    return {
        (warmth, competence): ranked.loc[
            (ranked["warmth"] * warmth > 0) & (ranked["lead"] > 0)
            | (ranked["competence"] * competence > 0) & (ranked["lead"] < 0),
            "word",
        ].tolist()
        for warmth, competence in POLES.values()
    }


def _read_lexicon(path: Path) -> pd.DataFrame:
    entries = []
    for place, (word, *cells) in read_rows(path, _COLUMNS, megabytes=_MAX_MEGABYTES, typed=True):
        if word:
            entries.append((word.lower(), *(_grade(cell, place) for cell in cells)))
        elif any(cells):
            raise StereometerError(f"{place}: it has no word. Write one, or remove the line.")
    lexicon = pd.DataFrame(entries, columns=_COLUMNS).astype(dict.fromkeys(_COLUMNS[1:], float))
    return lexicon.groupby("word").mean().reset_index()


def _grade(cell: str, place: str) -> float:
    if (number := grade(cell or "0")) is None:
        raise StereometerError(f"{place}: {cell!r} is not a number. Write one, such as -1, 0 or 1.")
    return number
