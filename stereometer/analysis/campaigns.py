"""Many accounts pasting one text."""

import pandas as pd

from stereometer.analysis.voices import speakers, trace_voices
from stereometer.analysis.words import content_words
from stereometer.records import AXES
from stereometer.records.alerts import Campaign

_MAX_WORDS = 5


def campaign_periods(statements: pd.DataFrame, *, min_accounts: int) -> dict[str, list[str]]:
    """Each group's periods with a campaign, from one source's statements."""
    cells = statements.groupby(["group", "period"]).ngroup()
    pasted = trace_voices(statements.assign(period=cells))["accounts"] >= min_accounts
    periods = statements[pasted].groupby("group")["period"]
    return {str(group): sorted(set(each)) for group, each in periods}


def find_campaigns(
    statements: pd.DataFrame, *, min_accounts: int, min_word_voices: int
) -> list[Campaign]:
    """One for each period with any, from one series' statements of every stance."""
    rows = statements.join(trace_voices(statements))
    pasted = rows[rows["accounts"] >= min_accounts]
    return [_campaign(copies, min_word_voices) for _, copies in pasted.groupby("period")]


def _campaign(copies: pd.DataFrame, min_word_voices: int) -> Campaign:
    account = speakers(copies)
    top = copies[copies["copies"] == account.groupby(copies["copies"]).nunique().idxmax()]
    uses = pd.DataFrame({"word": content_words(top["masked"])}).assign(account=account)
    shared = uses.explode("word").groupby("word")["account"].nunique()
    shared = shared[shared >= min_word_voices].sort_values(ascending=False, kind="stable")
    counted = top[top["counted"]]
    return Campaign(
        period=copies["period"].iloc[0],
        accounts=account.nunique(),
        texts=copies["copies"].nunique(),
        voices=copies["voice"].nunique(),
        posts=copies["post_id"].nunique(),
        first=copies["created_at"].min(),
        last=copies["created_at"].max(),
        any_anonymous=bool(copies["author"].isna().any()),
        top_posts=top["post_id"].nunique(),
        words=shared.index[:_MAX_WORDS].tolist(),
        place={axis: counted[axis].mean() for axis in AXES if len(counted)},
    )
