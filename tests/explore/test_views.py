"""The app has no numbers of its own: each view's are those of an export or a report."""

import shutil
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from stereometer import StereometerError, Study, UsageError
from stereometer.analysis.copies import bear_on_copies, copy_sets
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.erasure import expire
from stereometer.jobs.publish.comparison import Side, comparison_chapters
from stereometer.jobs.publish.contents import of_range
from stereometer.jobs.refresh.results import refreshed_results
from stereometer.records import AXES
from stereometer.reports.results import PLACE
from stereometer.reports.spans import TimeSpan
from tests.reports.talk import Said, plant, study_of, text_of, week_of
from tests.studies import MONDAY, NOW, edit_settings

DESCRIBE = """
INSERT INTO attributes
SELECT source, id, created_at, period, unnest(['community', 'thread']),
       unnest([['north', 'south', 'east'][1 + (hash(id) % 3)::INT], md5(period || hash(id, 1) % 9)])
FROM posts WHERE hash(id, 2) % 10 > 0
"""


@pytest.fixture(scope="module")
def study(reported, tmp_path_factory):
    """With communities and threads, some posts with no author, and a second source."""
    path = shutil.copytree(reported.path, tmp_path_factory.mktemp("described") / "study")
    folder = StudyFolder.open(path)
    others = week_of("nurses", 6, 30, source="forum") + week_of("nurses", 6, 5, author=None)
    plant(folder, others, "q")
    with folder.store.write() as db:
        db.execute(DESCRIBE + "; UPDATE revisions SET revision = revision + 1")
    return Study(path)


def by_axis(table):
    return table.sort_values("axis", kind="stable", ignore_index=True) if "axis" in table else table


def same(view, exported, where):
    rows = exported.query(f"source == 'archive' and {where}").reset_index(drop=True)
    assert len(rows)
    assert_frame_equal(*map(by_axis, (view.table, rows)), check_dtype=False)


def test_a_periods_views_are_its_exported_rows(study):
    week, own = {"start": "2024-W07", "end": "2024-02-18"}, "period == '2024-W07'"
    estimates = study.table("estimates")
    same(study.select(**week).view("map"), estimates, f"{own} and term == ''")
    same(study.select(**week).view("terms"), estimates, own)
    split = study.table("estimates", by="community")
    same(study.select(**week).view("attributes"), split, f"{own} and term == ''")
    same(
        study.select(groups="nurses").view("trends"), estimates, "group == 'nurses' and term == ''"
    )
    same(study.select(**week).view("alerts"), study.table("alerts"), own)
    same(study.select(**week).view("statements"), study.table("statements"), own)


@pytest.mark.parametrize("name", ["community", "thread"])
def test_a_narrowed_trend_is_the_narrowed_export(study, name):
    where = {name: [*study.table("statements", private=True)[name].dropna().unique()[:2]]}
    view = study.select(where=where, start="2024-01-03").view("trends")
    same(view, study.table("estimates", where=where), "term == ''")


def test_another_stance_or_aspect_gives_the_exported_facet(study):
    facets = study.table("facets").query("source == 'archive'").set_index("facet")
    for facet, filters in {
        "disputed": {"stances": ["reported", "denied"]},
        "circumstance": {"aspects": "circumstance"},
    }.items():
        view = study.select(start="2024-W07", **filters).view("map")
        columns = ["mean", "low", "high", "voices"]
        np.testing.assert_allclose(view.table[columns], facets.loc[facet, columns])
        assert any("does not count" in note for note in view.notes)


def test_a_range_has_the_means_themes_and_words_of_its_report(study):
    results = refreshed_results(StudyFolder.open(study.path), now=NOW)
    span = TimeSpan.between("2024-01-10", None, within=results.span)
    reported = of_range(results, "archive", span).groups
    shown = study.select(start="2024-01-10").view("themes").results.groups
    for theirs, ours in zip(reported, shown, strict=True):
        assert [ours.place[c] for c in PLACE] == pytest.approx([theirs.place[c] for c in PLACE])
        assert ours.phrases["counted"] == [
            {key: row[key] for key in ("phrase", "voices", *AXES)}
            for row in theirs.phrases["counted"]
        ]
        themes = [
            [(row["size"], row["words"]) for row in group.theme_searches[0].themes]
            for group in (ours, theirs)
        ]
        assert themes[0] == themes[1]
    assert shown[0].theme_searches[0].themes


