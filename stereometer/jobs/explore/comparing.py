"""Two selections, each of one group, side by side."""

from dataclasses import replace
from datetime import datetime
from functools import partial

import pandas as pd

from stereometer.analysis.comparison import compare, typical_words
from stereometer.analysis.mix import at_one_mix
from stereometer.errors import UsageError
from stereometer.jobs.explore import held
from stereometer.jobs.explore.means import means, with_voices
from stereometer.jobs.explore.scope import Scope
from stereometer.jobs.explore.themes import with_clauses
from stereometer.jobs.explore.views import View, groups_of, results_of, view_of
from stereometer.jobs.publish.comparison import Side
from stereometer.records.attributes import COMMUNITY
from stereometer.reports import figures, opening
from stereometer.reports.spans import hull
from stereometer.wording import counted, label


def sides(first: Scope, second: Scope) -> tuple[Side, Side]:
    """Each is named by its group, and by whatever sets it apart from the other."""
    if first.folder.path != second.folder.path:
        raise UsageError("The two selections are of different studies, with different instruments.")
    if len(first.names) != 1 or len(second.names) != 1:
        raise UsageError("Each side of a comparison is about one group. Select one for each.")
    one, other = _side(first, second), _side(second, first)
    if one == other:
        raise UsageError("Both sides are the same. Change a filter of one of them.")
    return one, other


def of_comparison(first: Scope, second: Scope, now: datetime) -> View:
    scopes, named = (first, second), sides(first, second)
    groups, notes = [], []
    for scope, side in zip(scopes, named, strict=True):
        [group] = groups_of(scope, means(scope))
        groups.append(replace(group, name=side.name, heading=side.name))
        # A side's name says what it is narrowed to.
        own = replace(results_of(scope, now, groups[-1:]), having=())
        notes += [f"{side.name}: {note}" for note in opening.warnings(own)]
    shown = replace(
        results_of(first, now, groups),
        source=", ".join(dict.fromkeys(scope.source for scope in scopes)),
        span=hull([scope.span for scope in scopes]),
        having=tuple(each for each in first.having if each in second.having),
        by=COMMUNITY,
    )
    table, mixed, words = pd.DataFrame(), [], None
    if all(group.measured for group in groups):
        rows = [with_voices(held.statements(scope, by=COMMUNITY)) for scope in scopes]
        table, settings = compare(*rows), first.folder.config.analysis
        texts = [each.astype({"value": "str"}) for each in rows]
        if len({*texts[0]["value"].dropna().unique(), *texts[1]["value"].dropna().unique()}) > 1:
            mixed = at_one_mix(*texts, min_voices=settings.min_voices).to_dict("records")
        if first.source == second.source and (both := rows[0]["key"].isin(rows[1]["key"]).sum()):
            notes.append(
                f"The sides have {counted(int(both), 'statement')} in common, which draws their "
                "means together."
            )
        words = partial(_words, scopes, rows)
    config = first.folder.config
    if len({config.groups[s.group].pattern for s in named if s.group in config.groups}) > 1:
        notes.append(
            "The two groups have different patterns, which can make a difference by itself."
        )
    notes += opening.comparison_warnings(shown, mixed)
    notes += opening.uncounted(replace(shown, having=first.having + second.having))
    differences = table.to_dict("records")
    view = view_of(
        table,
        shown,
        figures.map_plan(shown, "The two sides"),
        headline=opening.comparison_headline(shown, differences),
        differences=differences,
        at_one_mix=mixed,
        words=words,
    )
    return replace(view, notes=notes)


def _side(scope: Scope, other: Scope) -> Side:
    apart = [scope.source] * (scope.source != other.source)
    apart += [str(each) for each in scope.having if each not in other.having]
    apart += [scope.span.dates] * (scope.span != other.span)
    [group] = scope.names
    name = label(group) + (f" ({'; '.join(apart)})" if apart else "")
    return Side(group, "", scope.span, name, scope.having, name, scope.source)


def _words(scopes: tuple[Scope, Scope], rows: list[pd.DataFrame]) -> list[list[str]]:
    first, second = map(with_clauses, scopes, rows)
    return typical_words(first, second, min_voices=scopes[0].folder.config.analysis.min_word_voices)
