"""Put alerts into words. They are written for plain mail, with hyphens for minus signs."""

import math
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from stereometer.periods import Period, PeriodKind
from stereometer.records import AXES
from stereometer.records.alerts import Campaign, Causes, Cohort, Interruption, Share, Shift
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


def shift_alert(shift: Shift, causes: Causes | None, *, group: str) -> Alert:
    copied = ("period", "axis", "shape", "change", "low", "high", "effect", "before", "voices")
    alert = {name: getattr(shift, name) for name in copied} | {
        "kind": "shift",
        "since": shift.window[0],
        "after": shift.before + shift.change,
        "summary": _shift_summary(shift, group.replace("_", " ")),
    }
    if causes is None:
        return alert | {"explanation": "Earlier text has expired, so what moved it is not known."}
    return alert | {
        "explanation": " ".join([*_movers(causes), _authors(causes, shift), *_caveats(causes)]),
        "words_up": ", ".join(each.name for each in causes.words_up),
        "words_down": ", ".join(each.name for each in causes.words_down),
    }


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


def _shift_summary(shift: Shift, group: str) -> str:
    periods = shift.window
    when = f"in {shift.period}" if len(periods) == 1 else f"from {periods[0]} to {shift.period}"
    size = f"{shift.change:+.2f} ({_interval(shift)})"
    if shift.shape == "split":
        return (
            f"Voices on {group} moved apart in {shift.axis} {when}: the standard deviation between "
            f"them changed by {size}, from {shift.before:.2f}, over {shift.voices:,} voices."
        )
    pace = "gradually " if shift.shape == "drift" else ""
    return (
        f"Posts {pace}came to describe {group} as {AXES[shift.axis].comparative(shift.change)} "
        f"{when}: {shift.axis} changed by {size}, or {abs(shift.effect):.1f} standard deviations, "
        f"over {shift.voices:,} voices."
    )


def _movers(causes: Causes) -> Iterator[str]:
    if not causes.words_up and not causes.words_down:
        yield "No word that several voices share stands out."
    for heading, shares in (
        ("Words used more", causes.words_up),
        ("Words used less", causes.words_down),
        ("Themes that moved it", causes.themes),
    ):
        if items := [f"“{each.name}” ({_from_to(each)})" for each in shares]:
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
    if term := causes.term:
        yield (
            f"Much of it comes from which terms were used: “{term.name}” went from "
            f"{_from_to(term)} of voices."
        )
    if causes.anonymous:
        yield (
            f"Voices with no author went from {_from_to(causes.anonymous)}, so the way posts were "
            "collected may have changed."
        )
    elif causes.often_anonymous:
        yield "Posts with no author each count as a voice, so the interval is too narrow."
    if causes.sentence:
        yield (
            f"One statement went from {_from_to(causes.sentence)} of voices, in posts too short or "
            "too different to count as copies."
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


def _interval(of: Shift | Cohort) -> str:
    return f"95% interval {of.low:+.2f} to {of.high:+.2f}"


def _from_to(share: Share) -> str:
    digits = int(max(share.before, share.after) < 0.05)
    return f"{share.before:.{digits}%} to {share.after:.{digits}%}"
