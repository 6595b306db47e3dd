import re
import shutil
from datetime import timedelta

import joblib
import pandas as pd
import pytest

from stereometer.errors import UsageError
from stereometer.jobs.ingest.forgetting import forget
from stereometer.jobs.publish import periods
from stereometer.jobs.publish.periods import write_due_reports
from stereometer.jobs.publish.reports import report
from stereometer.jobs.refresh import alerts, batches
from stereometer.records import Instrument
from stereometer.reports import chapters
from stereometer.storage import validations
from stereometer.wording import signed
from tests.reports.talk import Said, plant, study_of, text_of, week_of
from tests.studies import MONDAY, NOW, dump


def test_the_opening_says_what_changed_what_did_not_and_what_is_thin(last_week):
    opening = text_of(last_week).partition("groups measured")[0]
    assert "Nurses were described as colder" in opening
    assert "What changed Nurses: warmth fell from +0.4" in opening
    assert "“cruel”" in opening
    assert "15 accounts pasted" in opening
    assert "What did not change No new shift for Teachers. A jump of 0." in opening
    assert "Too little data Farmers had fewer than 10 voices" in opening


def test_the_numbers_are_means_over_voices(last_week, said):
    rows = pd.DataFrame(said).assign(counted=[each.counted for each in said]).query("week == 6")
    # The pasted text is one voice.
    rows["author"] = rows["author"].str.replace(r"bot\d+", "bots", regex=True)
    text = text_of(last_week)
    for heading, group, chosen in [
        ("Means over voices", "nurses", "counted"),
        ("Means over voices", "teachers", "counted"),
        ("not counted above", "nurses", "aspect == 'circumstance'"),
        ("quote or dispute", "nurses", "stance == 'denied'"),
    ]:
        heard = rows[rows["group"] == group].query(chosen).groupby("author")["warmth"].mean()
        row = text.partition(heading)[2].partition(f"{group.capitalize()} ")[2].split()
        assert row[:2] == [str(len(heard)), signed(heard.mean())]
    assert "Farmers 3 too little data" in text
    assert f"Statements about a whole group {len(rows)} " in text
    assert f"Counted {rows['counted'].sum()} " in text
    assert "Denied or disputed 13" in text


def test_themes_and_trends_are_marked(last_week):
    assert "new cruel" in text_of(last_week)
    page = last_week.read_text("utf-8")
    assert "A shift alert in 2024-W07. Collection had gaps." in page
    assert "A campaign alert in 2024-W07." in page


def test_an_alert_has_one_name_and_speaks_of_the_themes_in_the_table(last_week):
    alerts, _, rest = text_of(last_week).partition("Means over voices")
    number, share = re.search(r"theme (\d) \(cruel\) is new, at (\d+%) of voices", alerts).groups()
    assert f"{number} new cruel {share}" in rest
    assert "Themes that" not in alerts
    assert "No copy campaign was found." in alerts
    assert "shift Posts came to describe nurses" in alerts
    assert not re.search(r"\d% to \d", alerts)


@pytest.mark.parametrize("private", [False, True])
def test_pages_written_one_at_a_time_link_to_their_neighbours(tmp_path, private):
    folder = study_of(tmp_path, [week_of("a", week, 1)[0] for week in range(3)], a=["a"])
    pages = {
        n: report(folder, period=f"2024-W0{n}", private=private, now=NOW)[0] for n in (1, 3, 2)
    }
    index = "../index" if private else "index"
    for n, links in {1: [index, "2024-W02"], 2: ["2024-W01", index, "2024-W03"]}.items():
        assert re.findall(r'<a href="([^"]*)\.html">', pages[n].read_text("utf-8")) == links
    assert "← 2024-W02" in text_of(pages[3])


def test_only_a_private_page_quotes_posts(folder):
    [private, _] = report(folder, private=True, now=NOW)
    assert private.parent == folder.private_reports
    assert "nurses are bossy" in text_of(private)
    report(folder, start="2024-W06", now=NOW)
    report(folder, compare=("nurses", "teachers"), now=NOW)
    public = list(folder.reports.glob("*.html"))
    assert len(public) == 4
    for path in public:
        page = path.read_text("utf-8").lower()
        # The last is a word that one author used five times.
        for secret in ("nurses are", "this town", "author0", "private/", "zanzibar"):
            assert secret not in page


def test_figures_are_left_out_to_keep_the_size(folder, last_week, monkeypatch):
    limit = last_week.stat().st_size - 20_000
    monkeypatch.setattr(chapters, "MAX_PAGE_BYTES", limit)
    path = report(folder, output=folder.path / "small.html", now=NOW)[0]
    assert path.stat().st_size < limit + 1_000
    assert "it leaves out" in text_of(path)
    assert "How each group was described" in text_of(path)


