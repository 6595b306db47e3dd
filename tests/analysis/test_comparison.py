import numpy as np
import pandas as pd
import pytest
from scipy import stats

from stereometer.analysis.comparison import compare


def side(scores, authors):
    voice = np.arange(len(scores))
    columns = {"warmth": scores, "competence": 0.0, "voice": voice, "post_id": voice}
    return pd.DataFrame(columns | {"author": [f"{authors}{each}" for each in voice]})


def interval(first, second):
    return list(compare(first, second).set_index("axis").loc["warmth", ["low", "high"]])


def test_separate_authors_give_welchs_interval_and_hedges_g():
    random = np.random.default_rng(0)
    a, b = random.normal(0.2, 0.3, 400), random.normal(0, 0.2, 300)
    expected = stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    assert interval(side(a, "a"), side(b, "b")) == pytest.approx(list(expected), abs=0.001)
    row = compare(side(a, "a"), side(b, "b")).iloc[0]
    g = stats.ttest_ind(a, b).statistic * np.sqrt(1 / 400 + 1 / 300) * (1 - 3 / (4 * 698 - 1))
    reach = 1.96 * np.sqrt(1 / 400 + 1 / 300 + g**2 / 1400)
    assert row["effect"] == pytest.approx(g)
    assert row["shared_voices"] == 0
    assert [row["effect_low"], row["effect_high"]] == pytest.approx(
        [g - reach, g + reach], abs=0.02
    )


@pytest.mark.parametrize("sign", [1, -1])
def test_the_same_authors_give_the_paired_interval(sign):
    random = np.random.default_rng(1)
    own = random.normal(0, 0.2, 400)
    a, b = own + random.normal(0.1, 0.15, 400), sign * own + random.normal(0, 0.15, 400)
    expected = stats.ttest_rel(a, b).confidence_interval()
    assert interval(side(a, "a"), side(b, "a")) == pytest.approx(list(expected), abs=0.001)
    assert set(compare(side(a, "a"), side(b, "a"))["shared_voices"]) == {400}


def test_a_side_with_too_few_voices_gives_no_interval():
    many = side([0.1, 0.2, 0.3], "a")
    assert compare(many, side([0.5], "b"))[["low", "effect"]].isna().all(axis=None)
    assert compare(many, many.iloc[:0])["difference"].isna().all()


def test_voices_that_all_agree_leave_doubt_and_no_effect_size():
    row = compare(side([0.5] * 10, "a"), side([0.4] * 10, "b")).iloc[0]
    assert row["low"] < 0 < row["difference"] < row["high"]
    assert np.isnan(row["effect"])
