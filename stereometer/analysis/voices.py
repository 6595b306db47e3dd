"""Voices: the units that every estimate counts."""

import numpy as np
import pandas as pd

from stereometer.analysis.copies import Numbers, copy_sets
from stereometer.records import AXES


def voices(statements: pd.DataFrame) -> Numbers:
    """The voice of each statement of one source and group, numbered by first appearance.

    A voice is an author in a period, or a post with no author, or a text that several accounts
    posted. Such a text stands apart from whatever else its posters wrote, which stays their own.
    Copied texts that began with one account are one voice, so that two accounts echoing each
    other a thousand times are not a thousand voices.
    """
    voice: Numbers = trace_voices(statements)["voice"].to_numpy()
    return voice


def trace_voices(statements: pd.DataFrame) -> pd.DataFrame:
    """Each statement's `voice`, its set of `copies`, and how many `accounts` posted those."""
    period, name = (_ranks(statements[column]) for column in ("period", "post_id"))
    time = statements["created_at"].astype("int64").to_numpy()
    order = np.lexsort((name, time, period))
    post = np.empty_like(order)
    post[order] = _pairs(period[order], name[order])
    first = order[_firsts(post[order])]
    sizes = np.bincount(post)
    scores = np.column_stack([np.bincount(post, statements[axis]) / sizes for axis in AXES])

    author = pd.factorize(statements["author"])[0][first]
    account = _pairs(period[first], np.where(author < 0, len(post) + post[first], author))
    # Posts are compared only within a block, so a sentence never meets its quotation or denial.
    blocks = _pairs(period[first], _ranks(statements["stance"])[first])
    copies = pd.factorize(copy_sets(statements["fingerprint"].iloc[first], blocks, scores))[0]
    # Only a text that stands twice can have two accounts.
    accounts, twice = np.ones_like(copies), np.bincount(copies)[copies] > 1
    repeated = copies[twice]
    accounts[twice] = np.bincount(repeated[_firsts(_pairs(repeated, account[twice]))])[repeated]
    voice = _pairs(account[_firsts(copies)][copies], (accounts > 1).astype(np.int64))
    found = {"voice": voice[post], "copies": copies[post], "accounts": accounts[post]}
    return pd.DataFrame(found, index=statements.index)


def speakers(statements: pd.DataFrame) -> pd.Series:
    """Each statement's author. A post with none stands for one."""
    return statements["author"].astype("str").fillna("post " + statements["post_id"].astype("str"))


def _ranks(column: pd.Series) -> Numbers:
    """Small numbers, in the order of the values."""
    if column.dtype.kind == "i" and column.between(0, 2**30).all():
        return np.asarray(column, np.int64)
    return pd.factorize(column, sort=True)[0]


def _pairs(first: Numbers, second: Numbers) -> Numbers:
    """A number for each distinct pair, by first appearance."""
    keys = first * (second.max(initial=0) + 1) + second
    steps = np.diff(keys, prepend=keys[:1])
    # Counting is several times faster than hashing.
    return np.cumsum(steps > 0) if (steps >= 0).all() else pd.factorize(keys)[0]


def _firsts(numbers: Numbers) -> Numbers:
    """Where each number first appears, if they are numbered in that order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))
