import numpy as np
import pytest
from scipy import stats

from stereometer.analysis.comparison import compare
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


def test_separate_authors_compare_as_in_welchs_test():
    first, second = np.linspace(-0.2, 0.8, 200), np.linspace(-0.6, 0.6, 150)
    sides = [
        heard(warmth=scores, author=[f"{name}{n}" for n in range(len(scores))])
        for name, scores in [("a", first), ("b", second)]
    ]
    row = compare(*sides).iloc[0]
    welch = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert (row["low"], row["high"]) == pytest.approx(welch, abs=0.001)
    assert row["effect"] == pytest.approx(0.3 / 0.317, abs=0.01)
    assert row["effect_low"] == pytest.approx(row["effect"] - 0.223, abs=0.01)
    assert row["shared_voices"] == 0


def test_authors_on_both_sides_are_compared_with_themselves():
    random = np.random.default_rng(0)
    habit, authors = random.normal(0, 0.3, 200), [f"a{n}" for n in range(200)]
    first, second = (habit + step + random.normal(0, 0.15, 200) for step in (0.05, 0))
    row = compare(heard(warmth=first, author=authors), heard(warmth=second, author=authors)).iloc[0]
    paired = stats.ttest_rel(first, second).confidence_interval()
    assert (row["low"], row["high"]) == pytest.approx(paired, abs=0.004)
    assert row["shared_voices"] == 200


def test_a_side_with_too_few_voices_gives_no_interval():
    many = heard(warmth=[0.1, 0.2, 0.3])
    assert compare(many, heard(warmth=[0.5]))[["low", "effect"]].isna().all(axis=None)
    assert compare(many, heard(warmth=[]))["difference"].isna().all()
