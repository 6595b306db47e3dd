"""The model-labelled lexicon: words and phrases, each graded twice on both axes."""

from pathlib import Path

import pandas as pd

from stereometer.records import AXES, TOP_GRADE


def load_passes() -> pd.DataFrame:
    """Both passes as graded: `warmth_1`, `warmth_2` and so on."""
    # "null" and "none" are words.
    return pd.read_csv(
        Path(__file__).with_name("lexicon.csv"), keep_default_na=False, na_values=[""]
    )


def load_lexicon() -> pd.DataFrame:
    """Columns: entry, kind (adjective, noun or verb), warmth, competence, aspect.

    An axis is the mean of both passes, from -1 to 1. The aspect is the first pass's.
    """
    passes = load_passes()
    means = {axis: passes[[f"{axis}_1", f"{axis}_2"]].mean(axis=1) / TOP_GRADE for axis in AXES}
    return passes[["entry", "kind"]].assign(**means, aspect=passes["aspect_1"])
