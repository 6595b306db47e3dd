import numpy as np
import pandas as pd
import pytest

from stereometer.analysis.estimates import estimate, largest_threads, quadrants
from stereometer.analysis.threads import effective_voices
from tests.alerts.planting import frame


def threaded(likeness, *, periods=1, threads=12, size=10):
    """Statements whose true mean is 0, with this share of their variance between threads."""
    random = np.random.default_rng(0)
    thread = np.arange(periods * threads).repeat(size)
    tone = np.sqrt(likeness) * random.normal(size=periods * threads)[thread]
    warmth = 0.3 * (tone + np.sqrt(1 - likeness) * random.normal(size=len(thread)))
    numbers = dict.fromkeys(["voice", "post_id"], np.arange(len(thread)))
    return frame(period=thread // threads, thread=thread, warmth=warmth, **numbers)


def warmth(statements):
    return estimate(statements).query("axis == 'warmth' and term == ''")


def coverage(statements):
    return warmth(statements).eval("low <= 0 <= high").mean()


@pytest.mark.parametrize("likeness", [0.1, 0.3])
def test_intervals_hold_the_mean_though_threads_agree(likeness):
    statements = threaded(likeness, periods=300)
    assert 0.92 <= coverage(statements) <= 0.98
    assert coverage(statements.assign(thread=None)) < 0.89


def test_threads_widen_intervals_and_change_no_mean_or_count():
    statements = threaded(0.5)
    for table, same in ((estimate, ["mean", "voices", "sd"]), (quadrants, ["share", "voices"])):
        now, plain = table(statements), table(statements.drop(columns="thread"))
        pd.testing.assert_frame_equal(now[same], plain[same])
        assert now.eval("high - low").iloc[0] > 1.3 * plain.eval("high - low").iloc[0]


def test_voices_that_share_no_thread_keep_their_interval():
    statements = threaded(0.5, size=1)
    pd.testing.assert_frame_equal(estimate(statements), estimate(statements.assign(thread=None)))


def test_threads_that_wholly_agree_are_worth_about_a_voice_each():
    assert 11 < warmth(threaded(1))["effective_voices"].item() < 16


@pytest.mark.parametrize("scores", [[0.5], [0.5, 0.5, 0.5], [-1, 0.2, 1]])
def test_one_thread_alone_is_worth_between_one_voice_and_all(scores):
    [found] = effective_voices(scores, [0] * len(scores), [7] * len(scores))
    assert 1 <= found <= len(scores)


def test_the_names_of_threads_change_nothing_when_voices_speak_in_several():
    statements = threaded(0.3, periods=3)
    statements = statements.assign(voice=statements["voice"] // 3)
    renamed = statements.assign(thread=-statements["thread"] - 1)
    for table in (estimate, largest_threads):
        pd.testing.assert_frame_equal(table(statements), table(renamed))
