"""Put a shift into words: how large it is, and what moved it."""

import math
from typing import Any

import pandas as pd

from stereometer.analysis.causes import Causes, Part, Share
from stereometer.analysis.shifts import Shift
from stereometer.config.schema import AnalysisSettings

# A row of the `alerts` table. Columns that do not apply are left out.
Alert = dict[Any, Any]

# Words and authors are compared with this many periods of the baseline, at most.
_EARLIER_PERIODS = 8
# A change in a share of the voices this large is a caveat.
_NOTABLE_SHARE = 0.25
_DIRECTIONS = {"warmth": ("colder", "warmer"), "competence": ("less competent", "more competent")}


def periods_to_explain(shift: Shift) -> list[str]:
    return [*shift.baseline[-_EARLIER_PERIODS:], *shift.window]


def shift_alert(
    shift: Shift, statements: pd.DataFrame, settings: AnalysisSettings, *, group: str
) -> Alert:
    """`statements` are the counted ones of `periods_to_explain`, less any that have expired."""
    figures = {name: getattr(shift, name) for name in ("change", "low", "high", "effect", "before")}
    alert = figures | {
        "kind": "shift",
        "period": shift.period,
        "since": shift.window[0],
        "axis": shift.axis,
        "shape": shift.shape,
        "after": shift.before + shift.change,
        "voices": shift.voices,
        "summary": _summary(shift, group.replace("_", " ")),
    }
    recent = statements["period"].isin(shift.window)
    if recent.all() or not recent.any():
        return alert | {"explanation": "Earlier text has expired, so what moved it is not known."}
    causes = Causes(statements, shift, min_word_voices=settings.min_word_voices)
    rose, fell = causes.words()
    enough = shift.voices >= settings.min_cluster_voices / 3
    sentences = [
        _listed("Words used more", rose),
        _listed("Words used less", fell),
        "" if rose or fell else "No word that several voices share stands out.",
        _listed("Themes that moved it", causes.themes() if enough else []),
        _authors(causes, shift),
        *_caveats(causes, shift),
    ]
    return alert | {
        "explanation": " ".join(filter(None, sentences)),
        "words_up": ", ".join(each.name for each in rose),
        "words_down": ", ".join(each.name for each in fell),
    }


def _summary(shift: Shift, group: str) -> str:
    periods = shift.window
    when = f"in {shift.period}" if len(periods) == 1 else f"from {periods[0]} to {shift.period}"
    size = f"{shift.change:+.2f} (95% interval {shift.low:+.2f} to {shift.high:+.2f})"
    if shift.shape == "split":
        return (
            f"Voices on {group} moved apart in {shift.axis} {when}: the standard deviation between "
            f"them changed by {size}, from {shift.before:.2f}, over {shift.voices:,} voices."
        )
    pace = "gradually " if shift.shape == "drift" else ""
    return (
        f"Posts {pace}came to describe {group} as {_DIRECTIONS[shift.axis][shift.change > 0]} "
        f"{when}: {shift.axis} changed by {size}, or {abs(shift.effect):.1f} standard deviations, "
        f"over {shift.voices:,} voices."
    )


def _listed(heading: str, shares: list[Share]) -> str:
    items = [f"“{each.name}” ({_from_to(each)})" for each in shares]
    return f"{heading}, by share of voices: {', '.join(items)}." if items else ""


def _from_to(share: Share) -> str:
    digits = int(max(share.before, share.after) < 0.05)
    return f"{share.before:.{digits}%} to {share.after:.{digits}%}"


def _authors(causes: Causes, shift: Shift) -> str:
    returning, new = causes.returning(), causes.newcomers()
    if not returning.voices and not new.voices:
        return "The posts name no authors, so new voices cannot be told from returning ones."

    def moved(part: Part) -> bool:
        return part.low > 0 if shift.change > 0 else part.high < 0

    verdict = {
        (True, True): "Returning voices changed, and new ones moved the same way",
        (True, False): "Returning voices changed",
        (False, True): "New voices arrived and moved it",
        (False, False): "Neither returning nor new voices clearly account for it",
    }[moved(returning), moved(new)]
    measure = "in distance from the mean " if shift.shape == "split" else ""
    return (
        f"{verdict}: {returning.voices:,} returning"
        f"{_size(returning, f'{measure}against their own past')} and {new.voices:,} new"
        f"{_size(new, f'{measure}against earlier voices')}."
    )


def _size(part: Part, against: str) -> str:
    if math.isnan(part.change):
        return " (too few to measure)" if part.voices else ""
    return f" ({part.change:+.2f} {against}, 95% interval {part.low:+.2f} to {part.high:+.2f})"


def _caveats(causes: Causes, shift: Shift) -> list[str]:
    caveats = []
    term, expected = causes.term_mix()
    if expected / shift.change >= 0.5:
        caveats.append(
            f"Much of it comes from which terms were used: “{term.name}” went from "
            f"{_from_to(term)} of voices."
        )
    anonymous = causes.anonymous()
    if abs(anonymous.after - anonymous.before) >= _NOTABLE_SHARE:
        caveats.append(
            f"Voices with no author went from {_from_to(anonymous)}, so the way posts were "
            "collected may have changed."
        )
    elif anonymous.after >= _NOTABLE_SHARE:
        caveats.append("Posts with no author each count as a voice, so the interval is too narrow.")
    sentence = causes.commonest_sentence()
    if sentence.after - sentence.before >= _NOTABLE_SHARE:
        caveats.append(
            f"One statement went from {_from_to(sentence)} of voices, in posts too short or too "
            "different to count as copies."
        )
    return caveats
