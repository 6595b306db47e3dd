"""Scoring sentences outside a study's series."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import pandas as pd

from stereometer.config.schema import Config
from stereometer.errors import StereometerError
from stereometer.jobs.lines import line_chunks
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.graphs import encode, load_tokenizer
from stereometer.pipeline.models import MAX_TOKENS, SHIPPED
from stereometer.pipeline.scoring.scorer import load_scorer, readable
from stereometer.records import AXES
from stereometer.tables.delimited import looks_like_table
from stereometer.wording import counted

_COLUMNS = {"text": object, **dict.fromkeys(AXES, float), "aspect": object}
_USE_COLUMN = "Name the column of texts with --column"

Warn = Callable[[str], None]


def score(
    texts: Iterable[str], *, config: Config, folder: Path, warn: Warn = lambda _: None
) -> pd.DataFrame:
    """Columns: text, each axis, aspect. Group terms are masked before scoring."""
    (frame,) = _score_chunks([list(texts)], config, folder, warn)
    return frame


def score_lines(path: Path, *, config: Config, folder: Path, warn: Warn) -> Iterator[pd.DataFrame]:
    """A frame for each chunk of a file's lines, or one empty frame if there are none."""
    if path.suffix.lower() in (".xlsx", ".parquet"):
        raise StereometerError(f"{path} is a table. {_USE_COLUMN}.")
    chunks = line_chunks(path)
    # Read before the scorer loads, so that a missing file is reported at once.
    first = next(chunks, [])
    if path.suffix.lower() in (".csv", ".tsv") or looks_like_table(first):
        warn(
            "The input looks like a table, but each line was scored whole, with any header and "
            f"ids. {_USE_COLUMN}."
        )
    yield from _score_chunks(chain([first], chunks), config, folder, warn)


def _score_chunks(
    chunks: Iterable[Sequence[str]], config: Config, folder: Path, warn: Warn
) -> Iterator[pd.DataFrame]:
    matcher, scorer = TermMatcher(config.groups), load_scorer(config.scorer, folder=folder)
    tokenizer, cut = cache(lambda: load_tokenizer(SHIPPED)), 0
    for texts in chunks:
        masked = [matcher.mask(readable(text)) for text in texts]
        long = (text for text in masked if len(text) > MAX_TOKENS)
        cut += sum(len(encode(tokenizer(), text)) >= MAX_TOKENS for text in long)
        scores = scorer.score(masked)
        rows = [(text, *each.place, each.aspect) for text, each in zip(texts, scores, strict=True)]
        yield pd.DataFrame(rows, columns=list(_COLUMNS), dtype=object).astype(_COLUMNS)
    if cut:
        warn(
            f"Only the first hundred words or so of {counted(cut, 'long text')} were scored. To "
            "score every sentence, put the texts in a table and use --column."
        )
