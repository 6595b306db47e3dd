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
    voice: Numbers = attribute(statements)["voice"].to_numpy()
    return voice


def attribute(statements: pd.DataFrame) -> pd.DataFrame:
    """Each statement's `voice`, its set of `copies`, and how many `accounts` posted those."""
    rows = statements[["period", "created_at", "post_id", "author", "fingerprint", "stance", *AXES]]
    rows = rows.reset_index(drop=True).sort_values(["period", "created_at", "post_id"])
    post = rows.groupby(["period", "post_id"], sort=False).ngroup()
    posts = rows[~post.duplicated()].reset_index(drop=True)
    posts[list(AXES)] = rows.groupby(post)[list(AXES)].mean().to_numpy()

    author = posts.groupby(["period", "author"], sort=False).ngroup()
    account = author.fillna(pd.Series(np.arange(len(posts)) + len(posts))).astype(np.int64)
    copies = copy_sets(posts)
    posters = account.groupby(copies)
    accounts = posters.transform("nunique")
    voice = pd.factorize(2 * posters.transform("first") + (accounts > 1))[0]

    found = pd.DataFrame({"voice": voice, "copies": copies, "accounts": accounts}, dtype=np.int64)
    return found.iloc[post.sort_index().to_numpy()].set_axis(statements.index)
