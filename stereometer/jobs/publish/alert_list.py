"""A study's alerts, beside the tests that could have raised them."""

from dataclasses import dataclass

import pandas as pd

_UNTESTED = {
    "few_voices": "had too few voices",
    "short_baseline": "had too little baseline",
    "gap": "lost too much to gaps",
}


@dataclass(frozen=True)
class AlertList:
    alerts: pd.DataFrame
    shift_tests: pd.DataFrame
    is_timeless: bool = False

    def summary(self) -> str:
        """So that no alerts is never taken for no change, when nothing could be tested."""
        if self.is_timeless:
            return 'Nothing was tested: a study without time (period = "none") has no alerts.'
        found = f"Alerts: {len(self.alerts):,}."
        if self.shift_tests.empty:
            return f"{found} No closed period has statements yet, so nothing was tested."
        counts = self.shift_tests["status"].value_counts()
        untested = {why: counts[status] for status, why in _UNTESTED.items() if status in counts}
        parts = [f"{len(self.shift_tests) - sum(untested.values()):,} ran"]
        parts += [f"{count:,} {why}" for why, count in untested.items()]
        tests = "Shift tests, one for each group, axis and closed period"
        return f"{found} {tests}: {'; '.join(parts)}."
