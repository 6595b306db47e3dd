"""Number rows by their keys. On whole numbers, sorting is several times faster than hashing."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Numbers = NDArray[np.int64]


def codes(column: pd.Series, *, sort: bool = False) -> Numbers:
    """A small number for each value, and -1 for none. With `sort`, they are in the same order."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.asarray(column.cat.codes, np.int64)
    values = column.to_numpy() if column.dtype.kind == "i" else None
    if values is not None and values.min(initial=0) >= 0 and values.max(initial=0) < 2**30:
        return np.asarray(values, np.int64)
    return pd.factorize(column, sort=sort)[0]


def cell_numbers(rows: pd.DataFrame, keys: Sequence[str]) -> Numbers:
    """From 0, for each combination of `keys`, in their order."""
    cell = np.zeros(len(rows), np.int64)
    for key in keys:
        cell = ranks(paired(cell, codes(rows[key], sort=True) + 1))
    return cell


def paired(first: Numbers, second: Numbers) -> Numbers:
    """One key for both, which sorts as they do. Here, no key is below 0."""
    return first * (int(second.max(initial=0)) + 1) + second


def within(cell: Numbers, numbers: Numbers) -> Numbers:
    """One key for both, in no order. Often each number is in one cell, and will do as it is."""
    if _are_small(numbers):
        owner = np.empty(numbers.max(initial=0) + 1, np.int64)
        owner[numbers] = cell
        if np.array_equal(owner[numbers], cell):
            return numbers
    return paired(cell, numbers)


def stable_order(keys: Numbers) -> Numbers:
    bits = len(keys).bit_length()
    if keys.max(initial=0) >> (63 - bits):
        return np.argsort(keys, kind="stable")
    order = keys << bits | np.arange(len(keys))
    order.sort()
    order &= (1 << bits) - 1
    return order


def ranks(keys: Numbers) -> Numbers:
    """From 0, for each distinct key, in their order."""
    if _are_small(keys):
        return (np.cumsum(np.bincount(keys) > 0) - 1)[keys]
    order, found = stable_order(keys), np.empty_like(keys)
    found[order] = np.cumsum(np.diff(keys[order], prepend=-1) > 0) - 1
    return found


def by_appearance(keys: Numbers) -> Numbers:
    """From 0, for each distinct key, in the order in which they first appear."""
    keys = keys if _are_small(keys) else ranks(keys)
    first = firsts(keys)[keys]
    return (np.cumsum(first == np.arange(len(keys)), dtype=np.int64) - 1).take(first)


def firsts(numbers: Numbers) -> Numbers:
    """Where each number, from 0, first appears."""
    found = np.full(numbers.max(initial=-1) + 1, len(numbers))
    np.minimum.at(found, numbers, np.arange(len(numbers)))
    return found


def distinct(owner: Numbers, values: Numbers, owners: int = 0) -> Numbers:
    """How many different values each owner has."""
    keys = np.sort(owner << 32 | values)
    return np.bincount(keys[np.diff(keys, prepend=-1) > 0] >> 32, minlength=owners)


def _are_small(keys: Numbers) -> bool:
    """A table with a place for each is then cheaper than a sort."""
    return bool(keys.max(initial=0) <= 3 * len(keys))
