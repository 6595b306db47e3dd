"""A difference between two sides, in words."""

from collections.abc import Sequence

from stereometer.records import AXES
from stereometer.reports.results import Row, SourceResults
from stereometer.wording import (
    listed,
)

# Hedges' g from which a difference is called small, medium and large, after Cohen.
_SIZES = {0.8: "large", 0.5: "medium", 0.2: "small"}
# Where voices agree closely, even a gap that nobody would notice has a large g.
LEAST_GAP = 0.05


def comparison_headline(results: SourceResults, differences: Sequence[Row]) -> str:
    first, second = results.groups
    if not differences:
        return f"Too little data to compare {first.label} with {second.label}"
    clear = [row for row in differences if is_clear(row)]
    if not clear:
        return f"No clear difference between {first.label} and {second.label}"
    if not (notable := [row for row in clear if size_of(row["difference"], row["effect"])]):
        return f"Little difference between {first.label} and {second.label}"
    how = listed(
        "slightly " * (size_of(row["difference"], row["effect"]) == "small")
        + AXES[row["axis"]].comparative(row["difference"])
        for row in notable
    )
    return f"{first.label} were described as {how} than {second.label}"


def verdict(row: Row) -> str:
    """On a difference between two sides."""
    if not is_clear(row):
        return "That could be chance."
    size = size_of(row["difference"], row["effect"])
    return f"That is a {size} difference." if size else "That is too small to matter."


def is_clear(row: Row) -> bool:
    return bool(row["low"] > 0 or row["high"] < 0)


def size_of(difference: float, effect: float) -> str:
    """Large, medium or small, or empty if it is too small to matter."""
    if abs(difference) < LEAST_GAP:
        return ""
    # There is no effect size if all the voices of each side agree.
    return next((word for least, word in _SIZES.items() if not abs(effect) < least), "")
