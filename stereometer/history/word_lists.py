"""The traits and valences that a study's history is read with."""

import re
from pathlib import Path
from unicodedata import normalize

from stereometer.errors import StereometerError
from stereometer.history.analysis.published import published_traits
from stereometer.history.records import WordLists
from stereometer.jobs.folder import StudyFolder
from stereometer.pipeline.scoring.lexicon import load_lexicon
from stereometer.records import AXES
from stereometer.tables.cells import grade
from stereometer.tables.sheets import read_rows, read_words

BUILT_IN = "the built-in lexicon"
# The norms have 13,915.
MAX_WORDS = 60_000

_WORD = re.compile(r"[^\W\d_][\w'-]*")
_NEUTRAL = 5
# The lexicon is nearly all traits, so without norms "all words" takes in the most frequent too.
_FREQUENT_WORDS = 10_000
# Takes the sum of the axes, each from -1 to 1, to the norms' scale of -4 to 4.
_VALENCE_SCALE = 4 / len(AXES)


def word_lists(
    folder: StudyFolder, *, traits: Path | None = None, norms: Path | None = None
) -> WordLists:
    """From the files named here, or else in study.toml, or else from the lexicon."""
    traits_path = traits or _path(folder, folder.config.history.traits)
    norms_path = norms or _path(folder, folder.config.history.norms)
    lexicon = load_lexicon()
    lexicon = lexicon[~lexicon["entry"].str.contains(" ")]
    if traits_path:
        listed = read_traits(traits_path)
    else:
        adjectives = lexicon.query("kind == 'adjective' and aspect == 'trait'")["entry"]
        listed = sorted({*adjectives, *published_traits()})
    traits_from = traits_path.name if traits_path else f"{BUILT_IN} and the published tables"
    if norms_path is None:
        rated = lexicon[list(AXES)].sum(axis=1).groupby(lexicon["entry"]).mean()
        valence = dict(zip(rated.index, rated * _VALENCE_SCALE, strict=True))
        return WordLists(tuple(listed), valence, _FREQUENT_WORDS, traits_from, BUILT_IN)

    valence = read_norms(norms_path)
    # As in the paper, a trait that the norms do not rate is not used.
    usable = tuple(trait for trait in listed if trait in valence)
    if not usable:
        raise StereometerError(f"{norms_path} rates no trait of {traits_from}. Check both lists.")
    return WordLists(usable, valence, 0, traits_from, norms_path.name)


def read_traits(path: Path) -> list[str]:
    """Phrases are left out, since they have no vector."""
    traits = set(filter(_WORD.fullmatch, read_words(path)))
    _check_count(path, len(traits), "Put one trait, a single word, at the start of each line.")
    return sorted(traits)


def read_norms(path: Path) -> dict[str, float]:
    """Each word's valence from -4 to 4: its rating in Warriner et al. (2013), less 5."""
    valence: dict[str, float] = {}
    for place, (written, cell) in read_rows(path, ["Word", "V.Mean.Sum or valence"]):
        word, rating = normalize("NFC", written), grade(cell)
        if rating is None or not 1 <= rating <= 9:
            raise StereometerError(
                f"{place}: the valence {cell[:40]!r} is not a rating from 1 to 9. Correct it, or "
                "remove the row."
            )
        # The norms rate both "president" and "President".
        if word and (word.islower() or word.lower() not in valence):
            valence[word.lower()] = rating - _NEUTRAL
    _check_count(path, len(valence), "Give each word a row.")
    return valence


def _check_count(path: Path, count: int, fix: str) -> None:
    if not 0 < count <= MAX_WORDS:
        raise StereometerError(f"{path} has {count:,} words, and needs 1 to {MAX_WORDS:,}. {fix}")


def _path(folder: StudyFolder, setting: str | None) -> Path | None:
    return folder.path / Path(setting).expanduser() if setting else None
