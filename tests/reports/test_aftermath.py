"""How pages and briefs speak of lasting shifts, of other moves, and of thin groups."""

import re
from dataclasses import replace
from functools import partial

import pytest

from stereometer.jobs.publish.contents import of_period, of_range
from stereometer.jobs.publish.reports import report
from stereometer.jobs.refresh.results import refreshed_results
from stereometer.reports import headlines, opening
from stereometer.reports.brief import brief_page
from stereometer.reports.chapters import Chapter
from stereometer.reports.spans import TimeSpan
from tests.reports.talk import study_of, text_of
from tests.reports.test_claims import voices
from tests.studies import NOW

# Each group's warmth and voices from the seventh week on. Before that, 50 voices averaged +0.3.
LATER = {
    "teachers": [(-0.2, 50)] * 4,
    "nurses": [(-0.2, 50), *[(0.3, 50)] * 3],
    "pilots": [(-0.2, 50), (-0.2, 1), (-0.2, 50), (-0.2, 50)],
}


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    weeks = {group: [(0.3, 50)] * 6 + later for group, later in LATER.items()}
    weeks["farmers"] = [(0.1, 9)] * 15
    said = [
        replace(each, author=f"{week}{each.author}")
        for group, own in weeks.items()
        for week, (warmth, number) in enumerate(own, 10 - len(own))
        for each in voices(group, warmth, week=week, number=number, spread=0.5)
    ]
    return study_of(tmp_path_factory.mktemp("moved"), said, **{group: [group] for group in weeks})


@pytest.fixture(scope="module")
def study(moved):
    return refreshed_results(moved, now=NOW)


def points(study, period):
    results = of_period(study, "archive", period, {})
    return {each.heading: " ".join(each.lines) for each in opening.points(results)}


def test_a_lasting_shift_stays_in_the_headline_the_table_and_the_brief(moved):
    page, brief = (text_of(report(moved, brief=each, now=NOW)[0]) for each in (False, True))
    for text in (page, brief):
        assert "Pilots and Teachers were still described as colder than before the week" in text
        assert re.search(r"Teachers are still [^:]*: warmth was \+0.30, and is −0.20", text)
    assert re.search(r"Teachers 50 −0.20 [^A-Z]* still colder", page)
    assert "No new shift for Nurses and Farmers." in page
    assert "Farmers (smoothed)" in page
    assert "Teachers (smoothed)" not in page
    assert re.search(r"Farmers 9 too little data no new shift over \d weeks", page)
    assert re.search(r"weeks were tested together \(\d for Farmers\)", page)
    assert "no shift of any size" not in page


def test_a_shift_is_not_forgotten_while_too_few_voices_can_confirm_it(study):
    said = points(study, "2024-W08")
    assert "Pilots were described as colder in the week of 12 February" in said["Earlier shifts"]
    assert "Nurses" not in said["Earlier shifts"]
    assert "Nurses went back to the earlier level" in said["What changed"]


def test_a_spike_is_not_called_a_shift(study):
    changed = points(study, "2024-W07")["What changed"]
    assert "Nurses were described as colder for one week only: warmth fell from +0.30" in changed


@pytest.mark.parametrize(
    ("kind", "headline"),
    [
        ("spike", "Nurses were described as colder for one week only"),
        ("thread", "Counting one very large thread, Nurses were described as colder"),
        ("mix", "A new mix of communities made talk of Nurses look colder"),
        ("season", "As at this time last year, Nurses were described as colder"),
    ],
)
def test_each_other_kind_of_move_is_told_as_what_it_is(study, kind, headline):
    results = of_period(study, "archive", "2024-W07", {})
    alerts = [each | {"kind": kind} for each in results.alerts if each["group"] == "nurses"]
    results = replace(results, alerts=alerts, fates=[])
    assert headlines.headline([results]) == headline
    page = brief_page([Chapter(results)], title="", private=False, stamp="", links=[])
    assert f"{headline}, in the week of 12 February 2024: warmth fell" in page
    assert "That is not counted as a shift." in page
    assert "The shift for" not in page


def test_a_brief_explains_only_what_its_headline_is_about(study):
    long = TimeSpan.between("2023-W48", "2024-W10", within=study.span)
    results = of_range(study, "archive", long)
    spikes = [each for each in results.alerts if each["kind"] == "spike"]
    results = replace(results, alerts=spikes, fates=[])
    assert headlines.headline([results]).startswith("Nurses were described more warmly than")
    brief = partial(brief_page, [Chapter(results)], title="", private=False, stamp="", links=[])
    assert "for one week only" in brief()
    assert re.search(r"The tests covered \d to 6 weeks for 4 groups", brief())
    assert "How each was described" in brief()
    assert "<h2>Why</h2>" not in brief()
    assert "<h2>Why</h2>" in brief(group="nurses")


def test_a_calm_range_says_how_far_its_tests_reached(study):
    span = TimeSpan.between("2024-W01", "2024-W06", within=study.span)
    [changed] = opening.points(of_range(study, "archive", span))[0].lines
    assert "covered 2 weeks for Nurses, 2 weeks for Pilots and 2 weeks for Teachers." in changed
    assert "Farmers could not be tested." in changed
    assert re.search(r"could have missed a jump of less than 0\.[23]\d", changed)
