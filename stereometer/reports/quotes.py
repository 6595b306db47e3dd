"""Example sentences for a private report, as in the paper's Tables 6 and 8."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from stereometer.records import AXES
from stereometer.records.axes import PRIMARY
from stereometer.reports.results import GroupResult, Row

_FOR_A_THEME = 3
_FOR_A_GROUP = 6
_MAX_CHARACTERS = 300


class Quotes(NamedTuple):
    counted: list[Row]
    disputed: list[Row]
    # By term, which is empty for the whole group, and theme.
    themes: dict[tuple[str, int], list[Row]]


def choose_quotes(group: GroupResult, statements: pd.DataFrame) -> Quotes:
    """From a group's statements, read with their sentences."""
    rows = statements[["term", "sentence", "stance", "counted", *AXES]]
    rows = rows.drop_duplicates(["sentence", "stance"])
    counted = rows[rows["counted"]]
    themes = {}
    for search in group.theme_searches:
        pool = counted[counted["term"] == search.term] if search.term else counted
        for theme in (theme for theme in search.themes if theme["status"] != "gone"):
            distance = np.linalg.norm(pool[list(AXES)] - [theme[axis] for axis in AXES], axis=1)
            closest = np.argsort(distance, kind="stable")[:_FOR_A_THEME]
            inside = closest[distance[closest] <= theme["radius"] + 1e-9]
            themes[search.term, theme["theme"]] = _quoted(pool.iloc[inside])
    disputed = rows[rows["stance"].isin(["reported", "denied"])]
    return Quotes(_spread(counted), _spread(disputed), themes)


def _spread(rows: pd.DataFrame) -> list[Row]:
    """Evenly through the ranks, so that the examples are typical and not the extremes."""
    number = min(len(rows), _FOR_A_GROUP)
    ranks = ((np.arange(number) + 0.5) * len(rows) / max(number, 1)).astype(int)
    return _quoted(rows.sort_values(PRIMARY, ascending=False, kind="stable").iloc[ranks])


def _quoted(rows: pd.DataFrame) -> list[Row]:
    found = rows.to_dict("records")
    for row in found:
        row["sentence"] = _excerpt(row["sentence"], row["term"])
    return found


def _excerpt(sentence: str, term: str) -> str:
    """Of a long sentence, a part that has the term and what follows it."""
    if len(sentence) <= _MAX_CHARACTERS:
        return sentence
    found = re.search(rf"\b{re.escape(term)}\b", sentence, re.IGNORECASE)
    start = max(found.start() - _MAX_CHARACTERS // 3, 0) if found else 0
    start = min(start, len(sentence) - _MAX_CHARACTERS)
    end = start + _MAX_CHARACTERS
    return "…" * (start > 0) + sentence[start:end] + "…" * (end < len(sentence))
