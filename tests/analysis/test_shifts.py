import numpy as np
import pandas as pd
import pytest
from scipy import stats

from stereometer.analysis.contrasts import LOG_PRIOR, Observation, Season, contrasts
from stereometer.analysis.shifts import find_shifts, significance
from stereometer.config.alerts import AlertSettings
from stereometer.periods import Period

SD = 0.3
SETTINGS = AlertSettings()
ALPHA = significance(SETTINGS, groups=20, kind="week")


def series(levels, *, axis="warmth", voices=200, spreads=1.0, variation=0.05, seed=0):
    """Estimates whose true means are `levels`, in standard deviations."""
    random = np.random.default_rng(seed)
    rows = []
    for week, (level, n, spread) in enumerate(np.broadcast(levels, voices, spreads)):
        scores = SD * random.normal(level + random.normal(0, variation), spread, n)
        kurtosis = stats.moment(scores, 4) / scores.var() ** 2
        rows.append((f"{week:03}", axis, n, scores.mean(), scores.std(ddof=1), kurtosis))
    return pd.DataFrame(rows, columns=["period", "axis", "voices", "mean", "sd", "kurtosis"])


def run(levels, *, spoiled=(), **options):
    return find_shifts(series(levels, **options), SETTINGS, alpha=ALPHA, spoiled=spoiled)


def alerted(levels, **options):
    return [(int(shift.period), shift.shape) for shift in run(levels, **options)[1]]


def test_a_jump_gives_one_alert_with_its_size():
    outcomes, [shift] = run([0] * 26 + [-0.8] * 40)
    assert (shift.period, shift.shape) == ("026", "jump")
    assert shift.low < -0.8 * SD < shift.high < 0
    assert shift.effect == pytest.approx(-0.8, abs=0.2)
    statuses = [outcome.status for outcome in outcomes]
    assert statuses == ["short_baseline"] * 4 + ["steady"] * 22 + ["shift"] + ["steady"] * 39


def test_a_jump_in_the_middle_of_a_period_gives_one_alert():
    assert alerted([0] * 20 + [0.7] + [1.4] * 10) == [(20, "jump")]


def test_a_spike_gives_one_alert_and_leaves_the_baseline_as_it_was():
    outcomes, shifts = run([0] * 20 + [1.5] + [0] * 3 + [1.5])
    assert [shift.period for shift in shifts] == ["020", "024"]
    assert outcomes[21].status == "returned"
    assert outcomes[22].baseline_periods == 21


@pytest.mark.parametrize("then", [0, 2])
def test_a_later_move_from_the_new_level_is_another_shift(then):
    assert alerted([0] * 20 + [1] * 10 + [then] * 5) == [(20, "jump"), (30, "jump")]


@pytest.mark.parametrize(("then", "kind"), [(-1, "shift"), (0, "spike")])
def test_a_swing_to_the_other_side_is_measured_from_the_old_level(then, kind):
    _, shifts = run([0] * 20 + [1, -1] + [then] * 5)
    assert [(each.period, each.kind) for each in shifts] == [("020", "spike"), ("021", kind)]
    assert shifts[1].effect == pytest.approx(-1, abs=0.25)


@pytest.mark.parametrize(
    ("event", "kind"), [([1], "spike"), ([0.25, 0.8], "spike"), ([1, 1], "shift")]
)
def test_a_move_is_a_spike_unless_another_period_bears_it_out(event, kind):
    assert [each.kind for each in run([0] * 20 + event + [0] * 5)[1]] == [kind]


@pytest.mark.parametrize(("then", "kind"), [(0, "spike"), (0.25, "shift")])
def test_a_move_that_took_two_periods_to_show_can_be_a_spike_too(then, kind):
    table = series([0] * 27)
    table["mean"] = SD * np.array([0] * 20 + [0.25] * 2 + [then] * 5)
    [shift] = find_shifts(table, SETTINGS, alpha=ALPHA)[1]
    assert (shift.window, shift.kind) == (("020", "021"), kind)


def test_a_move_that_settles_at_under_half_its_first_size_is_still_a_shift():
    table = series([0] * 32, voices=25)
    table["mean"] = SD * np.array([0] * 20 + [0.7] * 2 + [0.33] * 10)
    [shift] = find_shifts(table, SETTINGS, alpha=ALPHA)[1]
    assert (shift.kind, shift.lasted) == ("shift", True)


