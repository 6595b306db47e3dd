"""The paragraph that ends a report, written to be pasted into a paper."""

from collections.abc import Sequence
from importlib.metadata import version

from stereometer.records import Instrument
from stereometer.reports.evidence import GENERATED, Evidence
from stereometer.wording import count, counted, duration, label, listed, percent

_PATTERNS = {
    "adjective": "an adjective",
    "copula": "an adjective or a noun",
    "subject": "any predicate",
}


def methods(evidence: Evidence) -> str:
    parts = (_data, _instrument, _analysis, _validation, _limits)
    return " ".join(filter(None, (part(evidence) for part in parts)))


def shortfall(evidence: Evidence) -> str:
    """Which groups lack the posts of archives that were not read for them."""
    groups = sorted({group for each in evidence.unread for group in each.groups})
    whom = "any group" if len(groups) == len(evidence.config.groups) else listed(map(label, groups))
    archives = counted(len(evidence.unread), "archive")
    return f"Posts may be missing: {archives} had not been read in full for {whom}."


def _data(evidence: Evidence) -> str:
    still_open = f", a {evidence.span.noun} that was still open" if evidence.is_open else ""
    said = (
        f"We used Stereometer {version('stereometer')} on posts from the source "
        f"“{evidence.source}”, dated {evidence.span.dates} (UTC){still_open}. "
    )
    if evidence.funnel is None:
        sides = listed(
            f"{side.label} ({counted(side.place.get('statements', 0), 'counted statement')} from "
            f"{counted(side.voices, 'voice')})"
            for side in evidence.groups
        )
        said += f"We compared {sides}, by the difference of means and by Hedges’ g."
    else:
        said += (
            f"{counted(evidence.posts, 'post')} mentioned a group of the study, with "
            f"{counted(evidence.funnel['candidates'].sum(), 'candidate clause')}. The results "
            f"rest on {counted(evidence.statements, 'counted statement')} about "
            f"{counted(len(evidence.places), 'group')}."
        )
    if evidence.source == GENERATED:
        said += " These posts were generated for a demonstration, and are not real."
    if evidence.lost:
        said += f" Collection was interrupted for {duration(evidence.lost)}."
    if evidence.unread:
        said += f" {shortfall(evidence)}"
    if evidence.expired:
        left_out = counted(len(evidence.expired), evidence.config.period)
        said += f" The text of {left_out} had expired and is left out."
    return said


def _instrument(evidence: Evidence) -> str:
    used = evidence.instruments
    if not used:
        return ""
    patterns = " or, for some groups, ".join(_PATTERNS[each] for each in _values(used, "pattern"))
    parser, rules, scorer, stances, aspects = (
        " or ".join(_values(used, part))
        for part in ("parser", "rules", "scorer", "stances", "aspects")
    )
    said = (
        f"Following Fraser et al. (2022), a statement is a clause whose subject is a group as a "
        f"whole, followed by {patterns} (spaCy pipeline {parser}; filter rules version {rules}). "
        f"It was counted if its stance was {_either(stances)} and its aspect {_either(aspects)}. "
        "With the group’s name masked, it was scored from −1 to +1 on the warmth and the "
        f"competence of the Stereotype Content Model (scorer: {scorer}"
    )
    trained = ", trained on model-labelled sentences" if scorer.startswith("builtin") else ""
    return f"{said}{trained})."


def _analysis(evidence: Evidence) -> str:
    config = evidence.config
    said = (
        "Scores were averaged within each voice (an author, a set of copied posts, or a post "
        "with no author) and then across voices, with 95% intervals (Student’s, widened for skew "
        "and for small samples). Means of fewer than "
        f"{config.analysis.min_voices} voices are not reported. Themes are HDBSCAN clusters of "
        "voices on the plane, labelled by pointwise mutual information with words that at least "
        f"{config.analysis.min_word_voices} voices used."
    )
    if evidence.alerts_in_span("shift") or any(group.tests for group in evidence.groups):
        said += (
            f" Each closed {config.period} with at least {config.alerts.min_voices} voices was "
            "tested against the group’s own past, where that had "
            f"{config.alerts.min_baseline} or more {config.period}s and enough voices, with a "
            "least effect of "
            f"{config.alerts.min_effect:g} standard deviations and a threshold set for "
            f"{config.alerts.false_alerts_per_year:g} or fewer false alerts a year over all groups."
        )
    return said


def _validation(evidence: Evidence) -> str:
    validated = set(", ".join(evidence.validation["instruments"]).split(", "))
    if not validated & {each.id for each in evidence.instruments}:
        return "The instrument has not been checked against human coding of this study’s posts."
    rows = evidence.validation.to_dict("records")
    results = "; ".join(
        f"{row['measure']} {row['value']:.2f} (95% interval {row['low']:.2f} to "
        f"{row['high']:.2f}, n = {count(row['n'])})"
        for row in rows
    )
    coders, groups = counted(rows[0]["coders"], "coder"), rows[0]["groups"]
    return f"The instrument was checked against {coders}, on a sample of {groups}: {results}."


def _limits(evidence: Evidence) -> str:
    said = (
        "The results describe these posts, not the groups and not public opinion. The intervals "
        "cover the sampling of voices, but not errors of the filter or the scorer, which read "
        "only English and can miss irony."
    )
    if evidence.anonymous:
        said += (
            f" Of the counted posts, {percent(evidence.anonymous)} had no author, so the intervals "
            "may be too narrow."
        )
    return said


def _values(instruments: Sequence[Instrument], part: str) -> list[str]:
    return sorted({each.parts[part] for each in instruments})


def _either(choices: str) -> str:
    return listed(choices.split(", ")).replace(" and ", " or ")
