"""The paragraph that ends a report, written to be pasted into a paper."""

from collections.abc import Sequence
from importlib.metadata import version

from stereometer.records import AXES, Instrument
from stereometer.reports.corrections import corrected
from stereometer.reports.results import SourceResults
from stereometer.wording import count, counted, duration, label, listed, percent

_PATTERNS = {
    "adjective": "an adjective",
    "copula": "an adjective or a noun",
    "subject": "any predicate",
    "general": "what its members are like, do or undergo as a rule, and not by a single event",
}


def methods(results: SourceResults) -> str:
    parts = (_data, _instrument, _analysis, corrected, _validation, _limits)
    return " ".join(filter(None, (part(results) for part in parts)))


def shortfall(results: SourceResults) -> str:
    """Which groups lack the posts of archives that were not read for them."""
    groups = sorted({group for each in results.unread for group in each.groups})
    whom = "any group" if len(groups) == len(results.config.groups) else listed(map(label, groups))
    archives = counted(len(results.unread), "archive")
    return f"Posts may be missing: {archives} had not been read in full for {whom}."


def _data(results: SourceResults) -> str:
    still_open = f", a {results.span.noun} that was still open" if results.is_open else ""
    dated = f"dated {results.span.dates} (UTC){still_open}"
    said = (
        f"We used Stereometer {version('stereometer')} on posts from the source "
        f"“{results.source}”, {'without regard to time' if results.span.is_timeless else dated}. "
    )
    if results.having:
        said += f"We took only the posts with {results.scope}. "
    if results.splits:
        said += f"We split each group by {results.by}, and show the values with the most voices."
    elif results.funnel is None:
        sides = listed(
            f"{side.label} ({counted(side.place.get('statements', 0), 'counted statement')} from "
            f"{counted(side.voices, 'voice')})"
            for side in results.groups
        )
        said += f"We compared {sides}, by the difference of means and by Hedges’ g."
    else:
        said += (
            f"{counted(results.posts, 'post')} mentioned a group of the study, with "
            f"{counted(results.funnel['candidates'].sum(), 'candidate clause')}. The results "
            f"rest on {counted(results.statements, 'counted statement')} about "
            f"{counted(len(results.places), 'group')}."
        )
    if results.is_generated:
        said += " These posts were generated for a demonstration, and are not real."
    if results.lost:
        said += f" Collection was interrupted for {duration(results.lost)}."
    if results.unread:
        said += f" {shortfall(results)}"
    if results.expired:
        left_out = counted(len(results.expired), results.config.period)
        said += f" The text of {left_out} had expired and is left out."
    return said


def _instrument(results: SourceResults) -> str:
    used = results.instruments
    if not used:
        return ""
    patterns = " or, for some groups, ".join(_PATTERNS[each] for each in _values(used, "pattern"))
    parser, rules, scorer, stances, aspects = (
        " or ".join(_values(used, part))
        for part in ("parser", "rules", "scorer", "stances", "aspects")
    )
    axes = listed(f"the {axis}" for axis in AXES)
    said = (
        f"Following Fraser et al. (2022), a statement is a clause whose subject is a group as a "
        f"whole, followed by {patterns} (spaCy pipeline {parser}; filter rules version {rules}). "
        f"{_reader(used)}It was counted if its stance was {_either(stances)} and its aspect "
        f"{_either(aspects)}. With the group’s name masked, it was scored from −1 to +1 on {axes} "
        f"of the Stereotype Content Model (scorer: {scorer}"
    )
    trained = ", trained on model-labelled sentences" if scorer.startswith("builtin") else ""
    return f"{said}{trained})."


def _reader(used: Sequence[Instrument]) -> str:
    """An earlier release's instrument has none."""
    if not (readers := _values(used, "reader")):
        return ""
    is_builtin = all(each.startswith("builtin") for each in readers)
    return (
        "Its scope and stance were judged by a learned reader, with groups’ names hidden (reader: "
        f"{' or '.join(readers)}{', trained on model-labelled mentions' * is_builtin}; list of "
        f"names: {' or '.join(_values(used, 'names'))}). "
    )


def _analysis(results: SourceResults) -> str:
    config = results.config
    said = (
        "Scores were averaged within each voice (an author, a set of copied posts, or a post "
        "with no author) and then across voices, with 95% intervals (Student’s, widened for skew, "
        "small samples and shared threads). Means of fewer than "
        f"{config.analysis.min_voices} voices are not reported. Themes are HDBSCAN clusters of "
        "voices on the plane, labelled by pointwise mutual information with words that at least "
        f"{config.analysis.min_word_voices} voices used."
    )
    if results.alerts_in_span("shift") or any(group.tests for group in results.groups):
        said += (
            f" Each closed {config.period}, pooled with earlier ones if it had under "
            f"{config.alerts.min_voices} voices, was tested against the group’s own past, where "
            "that had "
            f"{config.alerts.min_baseline} or more {config.period}s and enough voices, with a "
            "least effect of "
            f"{config.alerts.min_effect:g} standard deviations and a threshold set for "
            f"{config.alerts.false_alerts_per_year:g} or fewer false alerts a year over all groups."
        )
    return said


def _validation(results: SourceResults) -> str:
    validated = set(", ".join(results.validation["instruments"]).split(", "))
    if not validated & {each.id for each in results.instruments}:
        return "The instrument has not been checked against human coding of this study’s posts."
    rows = results.validation.to_dict("records")
    measures = "; ".join(
        f"{row['measure']} {row['value']:.2f} (95% interval {row['low']:.2f} to "
        f"{row['high']:.2f}, n = {count(row['n'])})"
        for row in rows
    )
    coders, groups = counted(rows[0]["coders"], "coder"), rows[0]["groups"]
    return f"The instrument was checked against {coders}, on a sample of {groups}: {measures}."


def _limits(results: SourceResults) -> str:
    said = (
        "The results describe these posts, not the groups and not public opinion. The intervals "
        "cover the sampling of voices, but not errors of the filter or the scorer, which read "
        "only English and can miss irony."
    )
    if results.anonymous:
        said += (
            f" Of the counted posts, {percent(results.anonymous)} had no author, so the intervals "
            "may be too narrow."
        )
    return said


def _values(instruments: Sequence[Instrument], part: str) -> list[str]:
    return sorted({each.parts[part] for each in instruments if part in each.parts})


def _either(choices: str) -> str:
    return listed(choices.split(", ")).replace(" and ", " or ")