def test_a_comparison_has_the_differences_of_its_report(study):
    folder = StudyFolder.open(study.path)
    results = refreshed_results(folder, now=NOW)
    sides = [
        Side.parse(text, folder, span=results.span, study=results.span)
        for text in ("nurses@2024-W07", "teachers")
    ]
    chapter = comparison_chapters(results, *sides, private=False, by=None)[0]
    first, second = study.select(groups="nurses", start="2024-W07"), study.select(groups="teachers")
    view = first.view("compare", versus=second)
    assert_frame_equal(view.table, pd.DataFrame(chapter.differences))
    assert_frame_equal(pd.DataFrame(view.details["at_one_mix"]), pd.DataFrame(chapter.at_one_mix))
    assert view.details["words"]() == chapter.marks
    assert not any("in common" in note for note in view.notes)
    overlapping = first.view("compare", versus=study.select(groups="nurses"))
    assert f"have {first.read().total} statements in common" in " ".join(overlapping.notes)


def test_history_is_that_of_the_report(tmp_path):
    said = week_of("women", 0, 30) + week_of("men", 0, 40) + week_of("men", 1, 20)
    said += [Said("women", 0, f"a{n}", "charming", 0.5, 0.1, "women") for n in range(5)]
    study = Study(study_of(tmp_path, said, women=["women"], men=["men"]).path)
    view = study.select(groups="women").view("history")
    (tmp_path / "section.html").write_text(view.details["section"](), encoding="utf-8")
    section = text_of(tmp_path / "section.html")
    card = section[section.index("Place among") : section.index("Top traits in books")]
    assert "charming (14%" in card
    assert card in text_of(study.report(start="2024-W01")[0])
    assert set(view.table["group"]) == {"women"}


def test_each_theme_word_and_campaign_opens_exactly_its_statements(study):
    week = study.select(groups="nurses", start="2024-W07")
    [group] = week.view("themes").results.groups
    themes = group.theme_searches[0].themes
    sizes = [week.read(theme=number).total for number in range(len(themes) + 1)]
    assert sum(sizes) == group.place["statements"]
    for theme in themes:
        said = {row["masked"].split()[3] for row in week.read(theme=theme["theme"]).statements}
        assert theme["words"].split(", ")[0] in said
    masked = week.view("statements").table.query("counted")["masked"]
    assert week.read(word="kind").total == masked.str.contains("kind").sum()
    assert week.read(word="kin").total == week.read(word="not kind").total == 0
    pasted = study.select(start="2024-W07").read(copied=True)
    assert (pasted.total, {row["group"] for row in pasted.statements}) == (15, {"teachers"})


def test_a_burst_is_the_largest_thread(study):
    week = study.select(groups="nurses", start="2024-W07")
    rows = week.view("statements", private=True).table.query("counted")
    [thread] = {row["attributes"]["thread"] for row in week.read(burst=True).statements}
    voices = rows.groupby("thread")["voice"].nunique()
    assert voices[thread] == voices.max()
    assert week.read(burst=True).total == (rows["thread"] == thread).sum()
    assert "no author" in " ".join(week.view("trends").notes)


def test_views_follow_new_posts_erasures_attributes_and_corrections(folder):
    study, week = Study(folder.path), {"start": "2024-W07", "end": "2024-W07"}

    def check():
        study.select().view("map")
        same(study.select(**week).view("terms"), study.table("estimates"), "period == '2024-W07'")

    check()
    copy = Said("nurses", 6, "a", "kind", 0.5, 0.1, "nurses", ending=" to all who come by at night")
    for author in "ab":
        plant(folder, [replace(copy, author=author), replace(copy, week=1)], author)
        check()
    study.forget(posts=["a0"])
    check()
    study.correct("b0", reason="Irony.", grades={"warmth": -8})
    check()
    assert "without 1 correction" in " ".join(study.select().view("map").notes).lower()
    with folder.store.write() as db:
        db.execute(DESCRIBE)
    assert study.select(where="community=north").view("map").table["voices"].min() > 0


