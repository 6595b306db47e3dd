"""Put alerts into words. They are written for plain mail, with hyphens for minus signs."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime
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
    said = f" These periods have {counted(int(rows['corrections'].sum()), 'correction')} by hand."
    if means:
        said += f" Uncorrected, mean {shift.axis} was {listed(means)}."
    return said + " The table of estimates has each uncorrected mean." * (len(means) < len(rows))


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
            + (f" By share of voices, what moved was {moved}." if moved else "")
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
        return f"{said} What followed confirmed the shift."
    return f"{said} It may yet prove to be {spike}." if shift.may_pass else said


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
        yield "No copy campaign was found."


def _burst(shift: Shift, burst: Burst) -> Iterator[str]:
    whole = f"With it, the {_noun(shift)}'s mean is {shift.before + shift.change:+.2f}"
    if burst.other_voices >= LEAST_OTHERS:
        others = (
            f"the {burst.other_voices:,} voices heard outside it average {burst.other_mean:+.2f}"
        )
        yield f"{whole}; {others}."
    else:
        yield f"{whole}; too few voices spoke outside it to give theirs."
    yield "One thread is not a shift, so the test for a shift leaves it out."


def _within(mix: Mix, axis: str) -> str:
    if math.isnan(mix.within):
        return (
            "Too few voices are from communities heard both before and now to compare their tone."
        )
    verdict = "" if mix.is_shift else ", which does not make it a shift"
    return f"Within communities, {axis} changed by {mix.within:+.2f} ({_interval(mix)}){verdict}."


def _circumstances(shift: Shift) -> Iterator[str]:
    noun = _noun(shift)
    if mix := shift.mix:
        moved = listed(f"“{each.name}” ({_share(each)})" for each in mix.moved)
        yield f"Part of it comes from a new mix of communities{f': {moved}' if moved else ''}."
        yield _within(mix, shift.axis)
    if shift.pooled:
        yield (
            f"{shift.period} had too few voices to be tested alone, so {len(shift.window)} {noun}s "
            "were pooled. The change may have begun in any of them."
        )
    if left_out := [period for period in shift.set_aside if period in shift.window]:
        yield f"The figures leave out an unusually large thread in {listed(left_out)}."
    if shift.shape == "split" or shift.cause:
        return
    if shift.season is None:
        yield "A season can't be ruled out, as there is not yet a year to learn one from."
    elif abs(shift.season) >= 0.005:
        yield f"The baseline was moved by {shift.season:+.2f} for the time of year."


def _noun(shift: Shift) -> str:
    return Period.parse(shift.period).kind


def _movers(causes: Causes) -> Iterator[str]:
    if not causes.words_up and not causes.words_down:
        yield "No word that several voices share stands out."
    for heading, shares in (
        ("Words used more", causes.words_up),
        ("Words used less", causes.words_down),
        ("Themes that moved it", causes.themes),
    ):
        if items := [f"“{each.name}” ({_share(each)})" for each in shares]:
            yield f"{heading}, by share of voices: {', '.join(items)}."


def _authors(causes: Causes, shift: Shift) -> str:
    returning, new = causes.returning, causes.newcomers
    if not returning.voices and not new.voices:
        return "The posts name no authors, so new voices cannot be told from returning ones."
    verdict = {
        (True, True): "Returning voices changed, and new ones moved the same way",
        (True, False): "Returning voices changed",
        (False, True): "New voices arrived and moved it",
        (False, False): "Neither returning nor new voices clearly account for it",
    }[returning.moved, new.moved]
    measure = "in distance from the mean " if shift.shape == "split" else ""
    return (
        f"{verdict}: {returning.voices:,} returning"
        f"{_size(returning, f'{measure}against their own past')} and {new.voices:,} new"
        f"{_size(new, f'{measure}against earlier voices')}."
    )


def _caveats(causes: Causes) -> Iterator[str]:
    if regulars := causes.regulars:
        yield (
            "Much of it comes from accounts that posted in several of these periods: with each of "
            f"the {regulars.authors:,} authors counted once, the change is {regulars.change:+.2f}."
        )
    if term := causes.term:
        yield (
            f"Much of it comes from which terms were used: “{term.name}” had "
            f"{_share(term, ' of voices')}."
        )
    if causes.anonymous:
        yield (
            f"Voices with no author were {_share(causes.anonymous)}, so the way posts were "
            "collected may have changed."
        )
    elif causes.often_anonymous:
        yield "Posts with no author each count as a voice, so the interval is too narrow."
    if causes.sentence:
        yield (
            f"One statement came from {_share(causes.sentence, ' of voices')}, in posts too "
            "short or too different to count as copies."
        )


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
