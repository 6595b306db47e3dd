"""What the alert benchmarks share: statements put through the product's estimates and tests."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import stats

from stereometer.analysis.estimates import largest_threads, means_by
from stereometer.analysis.mix import mix_behind
from stereometer.analysis.shifts import ShiftTest, find_shifts, significance
from stereometer.analysis.threads import without_bursts
from stereometer.config.alerts import AlertSettings
from stereometer.config.schema import AnalysisSettings
from stereometer.periods import Period
from stereometer.records import AXES
from stereometer.records.alerts import UNTESTED, Mix, Shift

GROUPS = 20
BASELINE = 26
AXIS = next(iter(AXES))
SETTINGS = AlertSettings()
LEAST_VOICES = AnalysisSettings().min_voices
ALPHA = significance(SETTINGS, groups=GROUPS, kind="week")
WEEK = Period.parse("2020-W01")


@dataclass
class Stream:
    """One series. Its statements have a `voice`, a `thread` and a community (`value`)."""

    statements: pd.DataFrame
    estimates: pd.DataFrame
    threads: pd.DataFrame | None
    ids: list[str]

    @cached_property
    def tested(self) -> tuple[list[ShiftTest], list[Shift]]:
        options = {"threads": self.threads, "find_mix": self._find_mix}
        kind = Period.parse(self.ids[0]).kind
        return find_shifts(self.estimates, SETTINGS, alpha=ALPHA, kind=kind, **options)

    def tests(self, start: int = 0, end: int | None = None) -> list[ShiftTest]:
        """Those that ran in these periods, counted from 0."""
        ids = set(self.ids[start:end])
        return [t for t in self.tested[0] if t.period in ids and t.status not in UNTESTED]

    def kinds(self, start: int = 0, end: int | None = None) -> list[str]:
        return [
            "long spike" if each.kind == "spike" and len(each.window) > 1 else each.kind
            for each in self.tested[1]
            if each.period in self.ids[start:end]
        ]

    def t_tests(self, start: int = 0, end: int | None = None) -> int:
        """How often a period's voices differ from the last period's, by Welch's test at 5%."""
        now = self.estimates[["mean", "sd", "voices"]]
        before = now.groupby(self.estimates["axis"]).shift()
        p = stats.ttest_ind_from_stats(*now.to_numpy().T, *before.to_numpy().T, equal_var=False)[1]
        return int((p < 0.05)[self.estimates["period"].isin(self.ids[start:end])].sum())

    def _find_mix(self, shift: Shift) -> Mix | None:
        if self.statements["value"].nunique() < 2:
            return None
        rows = _named(self.statements, self.ids)
        rows = rows[rows["period"].isin(shift.baseline + shift.window)]
        rows = without_bursts(rows, shift.set_aside)
        return mix_behind(shift, rows, min_voices=LEAST_VOICES, min_effect=SETTINGS.min_effect)


def streams(
    statements: pd.DataFrame, *, axes: Sequence[str] = tuple(AXES), first: Period = WEEK
) -> Iterator[Stream]:
    """One for each `group`. Periods are numbered from 0. Many groups cost little more than one."""
    ids = [first.shifted(step).id for step in range(statements["period"].max() + 1)]
    statements = statements.assign(source=0, instrument=0)
    estimates, threads = (
        dict(iter(_named(each[each["axis"].isin(axes)], ids).groupby("group"))) if len(each) else {}
        for each in (means_by(statements, ["group", "period"]), largest_threads(statements))
    )
    for group, rows in statements.groupby("group"):
        yield Stream(rows, estimates[group], threads.get(group), ids)


def yearly(found: Counter[str], years: float) -> str:
    """The alerts of each kind, when all are false."""
    shifts, others = found["shift"], sorted(found.keys() - {"shift"})
    low, high = np.nan_to_num(stats.chi2.ppf([0.025, 0.975], [2 * shifts, 2 * shifts + 2])) / 2
    return (
        f"{shifts / years:.2f} false shifts a year ({shifts} in {years:.1f} years; 95% interval "
        f"{low / years:.2f} to {high / years:.2f})"
        + "".join(f", {kind} {found[kind] / years:.2f}" for kind in others)
    )


def shares(runs: Iterable[list[str]]) -> str:
    """The share of runs that had each kind of alert."""
    kinds = [set(each) for each in runs]
    found = Counter(kind for each in kinds for kind in each)
    said = (f"{kind} {found[kind] / len(kinds):.1%}" for kind in sorted({"shift", *found}))
    return f"{', '.join(said)} of {len(kinds):,} runs"


def _named(table: pd.DataFrame, ids: list[str]) -> pd.DataFrame:
    return table.assign(period=np.array(ids)[table["period"]])