def test_an_expired_period_keeps_its_means_and_a_range_says_what_it_lacks(folder):
    study, first = Study(folder.path), {"start": "2024-W01", "end": "2024-W01"}
    before = [study.select(**first).view("map").table, study.select().view("trends").table]
    whole = study.select(groups="nurses").view("map").table["statements"][0]
    folder = edit_settings(folder, 'period = "week"', 'period = "week"\nretention_days = 1')
    expire(folder, now=MONDAY + timedelta(days=9))
    assert_frame_equal(study.select(**first).view("map").table, before[0], check_dtype=False)
    assert_frame_equal(study.select().view("trends").table, before[1])
    after = study.select(groups="nurses").view("map")
    assert after.table["statements"][0] == whole - 82
    assert "1 week (2024-W01) whose text has expired" in after.notes[0]


@pytest.mark.parametrize("name", ["map", "trends", "themes", "terms", "attributes", "alerts"])
def test_a_selection_with_nothing_in_it_has_an_empty_table_and_no_figure(study, name, tmp_path):
    for nothing in (study.select(start="2030"), study.select(stances="question", start="2024-01")):
        if name != "alerts" or nothing.choices()["days"][0].year == 2030:
            assert nothing.view(name).table.empty
            with pytest.raises(StereometerError, match="no figure"):
                nothing.save(name, tmp_path / "figure.svg")


def test_a_saved_report_has_only_the_selection_and_says_so(study, tmp_path):
    page = tmp_path / "page.html"
    denied = study.select(groups="nurses", stances="denied")
    denied.save("map", page)
    text, [mean, _] = text_of(page), denied.view("map").table["mean"]
    assert f"{abs(mean):.2f}" in text
    assert "does not count" in text
    assert "Teachers" not in text
    assert "forum" not in text
    forum = study.select(groups="nurses", source="forum")
    forum.save("compare", page, versus=study.select(groups="nurses"), brief=True)
    assert "Nurses (forum" in text_of(page)


def test_a_wrong_view_says_what_would_do(study, tmp_path):
    every, one = study.select(), study.select(groups="nurses")
    for call, message in [
        (lambda: every.view("pie"), "Choose from: map"),
        (lambda: every.view("compare"), "takes --versus"),
        (lambda: every.view("compare", versus=one), "one group"),
        (lambda: one.view("compare", versus=one), "Both sides are the same"),
        (lambda: every.view("attributes", by="author"), "No stored post has that attribute"),
        (lambda: every.read(theme=1), "one group"),
        (lambda: every.read(search="word " * 101), "up to 100 words"),
        (lambda: every.save("map", tmp_path / "map.gif"), "End the file's name"),
        (lambda: every.save("trends", tmp_path / "a.svg"), "Select one of: nurses, teachers"),
        (lambda: every.save("map", study.path / "reports/index.html"), "keeps a file of its own"),
    ]:
        with pytest.raises(UsageError, match=message):
            call()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 2**32))
def test_the_fingerprints_that_are_not_held_never_change_the_copies(seed):
    random = np.random.default_rng(seed)
    prints = random.integers(0, 256, (30, 65), np.uint8)[random.integers(30, size=150)]
    changed = random.random(prints.shape) < random.choice([0, 0.1, 0.25, 0.4, 1], (150, 1))
    prints = np.where(changed, random.integers(0, 256, prints.shape, np.uint8), prints)
    prints[:, 0] = random.choice([0, 0, 128], 150)
    needed = bear_on_copies(prints, np.arange(150) >= 100)
    needed[:100] |= bear_on_copies(prints[:100], np.ones(100, bool))
    chosen, scores = random.random(150) < 0.7, random.choice([0, 0.1, 0.5], (150, 2))
    every = pd.Series([each.tobytes() for each in prints], dtype=object)
    sets = [np.arange(150, 300), np.arange(150, 300)]
    for each, known in zip(sets, (chosen, chosen & needed), strict=True):
        each[known] = copy_sets(every[known], np.zeros(known.sum(), np.int64), scores[known])
    sets = [pd.factorize(each)[0] for each in sets]
    assert sets[0].tolist() == sets[1].tolist()
    assert not needed.all()
