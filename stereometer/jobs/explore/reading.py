"""A page of the statements behind a figure, or of what was dropped on the way to it."""

import re
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from stereometer.errors import UsageError
from stereometer.jobs.explore.marking import marked
from stereometer.jobs.explore.scope import Scope
from stereometer.pipeline.filter.reasons import REASONS
from stereometer.records import AXES, LEFT_OUT
from stereometer.records.attributes import is_recounted
from stereometer.storage import browsing

PAGE = 20
# DuckDB's memory grows with the square of their number.
_MOST_SOUGHT = 100
# Each order's column, and whether the highest comes first.
ORDERS: dict[str, tuple[str, bool] | None] = {
    "random": None,
    **{
        word: (name, bool(end))
        for name, axis in AXES.items()
        for end, word in enumerate(axis.superlatives)
    },
    "oldest": ("created_at", False),
    "newest": ("created_at", True),
}
_WHYS = {
    LEFT_OUT: "left out by hand",
    "asserted": "asserted, which is not counted here",
    "circumstance": "about what happens to them, not what they are like",
    "appearance": "about looks, which is not counted here",
    "trait": "about a trait, which is not counted here",
}
# The ids of other platforms hold their author's name, so the study has only their hashes.
_LINKS = [
    ("reddit", r"t3_([0-9a-z]+)", "https://www.reddit.com/comments/{}"),
    ("reddit", r"(t1_[0-9a-z]+)", "https://old.reddit.com/api/info?id={}"),
    ("x", r"([0-9]+)", "https://x.com/i/status/{}"),
]


@dataclass(frozen=True)
class Reading:
    statements: list[dict[str, Any]]
    # How many there are on all the pages.
    total: int
    page: int
    pages: int
    # Of the selection's candidates that match the search. The dropped ones are by reason.
    counted: int
    dropped: dict[str, int]
    # Each reason, in words.
    reasons: dict[str, str]
    orders: list[str]


def read(
    scope: Scope,
    *,
    search: str,
    keys: "pd.Series[int] | None",
    dropped: bool | str,
    order: str,
    seed: int,
    page: int,
) -> Reading:
    """`dropped` is true for all that was not counted, or else one reason."""
    config = scope.folder.config
    orders = [
        name
        for name, by in ORDERS.items()
        if not (config.is_timeless and by and by[0] == "created_at")
    ]
    if order not in orders:
        raise UsageError(f"There is no order {order!r}. Choose from: {', '.join(orders)}.")
    quoted = re.findall(r'["“]([^"”]+)["”]|([^\s"“”]+)', search.replace("’", "'"))
    phrases = tuple(" ".join((phrase or word).split()) for phrase, word in quoted)
    if len(phrases) > _MOST_SOUGHT:
        raise UsageError(
            f"A search takes up to {_MOST_SOUGHT} words. Cut it, or put it in quotes as one phrase."
        )
    stances, aspects = scope.counts
    every, own = replace(scope, stances=(), aspects=()).criteria, is_recounted(scope.having)
    shelf = browsing.Shelf(every, stances, aspects if own else None, phrases, keys)
    with scope.folder.store.read() as db:
        tally = browsing.gather(db, shelf, ORDERS[order])
        counted = tally.pop("", 0)
        whys = [*tally] if dropped is True else [dropped or ""]
        total = sum(tally.get(why, 0) for why in whys) if dropped else counted
        pages = max(-(-total // PAGE), 1)
        # A correction or a deletion can take the last page away.
        page = min(page, pages)
        wanted = range(PAGE * (page - 1), PAGE * page)
        rows = browsing.page(db, shelf, whys=whys, by=ORDERS[order], seed=seed, rows=wanted)
    reasons = {why: _in_words(why) for why in tally}
    shown = [_shown(row, is_timeless=config.is_timeless) for row in rows]
    return Reading(shown, total, page, pages, counted, tally, reasons, orders)


def _in_words(why: str) -> str:
    return REASONS.get(why) or _WHYS.get(why, why)


def _shown(row: dict[str, Any], *, is_timeless: bool) -> dict[str, Any]:
    row = {name: None if pd.isna(value) is True else value for name, value in row.items()}
    links = (
        address.format(found[1])
        for source, shape, address in _LINKS
        if source == row["source"] and (found := re.fullmatch(shape, row["post_id"]))
    )
    return row | {
        "created_at": None if is_timeless else row["created_at"],
        "why": _in_words(row["why"]),
        "link": next(links, None),
        "pieces": marked(
            row["text"], sentence=row["sentence"], masked=row["masked"], term=row["term"]
        ),
    }
