import numpy as np
import pandas as pd
import pytest

from stereometer.analysis.smoothing import smooth, smoothed_levels
from stereometer.periods import Period

WEEKS, SERIES, SD = 60, 150, 0.3


@pytest.mark.parametrize(
    "level",
    [
        np.full(WEEKS, 0.1),
        0.15 * np.sin(np.arange(WEEKS) / 8),
        np.where(np.arange(WEEKS) < 30, 0.1, -0.2),
    ],
    ids=["steady", "wave", "jump"],
)
def test_the_band_holds_the_level_and_is_narrower_than_a_weeks_own(level):
    random = np.random.default_rng(0)
    voices = 2 + random.poisson(4, WEEKS)
    scores = [random.normal(mean, SD, (n, SERIES)) for mean, n in zip(level, voices, strict=True)]
    means = np.array([each.mean(axis=0) for each in scores])
    found, margin = smooth(means, voices, np.array([each.std(axis=0, ddof=1) for each in scores]))
    assert (abs(found - level[:, None]) <= margin).mean() >= 0.93
    assert margin.mean() < 0.55 * (1.96 * SD / np.sqrt(voices)).mean()


def series(weeks, effective=5):
    ids = [Period.parse("2024-W01").shifted(week).id for week in weeks]
    scores = {"warmth": 0.2, "competence": -0.1, "warmth_sd": SD, "competence_sd": SD}
    return pd.DataFrame({"period": ids, "voices": 5, "effective_voices": effective, **scores})


def test_no_level_is_given_far_from_any_voice():
    found = smoothed_levels(series([*range(5), *range(40, 45)]), min_voices=10)
    assert [int(id[-2:]) for id in found["period"]] == [*range(1, 11), *range(36, 46)]
    assert list(found["warmth"]) == pytest.approx([0.2] * 20)


def test_voices_that_share_a_thread_give_a_wider_band():
    apart, together = (smoothed_levels(series(range(9), n), min_voices=10) for n in (5, 2))
    assert (together["warmth_low"] < apart["warmth_low"]).all()
