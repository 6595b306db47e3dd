"""Put alerts into words. They are written for plain mail, with hyphens for minus signs."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import Any

import pandas as pd

from stereometer.periods import Period, PeriodKind
from stereometer.records import AXES
from stereometer.records.alerts import (
    LEAST_OTHERS,
    Burst,
    Campaign,
    Causes,
    Cohort,
    Interruption,
    Mix,
    Recurrence,
    Share,
    Shift,
)
from stereometer.records.live import FailedCheck
from stereometer.reports import remarks
from stereometer.wording import counted, listed

# A row of the `alerts` table. Columns that do not apply are left out.
Alert = dict[Any, Any]

_MINUTE = "%Y-%m-%d %H:%M"
_GAP_REASONS = {
    "outage": "could not be reached",
    "silent": "sent no posts",
    "budget": "ran out of its budget",
    "refused": "refused access",
    "missed": "had posts that passed out of reach",
}


def shift_alert(
    shift: Shift, causes: Causes | None, *, group: str, campaigns: Sequence[str] = ()
) -> Alert:
    """For a move of any kind. `campaigns` are the periods of its window that had one."""
    copied = ("period", "kind", "axis", "shape", "change", "low", "high", "effect", "before")
    alert = {name: getattr(shift, name) for name in (*copied, "voices")} | {
        "since": shift.window[0],
        "after": shift.before + shift.change,
        "summary": _summary(shift, group.replace("_", " ")),
        "explanation": " ".join(_explanation(shift, causes, campaigns)),
    }
    if causes:
        alert["words_up"] = ", ".join(each.name for each in causes.words_up)
        alert["words_down"] = ", ".join(each.name for each in causes.words_down)
    return alert


def by_hand(shift: Shift, uncorrected: pd.DataFrame, *, min_voices: int) -> str:
    """To end an explanation, if its periods have corrections. `uncorrected` is of its series."""
    rows = uncorrected[(uncorrected["term"] == "") & (uncorrected["axis"] == shift.axis)]
    rows = rows[rows["period"].isin(shift.baseline + shift.window)].sort_values("period")
    if rows.empty:
        return ""
    means = [
        f"{row['mean']:+.2f} in {row['period']}"
        for row in rows[rows["voices"] >= min_voices].tail(3).to_dict("records")
    ]
    said = [remarks.CORRECTED(corrections=counted(int(rows["corrections"].sum()), "correction"))]
    if means:
        said.append(remarks.UNCORRECTED(axis=shift.axis, means=listed(means)))
    if len(means) < len(rows):
        said.append(remarks.MORE_UNCORRECTED())
    return "".join(f" {each}" for each in said)


def campaign_alert(campaign: Campaign, *, group: str) -> Alert:
    return {
        "kind": "campaign",
        "period": campaign.period,
        "since": campaign.period,
        "accounts": campaign.accounts,
        "voices": campaign.voices,
        "summary": f"{campaign.accounts:,} accounts pasted "
        f"{counted(campaign.texts, 'text', one='one')} about {group.replace('_', ' ')} in "
        f"{campaign.period}; the copies count as {counted(campaign.voices, 'voice', one='one')}.",
        "explanation": " ".join(_copies(campaign)),
        "words_up": ", ".join(campaign.words),
    }


def interruption_alert(each: Interruption, kind: PeriodKind) -> Alert:
    what = " and ".join(_GAP_REASONS[reason] for reason in each.details)
    said = list(each.details.values())
    if each.gaps > 1:
        said.append(f"It left {each.gaps:,} gaps.")
    if each.filled:
        said.append("The missing posts were fetched afterwards.")
    alert = _source_alert(each.source, what, each.start, None if each.is_open else each.end, kind)
    return alert | {"event": each.event, "explanation": " ".join(said)}


def failed_check_alert(check: FailedCheck, kind: PeriodKind) -> Alert:
    what, end = "could not be checked for deleted posts", check.last_at if check.is_over else None
    return _source_alert(check.source, what, check.started_at, end, kind) | {
        "event": check.event,
        "explanation": f"{check.detail} Until a check works, the study may hold posts that were "
        "deleted or edited.",
    }


def _source_alert(
    source: str, what: str, start: datetime, end: datetime | None, kind: PeriodKind
) -> Alert:
    period = Period.containing(start, kind).id
    until = f" to {end:{_MINUTE}} UTC" if end else ", and has not recovered"
    said = f"The source {source} {what} from {start:{_MINUTE}} UTC{until}."
    return {"kind": "source", "source": source, "period": period, "since": period, "summary": said}


def _summary(shift: Shift, group: str) -> str:
    periods, axis, cause, noun = shift.window, shift.axis, shift.cause, _noun(shift)
    when = f"in {shift.period}" if len(periods) == 1 else f"from {periods[0]} to {shift.period}"
    size, how = f"{shift.change:+.2f} ({_interval(shift)})", AXES[axis].comparative(shift.change)
    if shift.shape == "split":
        return (
            f"Voices on {group} moved apart in {axis} {when}: the standard deviation between "
            f"them was {shift.before:.2f}, and changed by {size}, over {shift.voices:,} voices."
        )
    if isinstance(cause, Burst):
        how = AXES[axis].comparative(cause.mean - shift.before)
        return (
            f"One thread, with {cause.voices / shift.voices:.0%} of the {shift.voices:,} voices "
            f"{when}, described {group} as {how} than usual: its {axis} was {cause.mean:+.2f}, "
            f"against a baseline of {shift.before:+.2f}."
        )
    if isinstance(cause, Mix):
        moved = listed(f"“{each.name}” ({_share(each)})" for each in cause.moved)
        return (
            f"A new mix of communities made posts about {group} look {how} {when}: {axis} "
            f"changed by {size}, over {shift.voices:,} voices."
            + (f" {remarks.COMMUNITIES(shares=moved)}" if moved else "")
        )
    figures = (
        f"{axis} changed by {size}, or {abs(shift.effect):.1f} standard deviations, over "
        f"{shift.voices:,} voices."
    )
    if isinstance(cause, Recurrence):
        return f"As at this time last year, posts described {group} as {how} {when}: {figures}"
    spike = f"a {'one' if len(periods) == 1 else 'two'}-{noun} spike"
    if shift.lasted is False:
        return f"In {spike}, posts described {group} as {how} {when}: {figures} It did not last."
    pace = "gradually " if shift.shape == "drift" else ""
    said = f"Posts {pace}came to describe {group} as {how} {when}: {figures}"
    if shift.lasted:
        return f"{said} {remarks.CONFIRMED()}"
    return f"{said} {remarks.MAY_PASS(spike=spike)}" if shift.may_pass else said


def _explanation(shift: Shift, causes: Causes | None, campaigns: Sequence[str]) -> Iterator[str]:
    cause = shift.cause
    if isinstance(cause, Burst):
        yield from _burst(shift, cause)
    elif isinstance(cause, Mix):
        yield _within(cause, shift.axis)
    elif isinstance(cause, Recurrence):
        yield f"In {cause.period}, it changed by {cause.change:+.2f} from a like level."
    if causes is None:
        yield "Earlier text has expired, so what moved it is not known."
    else:
        yield from _movers(causes)
        if not isinstance(cause, Burst | Mix):
            yield _authors(causes, shift)
        yield from _caveats(causes)
    if not isinstance(cause, Burst):
        yield from _circumstances(shift)
    if campaigns:
        yield f"There was a copy campaign in {listed(campaigns)}; a pasted text is one voice."
    else:
        yield remarks.NO_CAMPAIGN()


def _burst(shift: Shift, burst: Burst) -> Iterator[str]:
    whole = f"With it, the {_noun(shift)}'s mean is {shift.before + shift.change:+.2f}"
    if burst.other_voices >= LEAST_OTHERS:
        others = (
            f"the {burst.other_voices:,} voices heard outside it average {burst.other_mean:+.2f}"
        )
        both = burst.voices + burst.other_voices - shift.voices
        yield f"{whole}; {others}{f' ({both:,} of them also spoke in it)' * (both > 0)}."
    else:
        yield f"{whole}; too few voices spoke outside it to give theirs."
    yield remarks.THREAD_LEFT_OUT()


def _within(mix: Mix, axis: str) -> str:
    if math.isnan(mix.within):
        return (
            "Too few voices are from communities heard both before and now to compare their tone."
        )
    verdict = "" if mix.is_shift else ", which does not make it a shift"
    return remarks.WITHIN(axis=axis, change=f"{mix.within:+.2f} ({_interval(mix)}){verdict}")


def _circumstances(shift: Shift) -> Iterator[str]:
    noun = _noun(shift)
    if mix := shift.mix:
        moved = listed(f"“{each.name}” ({_share(each)})" for each in mix.moved)
        yield remarks.PART_MIX(shares=f": {moved}" if moved else "")
        yield _within(mix, shift.axis)
    if shift.pooled:
        yield remarks.POOLED(period=shift.period, periods=counted(len(shift.window), noun))
    if left_out := [period for period in shift.set_aside if period in shift.window]:
        yield remarks.SET_ASIDE(periods=listed(left_out))
    if shift.shape == "split" or shift.cause:
        return
    if shift.season is None:
        yield remarks.NO_SEASON()
    elif abs(shift.season) >= 0.005:
        yield remarks.SEASON(size=shift.season)


def _noun(shift: Shift) -> str:
    return Period.parse(shift.period).kind


def _movers(causes: Causes) -> Iterator[str]:
    if not causes.words_up and not causes.words_down:
        yield "No word that several voices share stands out."
    for remark, shares in (
        (partial(remarks.WORDS, more_or_less="more"), causes.words_up),
        (partial(remarks.WORDS, more_or_less="less"), causes.words_down),
        (partial(remarks.THEMES), causes.themes),
    ):
        if shares:
            yield remark(shares=", ".join(f"“{each.name}” ({_share(each)})" for each in shares))


def _authors(causes: Causes, shift: Shift) -> str:
    returning, new = causes.returning, causes.newcomers
    if not returning.voices and not new.voices:
        return "The posts name no authors, so new voices cannot be told from returning ones."
    measure = "in distance from the mean " if shift.shape == "split" else ""
    return remarks.AUTHORS[returning.moved, new.moved](
        figures=f"{returning.voices:,} returning"
        f"{_size(returning, f'{measure}against their own past')} and {new.voices:,} new"
        f"{_size(new, f'{measure}against earlier voices')}"
    )


def _caveats(causes: Causes) -> Iterator[str]:
    if regulars := causes.regulars:
        yield remarks.REGULARS(authors=regulars.authors, change=regulars.change)
    if term := causes.term:
        yield remarks.TERM(term=term.name, share=f"had {_share(term, ' of voices')}")
    if causes.anonymous:
        yield remarks.ANONYMOUS(share=f"were {_share(causes.anonymous)}")
    elif causes.often_anonymous:
        yield remarks.OFTEN_ANONYMOUS()
    if causes.sentence:
        yield remarks.ONE_STATEMENT(share=f"came from {_share(causes.sentence, ' of voices')}")


def _copies(campaign: Campaign) -> Iterator[str]:
    yield (
        f"The {campaign.posts:,} copies were posted from {campaign.first:{_MINUTE}} to "
        f"{campaign.last:{_MINUTE}} UTC."
    )
    if campaign.texts > 1:
        yield f"{campaign.top_posts:,} are of the most pasted text."
    if campaign.words:
        yield f"Their words: {', '.join(f'“{word}”' for word in campaign.words)}."
    if scores := [f"{score:+.2f} on {axis}" for axis, score in campaign.place.items()]:
        yield f"They score {listed(scores)}."
    else:
        yield "Their stance or aspect is not counted, so they enter no mean."
    if campaign.any_anonymous:
        yield "Each post with no author is taken for another account."


def _size(cohort: Cohort, against: str) -> str:
    if math.isnan(cohort.change):
        return " (too few to measure)" if cohort.voices else ""
    return f" ({cohort.change:+.2f} {against}, {_interval(cohort)})"


def _interval(of: Shift | Cohort | Mix) -> str:
    return f"95% interval {of.low:+.2f} to {of.high:+.2f}"


def _share(share: Share, of: str = "") -> str:
    """Never "1% to 10%", which is how an interval is written."""
    digits = int(max(share.before, share.after) < 0.05)
    way = "up" if share.after > share.before else "down"
    return f"{share.after:.{digits}%}{of}, {way} from {share.before:.{digits}%}"
