"""The seed adjectives of the paper's method, and the sentences made from them."""

import csv
import math
import random
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from stereometer.config.scorer import ScorerSettings
from stereometer.errors import StereometerError
from stereometer.pipeline.scoring.lexicon import load_lexicon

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
_MAX_BYTES = 2_000_000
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
    if path.stat().st_size > _MAX_BYTES:
        raise StereometerError(f"{path} is over {_MAX_BYTES:,} bytes. Keep only the seeds in it.")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        above, separator, columns = _header(lines, path)
        rows = list(csv.reader(lines[above + 1 :], delimiter=separator))
    except (UnicodeDecodeError, csv.Error) as error:
        raise StereometerError(f"{path} cannot be read ({error}). Save it as UTF-8 CSV.") from None

    entries = []
    for number, row in enumerate(rows, start=above + 2):
        cells = dict(zip(columns, map(str.strip, row), strict=False))
        if not any(cells.values()):
            continue
        place = f"{path}, line {number}"
        if not cells.get("word") or any(map(str.strip, row[len(columns) :])):
            raise StereometerError(f"{place}: the cells do not match the header. Fix the line.")
        grades = [_grade(cells.get(axis, ""), place) for axis in _COLUMNS[1:]]
        entries.append((cells["word"].lower(), *grades))
    lexicon = pd.DataFrame(entries, columns=_COLUMNS).astype(dict.fromkeys(_COLUMNS[1:], float))
    return lexicon.groupby("word").mean().reset_index()


def _header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """The number of lines above the header, its separator and its names."""
    for (above, line), separator in product(islice(enumerate(lines), 20), ",;\t|"):
        names = [name.strip(' "').lower() for name in line.split(separator)]
        if set(names) >= set(_COLUMNS):
            return above, separator, names
    raise StereometerError(f"{path} has no header. Start it with the line: {','.join(_COLUMNS)}")


def _grade(cell: str, place: str) -> float:
    try:
        grade = float(cell.replace(",", ".").replace("−", "-") or 0)
    except ValueError:
        grade = math.nan
    if not math.isfinite(grade):
        raise StereometerError(f"{place}: {cell!r} is not a number. Write one, such as -1, 0 or 1.")
    return grade
