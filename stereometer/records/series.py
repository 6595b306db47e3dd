"""The keys that stored figures are filed under."""

from typing import NamedTuple

# The columns that tell one series of periods from another. No figure pools two series.
SERIES = ["source", "instrument", "group"]


class Slice(NamedTuple):
    """The statements whose figures go out of date, and are computed again, together."""

    source: str
    period: str
    group: str
