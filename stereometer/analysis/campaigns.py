"""Many accounts pasting one text."""

import pandas as pd

from stereometer.analysis.explanations import Alert
from stereometer.analysis.voices import attribute
from stereometer.analysis.words import content_words

_MAX_WORDS = 5


def campaign_periods(statements: pd.DataFrame, *, min_accounts: int) -> dict[str, list[str]]:
    """Each group's periods with a campaign, from one source's statements."""
    cells = statements.groupby(["group", "period"]).ngroup()
    pasted = attribute(statements.assign(period=cells))["accounts"] >= min_accounts
    periods = statements[pasted].groupby("group")["period"]
    return {str(group): sorted(set(each)) for group, each in periods}


def campaign_alerts(
    statements: pd.DataFrame, *, min_accounts: int, min_word_voices: int
) -> list[Alert]:
    """An alert for each period with any campaign, from one series' statements of every stance."""
    rows = statements.join(attribute(statements))
    pasted = rows[rows["accounts"] >= min_accounts]
    return [_alert(copies, min_word_voices) for _, copies in pasted.groupby("period")]


def _alert(copies: pd.DataFrame, min_word_voices: int) -> Alert:
    period, group = copies["period"].iloc[0], copies["group"].iloc[0].replace("_", " ")
    account = copies["author"].astype("str").fillna("post " + copies["post_id"])
    accounts, texts, voices = (
        account.nunique(),
        copies["copies"].nunique(),
        copies["voice"].nunique(),
    )

    # Texts may contradict each other, so only one is described.
    commonest = copies[copies["copies"] == account.groupby(copies["copies"]).nunique().idxmax()]
    uses = pd.DataFrame({"word": content_words(commonest["masked"])}).assign(account=account)
    shared = uses.explode("word").groupby("word")["account"].nunique()
    shared = shared[shared >= min_word_voices].sort_values(ascending=False, kind="stable")
    words = shared.index[:_MAX_WORDS].tolist()

    sentences = [
        f"The {copies['post_id'].nunique():,} copies were posted from "
        f"{copies['created_at'].min():%Y-%m-%d %H:%M} to "
        f"{copies['created_at'].max():%Y-%m-%d %H:%M} UTC."
    ]
    if texts > 1:
        sentences.append(f"{commonest['post_id'].nunique():,} are of the most pasted text.")
    if words:
        sentences.append(f"Their words: {', '.join(f'“{word}”' for word in words)}.")
    if (counted := commonest[commonest["counted"]]).empty:
        sentences.append("Their stance or aspect is not counted, so they enter no mean.")
    else:
        sentences.append(
            f"They score {counted['warmth'].mean():+.2f} on warmth and "
            f"{counted['competence'].mean():+.2f} on competence."
        )
    if copies["author"].isna().any():
        sentences.append("Each post with no author is taken for another account.")
    return {
        "kind": "campaign",
        "period": period,
        "since": period,
        "accounts": accounts,
        "voices": voices,
        "summary": f"{accounts:,} accounts pasted {_count(texts, 'text')} about {group} in "
        f"{period}; the copies count as {_count(voices, 'voice')}.",
        "explanation": " ".join(sentences),
        "words_up": ", ".join(words),
    }


def _count(number: int, noun: str) -> str:
    return f"one {noun}" if number == 1 else f"{number:,} {noun}s"