@pytest.mark.parametrize(("tone", "kinds"), [(-0.7, []), (-2, ["thread"])])
def test_a_large_thread_alerts_only_if_its_period_would_have(tone, kinds):
    table = series([0] * 21).assign(mean=0.0)
    rest = table.tail(1).assign(voices=130, thread_voices=70, thread_mean=tone * SD)
    table.loc[20, "mean"] = tone * SD * 70 / 200
    outcomes, shifts = find_shifts(table, SETTINGS, alpha=ALPHA, threads=rest)
    assert ([each.kind for each in shifts], outcomes[-1].set_aside) == (kinds, 70)


def test_a_thin_series_is_pooled_and_its_jump_is_caught():
    outcomes, [shift] = run([0] * 26 + [1] * 20, voices=8)
    assert 26 <= int(shift.period) < 34
    assert (shift.kind, shift.pooled) == ("shift", True)
    assert {(each.status, each.pooled_periods) for each in outcomes[12:26]} == {("steady", 3)}


def test_a_pool_reaches_back_only_so_far():
    outcomes, _ = run([0] * 30, voices=[200] * 10 + [2] * 20)
    assert [each.pooled_periods for each in outcomes[9:13]] == [1, 2, 3, 4]
    table = series([0] * 30, voices=[200] * 10 + [2] * 20)
    outcomes, _ = find_shifts(table, AlertSettings(max_pooled_periods=3), alpha=ALPHA)
    assert [each.status for each in outcomes[11:13]] == ["steady", "few_voices"]


def weekly(levels):
    """The week, counted from 0, and the alert, for each alert of a series with real dates."""
    ids = [Period.parse("2020-W01").shifted(step).id for step in range(len(levels))]
    table = series(levels, voices=400).assign(period=ids)
    shifts = find_shifts(table, SETTINGS, alpha=ALPHA, kind="week")[1]
    return [(ids.index(shift.period), shift) for shift in shifts]


def test_a_yearly_wave_alerts_only_until_it_is_learnt_and_hides_no_jump():
    week = np.arange(140)
    *early, (last, jump) = weekly(0.3 * np.sin(2 * np.pi * week / 52.18) - 0.8 * (week >= 117))
    assert early
    assert all(when < 53 and shift.season is None for when, shift in early)
    assert (last, jump.kind) == (117, "shift")
    assert jump.season > 0.2 * SD
    assert jump.effect == pytest.approx(-0.8, abs=0.2)


def test_a_shift_in_the_first_year_is_not_learnt_as_a_season():
    found = weekly([0] * 26 + [0.6] * 100)
    assert [when for when, shift in found if shift.kind == "shift"] == [26]


def test_a_sharp_event_that_comes_again_a_year_later_is_a_season():
    found = weekly(([0] * 20 + [1] + [0] * 31) * 2)
    assert [(when, shift.kind) for when, shift in found] == [(20, "spike"), (72, "season")]


@pytest.mark.parametrize("pace", [0.02, 0.05])
def test_a_long_drift_gives_one_alert(pace):
    [(week, shape)] = alerted([0] * 26 + [pace * step for step in range(1, 50)])
    assert 26 <= week < 26 + 0.5 / pace
    assert shape == "drift"


def test_a_split_is_caught_though_the_mean_stays():
    _, [shift] = run(0, spreads=[1] * 20 + [2] * 10)
    assert (shift.period, shift.shape) == ("020", "split")
    assert shift.low < SD < shift.high


def test_a_jump_that_also_spreads_the_voices_is_one_shift():
    assert alerted([0] * 20 + [1] * 10, spreads=[1] * 20 + [1.8] * 10) == [(20, "jump")]


def test_a_split_whose_mean_moves_too_little_to_show_at_once_is_one_shift():
    outcomes, shifts = run([0] * 20 + [0.3] * 12, spreads=[1] * 20 + [2] * 12)
    assert [(shift.period, shift.shape) for shift in shifts] == [("020", "split")]
    assert "continuing" in [outcome.status for outcome in outcomes]


