"""Scoring sentences outside a study's series."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import pandas as pd

from stereometer.config.schema import Config
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.scoring.scorer import load_scorer, readable
from stereometer.records import AXES

_COLUMNS = {"text": object, **dict.fromkeys(AXES, float), "aspect": object}


def score(texts: Iterable[str], *, config: Config, folder: Path) -> pd.DataFrame:
    """Columns: text, each axis, aspect. Group terms are masked before scoring."""
    return next(score_chunks([list(texts)], config=config, folder=folder))


def score_chunks(
    chunks: Iterable[Sequence[str]], *, config: Config, folder: Path
) -> Iterator[pd.DataFrame]:
    """A frame for each chunk, or one empty frame if there are none."""
    chunks = iter(chunks)
    # Read before the scorer loads, so that a missing file is reported at once.
    first = next(chunks, [])
    matcher, scorer = TermMatcher(config.groups), load_scorer(config.scorer, folder=folder)
    for texts in chain([first], chunks):
        scores = scorer.score([matcher.mask(readable(text)) for text in texts])
        rows = [(text, *each.place, each.aspect) for text, each in zip(texts, scores, strict=True)]
        yield pd.DataFrame(rows, columns=list(_COLUMNS), dtype=object).astype(_COLUMNS)
