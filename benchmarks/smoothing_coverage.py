"""How often the band of a smoothed trend holds the true level, at about 6 voices a week.

Run: python benchmarks/smoothing_coverage.py [STUDY]

A known level is added to scores that are normal, or drawn from a study's counted statements.
"""

import sys
from pathlib import Path

import numpy as np

from stereometer.analysis.intervals import Z95
from stereometer.analysis.smoothing import smooth
from stereometer.jobs.folder import StudyFolder
from stereometer.records.axes import PRIMARY
from stereometer.storage import statements

WEEKS, SERIES = np.arange(104), 400
# In standard deviations between voices.
LEVELS = {
    "steady": 0.0 * WEEKS,
    "a yearly wave of 0.5": 0.5 * np.sin(2 * np.pi * WEEKS / 52),
    "a jump of 1": 1.0 * (WEEKS >= 52),
}


def main() -> None:
    random = np.random.default_rng(0)
    pool = random.normal(0, 0.3, 100_000)
    if sys.argv[1:]:
        with StudyFolder.open(Path(sys.argv[1])).store.read() as db:
            pool = statements.read(db, statements.Criteria(counted=True))[PRIMARY].to_numpy()
    voices = 2 + random.poisson(4, len(WEEKS))
    for name, shape in LEVELS.items():
        level = shape * pool.std()
        weeks = [random.choice(pool, (n, SERIES)) + level[at] for at, n in enumerate(voices)]
        means = np.array([each.mean(axis=0) for each in weeks])
        found, margin = smooth(means, voices, np.array([w.std(axis=0, ddof=1) for w in weeks]))
        held = abs(found - (level + pool.mean())[:, None]) <= margin
        width = margin.mean() / (Z95 * pool.std() / np.sqrt(voices)).mean()
        print(
            f"{name}: held in {held.mean():.0%} of weeks, and {held[51:53].mean():.0%} of the two "
            f"in the middle; {width:.0%} as wide as a week's own interval"
        )


if __name__ == "__main__":
    main()
