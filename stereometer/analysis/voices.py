"""Voices: the units that every estimate counts."""

import numpy as np
import pandas as pd

from stereometer.analysis.copies import copy_sets
from stereometer.analysis.numbering import (
    Numbers,
    by_appearance,
    codes,
    distinct,
    firsts,
    paired,
    ranks,
    stable_order,
)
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
    period, name, stance = (
        codes(statements[column], sort=True) for column in ("period", "post_id", "stance")
    )
    order = np.lexsort((name, statements["created_at"].astype("int64").to_numpy()))
    order = order[stable_order(period[order])]
    lined, post = by_appearance(paired(period, name)[order]), np.empty_like(order)
    post[order] = lined
    first, sizes = order[firsts(lined)], np.bincount(post)
    scores = np.column_stack([np.bincount(post, statements[axis]) / sizes for axis in AXES])

    period, author = period[first], codes(statements["author"])[first]
    alone = author.max(initial=0) + 1 + np.arange(len(first))
    account = ranks(paired(period, np.where(author < 0, alone, author)))
    # Posts are compared only within a block, so a sentence never meets its quotation or denial.
    blocks = ranks(paired(period, stance[first] + 1))
    prints, copies = statements["fingerprint"], len(first) + np.arange(len(first))
    known = np.flatnonzero(prints.notna().to_numpy()[first])
    copies[known] = copy_sets(prints.take(first[known]), blocks[known], scores.take(known, axis=0))
    copies = by_appearance(copies)
    # Only a text that stands twice can have two accounts.
    accounts, twice = np.ones_like(copies), np.bincount(copies)[copies] > 1
    accounts[twice] = distinct(copies[twice], account[twice])[copies[twice]]
    voice = by_appearance(2 * account[firsts(copies)][copies] + (accounts > 1))
    found = {"voice": voice[post], "copies": copies[post], "accounts": accounts[post]}
    return pd.DataFrame(found, index=statements.index, copy=False)


def speakers(statements: pd.DataFrame) -> pd.Series:
    """Each statement's author. A post with none stands for one."""
    return statements["author"].astype("str").fillna("post " + statements["post_id"].astype("str"))