def test_a_validation_is_given_in_the_methods(folder, last_week):
    assert "has not been checked against human coding" in text_of(last_week)
    item = {"item": "a", "kept": True, "population": 9, "warmth": 0, "competence": 0, "aspect": ""}
    result = {"measure": "Filter precision", "value": 0.9, "low": 0.8, "high": 0.95, "n": 50}
    with folder.store.write() as db:
        used = [Instrument("i-nurses", "nurses", {})]
        validations.add_sample(
            db, "s", pd.DataFrame([item | {"candidate": True}]), seed=0, instruments=used
        )
        validations.add_results(db, "s", pd.DataFrame([result]), coders=2)
    text = text_of(report(folder, now=NOW)[0])
    assert "2 coders, on a sample of nurses: Filter precision 0.90 (95% interval 0.80 to" in text


def test_an_open_period_a_gap_and_missing_authors_are_warned_of(folder):
    plant(folder, week_of("nurses", 2, 20, author=None), prefix="late")
    text = text_of(report(folder, period="2024-W03", now=MONDAY + timedelta(weeks=2, days=3))[0])
    assert "This week is still open" in text
    assert "was not read for 5 hours (3% of this week)" in text
    assert "15% of the counted posts have no author" in text


def test_sources_are_never_pooled(tmp_path):
    said = [
        Said("nurses", 0, f"a{n}", "kind", warmth, 0, "nurses", source=source)
        for source, warmth in (("bluesky", 0.5), ("x", -0.5))
        for n in range(10)
    ]
    text = text_of(report(study_of(tmp_path, said, nurses=["nurses"]), now=NOW)[0])
    assert "Source: bluesky Where groups stand Nurses: warmth +0.50" in text
    assert "Source: x Where groups stand Nurses: warmth −0.50" in text


def test_pages_are_written_when_due_and_follow_deletions(tmp_path):
    folder = study_of(tmp_path, week_of("a", 0, 1) + week_of("a", 1, 1), a=["a"])

    def due(now=NOW):
        return [path.stem for path in write_due_reports(folder, now=now)]

    assert due(MONDAY + timedelta(weeks=1)) == ["2024-W01", "index"]
    assert due() == ["2024-W01", "2024-W02", "index"]
    assert due() == []
    assert "Too little data to measure any group" in text_of(folder.reports / "2024-W02.html")
    forget(folder, post_ids=["p3", "p4", "p5"], authors=[], now=NOW)
    assert due() == ["2024-W02", "index"]
    assert "0 statements counted" in text_of(folder.reports / "2024-W02.html")
    forget(folder, post_ids=["p0", "p1", "p2"], authors=[], now=NOW)
    assert due() == ["index"]
    assert [path.name for path in folder.reports.iterdir()] == ["index.html"]
    assert "No post in this study" in text_of(folder.reports / "index.html")


def test_results_are_the_same_in_any_batches_and_processes(reported, folder, monkeypatch):
    tables = ("estimates", "quadrants", "facets", "clusterings", "clusters", "cells", "phrases")
    tables += ("alerts", "shift_tests")
    with folder.store.write() as db:
        for name in (*tables, "summarised"):
            db.execute(f"DELETE FROM {name}")
    monkeypatch.setattr(batches, "_BATCH_STATEMENTS", 1)
    monkeypatch.setattr(periods, "_PAGES_A_WORKER", 0.5)
    monkeypatch.setattr(alerts, "_PERIODS_A_WORKER", 1)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    shutil.rmtree(folder.reports)
    path = report(folder, now=NOW)[0]
    assert dump(folder, *tables) == dump(reported, *tables)
    assert path.read_bytes() == (reported.reports / path.name).read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"period": "last week"}, "is not a period"),
        ({"period": "2020-W01"}, "It covers 2024-W01 to 2024-W07"),
        ({"period": "2024-W01", "all": True}, "only one of"),
        ({"all": True, "compare": ("a", "b")}, "takes neither"),
        ({"start": "2024-02", "end": "2024-01"}, "earlier date first"),
        ({"compare": ("nurse", "teachers")}, "Did you mean 'nurses'"),
        ({"compare": ("nurses", "Nurses")}, "Both sides"),
        ({"compare": ("nurses",)}, "two sides"),
    ],
)
def test_wrong_options_are_explained(reported, options, message):
    with pytest.raises(UsageError, match=message):
        report(reported, now=NOW, **options)


def test_the_command_writes_every_period_and_links_them(cli, tmp_path):
    said = week_of("old_people", 0, 12) + week_of("old_people", 2, 12)
    folder = study_of(tmp_path, said, old_people=["old people"])
    printed = cli("report", "--all", "--study", tmp_path).stdout.splitlines()
    names = ["2024-W01.html", "2024-W03.html", "index.html"]
    assert printed == [str(folder.reports / name) for name in names]
    assert 'href="2024-W01.html"' in (folder.reports / "2024-W03.html").read_text("utf-8")
    assert "Old people: warmth" in text_of(folder.reports / "index.html")
