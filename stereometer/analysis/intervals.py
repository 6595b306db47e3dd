"""The errors and intervals that several analyses share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

Z95 = float(special.ndtri(0.975))


def difference_margins(
    first: Sequence[float], second: Sequence[float], correlation: float = 0
) -> tuple[float, float]:
    """How far the interval of `first` less `second` reaches below the difference, and above it.

    Each is a mean, then the low and high ends of its interval. By the method of Zou and Donner
    (2008), each end combines the two margins that lead to it, so skew is kept.
    """
    (a, a_low, a_high), (b, b_low, b_high) = first, second
    below, above = (
        float(np.sqrt(x**2 + y**2 - 2 * correlation * x * y))
        for x, y in ((a - a_low, b_high - b), (a_high - a, b - b_low))
    )
    return below, above


def wilson(count: Any, total: Any) -> tuple[Any, Any, Any]:
    """The shares of two columns, and the low and high ends of Wilson's interval."""
    share = count / total
    centre = (count + Z95**2 / 2) / (total + Z95**2)
    reach = Z95 * np.sqrt(total * share * (1 - share) + Z95**2 / 4) / (total + Z95**2)
    return share, (centre - reach).clip(0, share), (centre + reach).clip(share, 1)


def share_difference_error(count: Any, first_size: float, second_size: float) -> Any:
    """The standard error of a difference between two samples' shares, if the true ones are equal.

    `count` is over both samples. It may be an array.
    """
    pooled = count / (first_size + second_size)
    return np.sqrt(pooled * (1 - pooled) * (1 / first_size + 1 / second_size))
