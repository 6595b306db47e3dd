"""Whether a shift has lasted, judged from the periods since its alert."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from stereometer.analysis.intervals import Z95

Row = dict[Any, Any]

# In parts of the shift: the standard error that the latest periods are pooled to reach, and the
# largest at which anything is said.
_WANTED_ERROR, _LARGEST_ERROR = 1 / 6, 1 / 3
_TURNS = ("returned", "spike", "mix", "season")


def fates(shifts: Sequence[Row], series: pd.DataFrame, tests: pd.DataFrame) -> list[Row]:
    """Each alert of one source for a shift of the mean, with its `fate` at the end of `series`.

    A shift is `lasting` while at least half of it remains, and then has the present `level`, which
    is its mean over the periods from `level_since`. Otherwise it has `ended`, is the `return` from
    the one before, was `overtaken` by a further shift, or is `unknown`: too few were heard since.
    """
    chains = defaultdict(list)
    for shift in sorted(shifts, key=lambda shift: shift["period"]):
        if shift["shape"] != "split":
            chains[shift["instrument"], shift["group"], shift["axis"]].append(shift)
    found = []
    for (instrument, group, axis), chain in chains.items():
        own = series[(series["instrument"] == instrument) & (series["group"] == group)]
        ran = tests[(tests["instrument"] == instrument) & (tests["axis"] == axis)]
        # One thread, or one wild period, says nothing of the level.
        own = own[~own["period"].isin(ran.loc[ran["status"].isin(["thread", "spike"]), "period"])]
        fate: Row = {}
        for at, shift in enumerate(chain):
            earlier, later = chain[at - 1], chain[at + 1 : at + 2]
            until = later[0]["period"] if later else own["period"].max()
            if at and fate["fate"] != "return" and _undoes(shift, earlier):
                fate = {"fate": "return"}
            elif _came_back(shift, ran[ran["period"] <= until]):
                fate = {"fate": "ended"}
            elif later:
                fate = {"fate": "ended" if _undoes(later[0], shift) else "overtaken"}
            else:
                fate = _present(shift, own[own["period"] > shift["period"]])
            found.append(shift | fate)
    return found


def _came_back(shift: Row, tests: pd.DataFrame) -> bool:
    """A return is from the latest move, which may be a later spike or a new mix."""
    moves = tests[(tests["period"] > shift["period"]) & tests["status"].isin(_TURNS)]
    return bool(len(moves) and moves.sort_values("period")["status"].iloc[0] == "returned")


def _undoes(later: Row, earlier: Row) -> bool:
    opposed = later["change"] * earlier["change"] < 0
    return bool(opposed and abs(_remaining(earlier, later["after"])) < 0.5)


def _remaining(shift: Mapping[str, Any], level: float) -> float:
    return float((level - shift["before"]) / shift["change"])


def _present(shift: Row, since: pd.DataFrame) -> Row:
    if since.empty:
        return {"fate": "unknown"}
    axis, size = shift["axis"], abs(shift["change"])
    latest = since.sort_values("period", ascending=False)
    voices, means = latest["voices"].to_numpy(), latest[axis].to_numpy()
    heard, worth = voices.cumsum(), latest["effective_voices"].to_numpy(float).cumsum()
    # An alert's effect is its change in standard deviations between voices.
    errors = size / abs(shift["effect"]) / np.sqrt(worth)
    taken = min(int((errors > _WANTED_ERROR * size).sum()), len(heard) - 1)
    if errors[taken] > _LARGEST_ERROR * size:
        return {"fate": "unknown"}
    level = float((voices * means).cumsum()[taken] / heard[taken])
    # The latest period may show a return by itself, before it outweighs those pooled with it.
    if min(_remaining(shift, level), _remaining(shift, means[0]) + Z95 * errors[0] / size) < 0.5:
        return {"fate": "ended"}
    return {"fate": "lasting", "level": level, "level_since": latest["period"].iloc[taken]}
