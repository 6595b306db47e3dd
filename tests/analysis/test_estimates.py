import numpy as np
import pytest
from scipy import stats

from stereometer.analysis.estimates import estimate, means_by, quadrants
from stereometer.analysis.voices import voices
from tests.alerts.planting import frame


def heard(**columns):
    rows = frame(**columns)
    return rows.assign(voice=voices(rows))


def warmth(**columns):
    return estimate(heard(**columns)).query("term == '' and axis == 'warmth'").iloc[0]


def test_one_account_posting_a_thousand_times_weighs_as_one():
    row = warmth(author=["loud"] * 1000 + ["a", "b", None], warmth=[-0.9] * 1000 + [0.5] * 3)
    assert row["mean"] == pytest.approx(0.15)
    assert (row["voices"], row["statements"], row["anonymous"]) == (4, 1003, 1 / 1003)


def test_an_author_counts_once_for_the_group_and_once_for_each_term():
    table = estimate(heard(author=["a", "a", "b"], term=["x", "y", "y"], warmth=[0, 0.4, 0.8]))
    table = table[table["axis"] == "warmth"].set_index("term")
    assert table["voices"].to_dict() == {"": 2, "x": 1, "y": 2}
    assert table["mean"].to_dict() == pytest.approx({"": 0.5, "x": 0, "y": 0.6})
    assert table.loc["x", ["low", "high", "sd"]].isna().all()


def test_a_symmetric_sample_gets_students_interval():
    scores = np.linspace(-0.5, 0.7, 60)
    row = warmth(warmth=scores)
    expected = stats.ttest_1samp(scores, 0).confidence_interval()
    assert (row["low"], row["high"]) == pytest.approx(expected)


def test_identical_scores_do_not_look_certain_and_intervals_stay_on_the_scale():
    row = warmth(warmth=[0.5] * 8)
    assert (row["low"], row["high"]) == pytest.approx((0.2, 0.6))
    row = warmth(warmth=[-0.9, 1.0])
    assert (row["low"], row["high"]) == (-1, 1)


@pytest.mark.parametrize("size", [10, 30, 100])
def test_intervals_cover_when_a_small_minority_is_hostile(size):
    random = np.random.default_rng(size)
    shape = 2000 * size
    scores = np.where(random.random(shape) < 0.1, -0.7, 0.6) + random.normal(0, 0.1, shape)
    rows = frame(warmth=scores, period=np.arange(shape) // size, fingerprint=None)
    table = means_by(rows.assign(voice=rows.index), ["period"]).query("axis == 'warmth'")
    assert ((table["low"] <= 0.47) & (table["high"] >= 0.47)).mean() >= 0.94


def test_quadrant_shares_are_of_voices():
    rows = heard(author=list("aaabcd"), warmth=[1, 1, 1, 1, -1, -1], competence=[1] * 5 + [-1])
    table = quadrants(rows).query("term == ''").set_index("quadrant")
    assert table["share"].to_dict() == {
        "warm-competent": 0.5,
        "warm-incompetent": 0,
        "cold-competent": 0.25,
        "cold-incompetent": 0.25,
    }
    wilson = stats.binomtest(1, 4).proportion_ci(method="wilson")
    assert tuple(table.loc["cold-competent", ["low", "high"]]) == pytest.approx(wilson)


def test_no_statements_give_empty_tables():
    assert estimate(heard(warmth=[])).empty
    assert quadrants(heard(warmth=[])).empty
