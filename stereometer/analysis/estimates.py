"""Means and quadrant shares over voices, with 95% intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from stereometer.analysis.intervals import Z95, wilson
from stereometer.analysis.numbering import (
    Numbers,
    cell_numbers,
    codes,
    distinct,
    firsts,
    paired,
    ranks,
    within,
)
from stereometer.analysis.threads import (
    Floats,
    effective_voices_of_each,
    in_largest_thread,
    largest_thread,
    thread_numbers,
    thread_sizes,
)
from stereometer.records import AXES
from stereometer.records.axes import PLANE, QUADRANTS
from stereometer.records.series import SERIES

KEYS = ["period", *SERIES, "term"]

# A small sample easily misses a minority that speaks differently. An interval always reaches as
# far as this many more voices, at either end of the scale, would move the mean.
_UNHEARD_VOICES = 2


def estimate(statements: pd.DataFrame) -> pd.DataFrame:
    """The `estimates` table, for each group and each term, from statements that have a `voice`."""
    return means_by(_with_whole_groups(statements), KEYS)


def means_by(statements: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """A row for each axis and each combination of `keys`, with the columns of `estimates`."""
    cells = cell_numbers(statements, keys)
    voice = ranks(within(cells, codes(statements["voice"])))
    heard, cell = _heard(statements, cells, voice), cells[firsts(voice)]
    said, anonymous, posts = (
        np.bincount(cell, heard[name]).astype(np.int64)
        for name in ("statements", "anonymous", "posts")
    )
    counts = statements[list(keys)].iloc[firsts(cells)].reset_index(drop=True)
    counts = counts.assign(voices=np.bincount(cell), statements=said, anonymous=anonymous / posts)
    scores = [heard[axis] for axis in AXES]
    effective = effective_voices_of_each(scores, cell, heard["thread"])
    tables = [
        counts.assign(axis=axis).join(_describe(each, cell, worth))
        for axis, each, worth in zip(AXES, scores, effective, strict=True)
    ]
    columns = ["axis", "mean", "low", "high", "voices", "statements", "sd", "kurtosis"]
    columns += ["anonymous", "effective_voices"]
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)[[*keys, *columns]]


def voice_means(statements: pd.DataFrame, keys: Sequence[str] = ()) -> pd.DataFrame:
    """A row a voice: its mean on each axis, and its `statements`, `posts` and `anonymous` posts.

    Its `thread` is a number for the largest that it spoke in, or -1.
    """
    cell = cell_numbers(statements, keys)
    voice = ranks(paired(cell, codes(statements["voice"], sort=True)))
    names = statements[[*keys, "voice"]].iloc[firsts(voice)].reset_index(drop=True)
    return names.assign(**_heard(statements, cell, voice))


def _heard(statements: pd.DataFrame, cell: Numbers, voice: Numbers) -> dict[str, NDArray[Any]]:
    """The figures of `voice_means`. Here voices are numbered from 0, and each is in one cell."""
    said, post = np.bincount(voice), codes(statements["post_id"])
    anonymous = statements["author"].isna().to_numpy()
    found = {axis: np.bincount(voice, statements[axis]) / said for axis in AXES} | {
        "statements": said,
        "posts": distinct(voice, post),
        "anonymous": distinct(voice[anonymous], post[anonymous], len(said)),
        "thread": np.full(len(said), -1),
    }
    if _has_threads(statements):
        thread = thread_numbers(cell, statements["thread"])
        found["thread"] = largest_thread(voice, thread, thread_sizes(voice, thread))
    return found


def largest_threads(statements: pd.DataFrame) -> pd.DataFrame:
    """The `largest_threads` table, from statements that have a `voice`."""
    keys = ["period", *SERIES]
    if not _has_threads(statements):
        return pd.DataFrame()
    cell = np.asarray(statements.groupby(keys).ngroup(), np.int64)
    inside = in_largest_thread(statements, cell)
    if not inside.any():
        return pd.DataFrame()
    own = means_by(statements[inside], keys)[[*keys, "axis", "voices", "mean"]]
    own = own.rename(columns={"voices": "thread_voices", "mean": "thread_mean"})
    rest = means_by(statements[np.isin(cell, cell[inside]) & ~inside], keys)
    rest = rest[[*keys, "axis", "voices", "effective_voices", "mean", "sd", "kurtosis"]]
    return own.merge(rest, on=[*keys, "axis"], how="left").fillna({"voices": 0})


def quadrants(statements: pd.DataFrame) -> pd.DataFrame:
    """The `quadrants` table: the share of voices in each quadrant, with Wilson's interval."""
    heard = voice_means(_with_whole_groups(statements), KEYS)
    across, up = (np.where(heard[axis] < 0, -1, 1) for axis in PLANE)
    inside = heard[KEYS].assign(
        **{name: (across == x) & (up == y) for name, (x, y) in QUADRANTS.items()}
    )
    cells = inside.groupby(KEYS)
    counts, cell = cells.sum().reset_index(), cells.ngroup()
    effective = effective_voices_of_each([inside[q] for q in QUADRANTS], cell, heard["thread"])
    table = counts.melt(KEYS, var_name="quadrant", value_name="voices", ignore_index=False)
    table = table.sort_index(kind="stable").reset_index(drop=True)
    total = table.groupby(KEYS)["voices"].transform("sum")
    worth = np.column_stack(effective).ravel() / total
    _, low, high = wilson(table["voices"] * worth, total * worth)
    return table.assign(share=table["voices"] / total, low=low, high=high)


def _has_threads(statements: pd.DataFrame) -> bool:
    return "thread" in statements and bool(statements["thread"].notna().any())


def _with_whole_groups(statements: pd.DataFrame) -> pd.DataFrame:
    rows = statements.filter([*KEYS, "voice", "post_id", "author", "thread", *AXES])
    return pd.concat([rows.assign(term=""), rows], ignore_index=True)


@np.errstate(invalid="ignore", divide="ignore")
def _describe(scores: Floats, cell: Numbers, effective: Floats) -> pd.DataFrame:
    n, origin = np.bincount(cell), scores[firsts(cell)]
    # Measured from one of them, scores that are all the same have no spread at all.
    mean = origin + np.bincount(cell, scores - origin[cell]) / n
    deviation = scores - mean[cell]
    square = deviation**2
    m2, m3, m4 = (np.bincount(cell, each) / n for each in (square, square * deviation, square**2))
    sd = np.sqrt(m2 * n / (n - 1))
    m2 = np.where(m2 > 1e-18, m2, np.nan)
    error, t = sd / np.sqrt(effective), special.stdtrit(n - 1, 0.975)
    # Student's interval falls short on the side of the long tail. That side alone is extended,
    # by the first term of the Edgeworth expansion of t.
    lean = np.nan_to_num(m3 / m2**1.5) * (2 * Z95**2 + 1) / (6 * np.sqrt(n))
    unheard = _UNHEARD_VOICES / (n + _UNHEARD_VOICES)
    below = np.maximum(error * (t - lean.clip(max=0)), unheard * (1 + mean))
    above = np.maximum(error * (t + lean.clip(min=0)), unheard * (1 - mean))
    low, high = (mean - below).clip(min=-1), (mean + above).clip(max=1)
    shape = {"sd": sd, "kurtosis": m4 / m2**2, "effective_voices": effective}
    return pd.DataFrame({"mean": mean, "low": low, "high": high} | shape)
