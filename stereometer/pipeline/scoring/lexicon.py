"""The model-labelled lexicon: words and phrases, each graded twice on both axes."""

import pandas as pd

from stereometer.pipeline.scoring.spelling import LEXICON_FILE
from stereometer.records import AXES, TOP_GRADE


def load_lexicon() -> pd.DataFrame:
    """Columns: entry, kind (adjective, noun or verb), warmth, competence, aspect.

    An axis is the mean of both passes, from -1 to 1. The aspect is the first pass's.
    """
    # "null" and "none" are words.
    passes = pd.read_csv(LEXICON_FILE, keep_default_na=False, na_values=[""])
    means = {axis: passes[[f"{axis}_1", f"{axis}_2"]].mean(axis=1) / TOP_GRADE for axis in AXES}
    return passes[["entry", "kind"]].assign(**means, aspect=passes["aspect_1"])
