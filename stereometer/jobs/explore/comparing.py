"""Two selections, each of one group, side by side."""

from dataclasses import replace
from datetime import datetime
from functools import partial

import pandas as pd
import pyarrow as pa

from stereometer.analysis.comparison import compare, typical_words
from stereometer.analysis.mix import at_one_mix
from stereometer.errors import UsageError
from stereometer.jobs.explore import held
from stereometer.jobs.explore.means import means, with_voices
from stereometer.jobs.explore.memory import Memory
from stereometer.jobs.explore.scope import Scope
from stereometer.jobs.explore.themes import with_clauses
from stereometer.jobs.explore.views import View, groups_of, results_of, view_of
from stereometer.jobs.publish.comparison import Side
from stereometer.records.attributes import COMMUNITY
from stereometer.reports import caveats, comparisons, figures
from stereometer.reports.results import Row
from stereometer.reports.spans import hull
from stereometer.wording import counted, label

_GAPS = Memory[tuple[pd.DataFrame, list[Row], int]](50)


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
        notes += [f"{side.name}: {note}" for note in caveats.warnings(own)]
    shown = replace(
        results_of(first, now, groups),
        source=", ".join(dict.fromkeys(scope.source for scope in scopes)),
        span=hull([scope.span for scope in scopes]),
        having=tuple(each for each in first.having if each in second.having),
        by=COMMUNITY,
    )
    table, mixed, words = pd.DataFrame(), list[Row](), None
    if all(group.measured for group in groups):
        key = tuple(scope.key_of(*scope.names) for scope in scopes)
        made_from = first.versions(), second.versions(), first.folder.config.analysis
        table, mixed, both = _GAPS.get(key, made_from, partial(_gap, scopes))
        if both:
            notes.append(
                f"The sides have {counted(both, 'statement')} in common, which draws their means "
                "together."
            )
        table, words = table.copy(), partial(_words, scopes)
    config = first.folder.config
    if len({config.groups[s.group].pattern for s in named if s.group in config.groups}) > 1:
        notes.append(
            "The two groups have different patterns, which can make a difference by itself."
        )
    notes += caveats.comparison_warnings(shown, mixed)
    notes += caveats.uncounted(replace(shown, having=first.having + second.having))
    differences = table.to_dict("records")
    view = view_of(
        table,
        shown,
        figures.map_plan(shown, "The two sides"),
        headline=comparisons.comparison_headline(shown, differences),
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


def _gap(scopes: tuple[Scope, Scope]) -> tuple[pd.DataFrame, list[Row], int]:
    """The differences, those within communities, and how many statements are on both sides."""
    first, second = (_with_names(held.statements(scope, by=COMMUNITY)) for scope in scopes)
    both = first["key"].isin(second["key"]).sum() * (scopes[0].source == scopes[1].source)
    # Sides that were chosen for their communities are meant to differ in them.
    chosen = {tuple(each for each in scope.where if each.name == COMMUNITY) for scope in scopes}
    mixed = []
    if len(chosen) == 1 and pd.concat([first["value"], second["value"]]).nunique() > 1:
        least = scopes[0].folder.config.analysis.min_voices
        mixed = at_one_mix(first, second, min_voices=least).to_dict("records")
    return compare(first, second), mixed, int(both)


def _with_names(rows: pd.DataFrame) -> pd.DataFrame:
    """Authors are matched by name, and pandas is slow to make one of a number."""
    names = pa.array(rows["author"], from_pandas=True).cast(pa.string()).to_pandas()
    return with_voices(rows).assign(author=names.astype("str")).astype({"value": "str"})


def _words(scopes: tuple[Scope, Scope]) -> list[list[str]]:
    first, second = (with_clauses(scope, with_voices(held.statements(scope))) for scope in scopes)
    return typical_words(first, second, min_voices=scopes[0].folder.config.analysis.min_word_voices)
