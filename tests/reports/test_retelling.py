"""What a brief makes of the sentences that are stored with an alert."""

from dataclasses import replace

import pandas as pd
import pytest

from stereometer.records.alerts import Burst, Causes, Cohort, Mix, Regulars, Share, Shift
from stereometer.reports import plainly, remarks
from stereometer.reports.alerts import by_hand, shift_alert

SHIFT = Shift("warmth", "jump", 0.2, -0.4, -0.5, -0.3, -1.0, 60, ("2024-W01",), ("2024-W02",))
MOVED = Cohort(30, -0.4, -0.5, -0.3, moved=True)
CAUSES = Causes([], [], [], MOVED, MOVED, None, None, False, None, None)
# It has a full stop, and words that an alert's own sentences have.
AWKWARD = Share("St. Louis season. Themes pooled", 0.1, 0.6)
MIX = Mix([AWKWARD], -0.1, -0.2, 0.0, is_shift=False)


def told(shift=SHIFT, group="nurses", more="", **causes):
    alert = shift_alert(shift, replace(CAUSES, **causes), group=group)
    alert = {"group": group, **alert, "explanation": alert["explanation"] + more}
    return list(plainly._reasons(alert))


def cautions(lines):
    return " ".join(line.text for line in lines if line.part == "sure" and line.missed)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "It could be the time of year"),
        ({"shift": replace(SHIFT, season=-0.08)}, "the earlier level was adjusted by −0.08."),
        ({"shift": replace(SHIFT, set_aside=SHIFT.window)}, "thread in the week of 8 January"),
        ({"shift": replace(SHIFT, mix=replace(MIX, is_shift=True))}, f"“{AWKWARD.name}” (60%"),
        ({"regulars": Regulars(12, -0.05)}, "12 authors counted once, the change is −0.05."),
        ({"term": AWKWARD}, f"terms were used: “{AWKWARD.name}” had 60% of voices, up from 10%."),
        ({"anonymous": AWKWARD}, "the way posts were collected may have changed"),
        ({"often_anonymous": True}, "the interval is too narrow"),
        ({"sentence": AWKWARD}, "One statement came from 60% of voices"),
        # As the first release wrote it.
        ({"more": " One statement went from 1% to 60% of voices, in posts too short or too "
            "different to count as copies."}, "One statement went from"),
    ],
)  # fmt: skip
def test_each_caveat_of_an_alert_is_a_caution_of_its_brief(options, expected):
    assert expected in cautions(told(**options))


def test_corrections_by_hand_are_a_caution():
    row = {"term": "", "axis": "warmth", "period": "2024-W02", "voices": 60, "corrections": 2}
    said = by_hand(SHIFT, pd.DataFrame([row | {"mean": -0.1}]), min_voices=10)
    assert "2 corrections by hand. Uncorrected, mean warmth was −0.10" in cautions(told(more=said))


def test_a_name_with_a_full_stop_stays_whole():
    communities, within, *_ = told(replace(SHIFT, cause=MIX), themes=[AWKWARD])
    assert communities.text.endswith(f"changed for “{AWKWARD.name}” (60%, up from 10%).")
    assert (
        within.text
        == "Within communities, warmth changed by −0.10, which does not make it a shift."
    )
    thread, *_ = told(replace(SHIFT, cause=Burst(40, -0.4, 20, 0.2)), group="st._Louis_fans")
    assert "described St. Louis fans as colder than usual" in thread.text


def test_voices_both_in_a_thread_and_outside_it_are_accounted_for():
    for outside, expected in {20: "average +0.20.", 25: "(5 of them also spoke in it)."}.items():
        assert told(replace(SHIFT, cause=Burst(40, -0.4, outside, 0.2)))[1].text.endswith(expected)


def test_an_unknown_sentence_is_kept_as_it_stands():
    assert remarks.retold("Words used {here} are new.") == "Words used {here} are new."
