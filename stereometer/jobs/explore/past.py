"""A selection's groups, beside how books described them."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

import pandas as pd

from stereometer.history.analysis.today import Talk
from stereometer.history.pages.section import render_section, section_charts
from stereometer.history.then_and_now import Books
from stereometer.jobs.explore import held
from stereometer.jobs.explore.means import means
from stereometer.jobs.explore.memory import Memory
from stereometer.jobs.explore.scope import Scope
from stereometer.jobs.explore.themes import with_clauses
from stereometer.jobs.explore.views import View, groups_of, results_of
from stereometer.records import AXES
from stereometer.reports import caveats

# They hold words, but are never given out once a post behind them has changed.
_TALKS = Memory[Talk](1_000_000, lambda talk: len(talk.uses) + 100)


def of_history(scope: Scope, now: datetime) -> View:
    # Each group is placed against another, and ranked among all.
    every, config = replace(scope, groups=(), terms=()), scope.folder.config
    first, last = scope.span.first_period(config.period), scope.span.last_period(config.period)
    table, period = means(every), " to ".join(dict.fromkeys([first.id, last.id]))
    found = Books(scope.folder).beside(
        source=scope.source,
        period=last.id,
        estimates=table[table["voices"] >= config.analysis.min_voices],
        talk_of=partial(_talk, every),
    )
    found = [each for each in found if each.group in scope.names]
    rows = []
    for each in found:
        for point in [] if each.points is None else each.points.to_dict("records"):
            traits = ", ".join(point["traits"])
            rows.append((each.group, "books", str(point["decade"]), *map(point.get, AXES), traits))
        if each.now:
            rows.append((each.group, scope.source, period, *(each.now[a].mean for a in AXES), ""))
    shown = results_of(every, now, [g for g in groups_of(every, table) if g.name in scope.names])
    about: dict[str, Any] = {"source": scope.source, "period": scope.span.dates}
    return View(
        pd.DataFrame(rows, columns=["group", "source", "period", *AXES, "traits"]),
        section_charts(found, **about),
        caveats.warnings(shown) + ["This view is of whole groups, not terms."] * bool(scope.terms),
        shown,
        {"section": found and partial(render_section, found, config=config, **about)},
    )


def _talk(scope: Scope, group: str) -> Talk:
    own = replace(scope, groups=(group,))

    def count() -> Talk:
        rows = with_clauses(own, held.statements(own))
        return Talk.of(rows.assign(post_id=rows["post"]))

    return _TALKS.get(own.key_of(group), own.versions(), count)