@pytest.mark.parametrize(
    ("competence", "expected"),
    [
        ([0] * 20 + [0.25] * 12, ["020"]),
        ([0] * 20 + [1] * 12, ["020", "020"]),
        ([0] * 22 + [1] * 10, ["020", "022"]),
    ],
)
def test_the_other_axis_alerts_later_only_for_a_move_of_its_own(competence, expected):
    table = pd.concat([series([0] * 20 + [1] * 12), series(competence, axis="competence", seed=1)])
    outcomes, shifts = find_shifts(table, SETTINGS, alpha=ALPHA)
    assert [shift.period for shift in shifts] == expected
    assert sum(outcome.status in ("shift", "continuing") for outcome in outcomes) == 2


def test_a_series_that_always_varies_a_lot_is_not_shifting():
    assert sum(len(alerted([0] * 60, variation=0.3, seed=seed)) for seed in range(10)) <= 1


def test_a_sure_but_tiny_change_is_not_a_shift():
    options = {"voices": 20_000, "variation": 0}
    assert alerted([0] * 30 + [0.15] * 5, **options) == []
    assert alerted([0] * 30 + [0.25] * 5, **options) == [(30, "jump")]


def test_without_pooling_a_thin_period_is_not_tested_and_says_what_it_could_have_seen():
    table = series([0] * 11 + [3], voices=[200] * 11 + [8])
    outcomes, shifts = find_shifts(table, AlertSettings(max_pooled_periods=1), alpha=ALPHA)
    assert shifts == []
    assert outcomes[-1].status == "few_voices"
    assert outcomes[-1].smallest > 2 * outcomes[-2].smallest


def test_a_surge_is_tested_against_a_baseline_of_thin_periods():
    assert alerted([0] * 20 + [-1], voices=[8] * 20 + [300]) == [(20, "jump")]


def test_the_smallest_shift_is_caught_about_four_times_in_five():
    smallest = np.mean([run([0] * 11, seed=seed)[0][-1].smallest for seed in range(10)]) / SD
    caught = [bool(alerted([0] * 10 + [smallest], seed=seed)) for seed in range(100)]
    assert 0.7 <= np.mean(caught) <= 0.9


def test_a_spoiled_period_neither_alerts_nor_enters_the_baseline():
    outcomes, shifts = run([0] * 10 + [2] + [0] * 2, spoiled={"010"})
    assert shifts == []
    assert outcomes[10].status == "gap"
    assert outcomes[12].baseline_periods == 11


def test_a_period_sees_only_its_past():
    levels = [0] * 12 + [1] * 8
    assert run(levels[:15])[0][4:] == run(levels)[0][4:15]


def test_more_groups_or_looks_make_a_stricter_test_but_fewer_never_a_looser_one():
    assert significance(SETTINGS, groups=40, kind="week") == ALPHA / 2
    assert significance(SETTINGS, groups=20, kind="day") == pytest.approx(ALPHA * 52 / 365)
    assert significance(SETTINGS, groups=1, kind="year") == ALPHA


@pytest.mark.parametrize(("hostile", "expected"), [(2, []), (3, []), (15, ["010"])])
def test_a_few_outliers_among_voices_that_agree_are_no_split(hostile, expected):
    table = series([0] * 14, voices=60, spreads=0.2, variation=0)
    scores = np.r_[np.linspace(-0.1, 0.1, 60 - hostile), [-1.5] * hostile]
    table.loc[10, ["sd", "kurtosis"]] = scores.std(ddof=1), stats.kurtosis(scores, fisher=False)
    shifts = find_shifts(table, SETTINGS, alpha=ALPHA)[1]
    assert [shift.period for shift in shifts] == expected


def test_doubt_about_a_yearly_pattern_widens_the_interval():
    def reach(doubt):
        months = [Observation("", 0, 1, 40, 40, month, month / 12) for month in range(16)]
        [found] = contrasts(months, [1], LOG_PRIOR, Season(np.array([0.2, 0]), doubt * np.eye(2)))
        return found.reach(0.05)

    # One month's variance is 1/40, and a quarter-year from the start is the wave's crest.
    assert reach(1 / 40) == pytest.approx(np.sqrt(2) * reach(0), rel=0.1)
