"""Name a few groups in a sentence, and count the rest."""

from collections.abc import Sequence

from stereometer.reports.results import GroupResult, Row, SourceResults
from stereometer.wording import (
    label,
    listed,
)

MOST_NAMES = 5
MOST_LINES = 3
MOST_WORDS = 3


def with_status(results: SourceResults, *statuses: str) -> list[GroupResult]:
    return [group for group in results.groups if group.status in statuses]


def names(groups: Sequence[GroupResult], most: int = MOST_NAMES) -> str:
    return listed((group.label for group in groups), most)


def names_in(alerts: Sequence[Row], most: int) -> str:
    return listed(dict.fromkeys(label(alert["group"]) for alert in alerts), most)
