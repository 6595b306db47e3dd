"""The traits and valences that a study's history is read with."""

from pathlib import Path

from stereometer.errors import StereometerError
from stereometer.history.analysis.published import published_traits
from stereometer.history.readers.word_lists import read_norms, read_traits
from stereometer.history.records import WordLists
from stereometer.jobs.folder import StudyFolder
from stereometer.pipeline.scoring.lexicon import load_lexicon
from stereometer.records import AXES

BUILT_IN = "the built-in lexicon"
# The lexicon is nearly all traits, so without norms "all words" takes in the most frequent too.
_FREQUENT_WORDS = 10_000
# Takes the sum of the axes, each from -1 to 1, to the norms' scale of -4 to 4.
_VALENCE_SCALE = 4 / len(AXES)


def word_lists(
    folder: StudyFolder, *, traits: str | Path | None = None, norms: str | Path | None = None
) -> WordLists:
    """From the files named here, or else in study.toml, or else from the lexicon."""
    traits_path = _path(traits, folder.config.history.traits, folder)
    norms_path = _path(norms, folder.config.history.norms, folder)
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


def _path(given: str | Path | None, setting: str | None, folder: StudyFolder) -> Path | None:
    if given is not None:
        return Path(given)
    return folder.path / Path(setting).expanduser() if setting else None
