import io
import re
from datetime import timedelta
from urllib.parse import unquote

import pandas as pd
import pytest

from stereometer import Study
from stereometer.jobs.ingest.erasure import expire
from stereometer.records.live import Gap
from stereometer.storage import gaps
from stereometer.wording import signed
from tests.reports.talk import text_of
from tests.studies import MONDAY, edit_settings


@pytest.fixture(scope="module")
def nurses(said):
    rows = pd.DataFrame([each for each in said if each.counted and each.group == "nurses"])
    return rows.assign(day=7 * rows["week"] + rows["day"])


def by_author(rows):
    return rows.groupby("author")["warmth"].mean()


def differences(path):
    link = re.search(
        r'href="data:[^,]*,([^"]*)" download="[^"]*differences', path.read_text("utf-8")
    )
    return pd.read_csv(io.StringIO(unquote(link[1])), index_col="axis")


def test_a_range_includes_both_days_and_counts_an_author_once(folder, nurses):
    path, index = Study(folder.path).report(start="2024-01-03", end="2024-01-17")
    heard = by_author(nurses[nurses["day"].between(2, 16)])
    assert f"Nurses 80 {signed(heard.mean())} " in text_of(path)
    assert f'href="{path.name}">3–17 January 2024' in index.read_text("utf-8")


def test_a_period_of_another_kind_is_a_range_with_its_alerts(folder):
    path, _ = Study(folder.path).report(period="2024-02")
    assert path.name == "range-2024-02-01_2024-02-29.html"
    assert "Nurses, in the week of 12 February 2024: warmth fell" in text_of(path)
    assert "Nurses were described as colder" in re.search("<h1>.*", path.read_text("utf-8"))[0]


def test_a_range_claims_only_the_dates_that_have_posts(folder):
    study = Study(folder.path)
    path, index = study.report(start="2023-11", end="2024-12")
    text = text_of(path)
    assert text.startswith("1 January – 18 February 2024 · Stereometer")
    assert "dated 1 January – 18 February 2024 (UTC)" in text
    assert "Of 1 November 2023 – 31 December 2024, there are posts only for 1 January – " in text
    assert text.count("December") == 1
    assert "December" not in text_of(index)
    sides = ("nurses@2024-02..2024-12", "teachers@2024-01")
    assert "Comparison · 1 January – 18 February 2024" in text_of(study.report(compare=sides)[0])


def test_a_comparison_explains_itself_and_has_one_page_however_it_is_spelled(folder):
    study = Study(folder.path)
    path, _ = study.report(compare=("nurses", "teachers"), period="2024-W07")
    assert path.name == "compare-nurses-teachers-2024-02-12_2024-02-18.html"
    assert study.report(compare=("NURSES", "Teachers"), period="2024-W07")[0] == path
    assert "are they friendly and honest?" in text_of(path)
    assert "They were not tested, so some may differ by chance" in text_of(path)
    saved = differences(path).loc["warmth"]
    assert list(saved[["first_side", "second_side"]]) == ["Nurses", "Teachers"]
    assert saved["about"] == "Nurses less Teachers · 12–18 February 2024 · Source: archive"


def test_two_ranges_are_compared(folder, nurses):
    path, _ = Study(folder.path).report(compare=("nurses@2024-W07", "nurses@2024-W01..2024-W02"))
    assert "(2024-W07) were described as colder" in text_of(path)
    assert "Said more of Nurses (2024-W07) cruel" in text_of(path)
    late, early = by_author(nurses.query("week == 6")), by_author(nurses.query("week <= 1"))
    warmth = differences(path).loc["warmth"]
    assert warmth["difference"] == pytest.approx(late.mean() - early.mean())
    assert list(warmth[["first_voices", "second_voices", "shared_voices"]]) == [81, 80, 80]


def test_two_terms_are_compared(folder, nurses):
    path, _ = Study(folder.path).report(compare=("Midwives", "term:nurses"), period="2024-W02")
    means = [by_author(rows).mean() for _, rows in nurses.query("week == 1").groupby("term")]
    assert list(differences(path).loc["warmth", ["first", "second"]]) == pytest.approx(means)


@pytest.mark.parametrize("side", ["farmers", "teachers@2020"])
def test_a_thin_side_gets_no_numbers(folder, side):
    text = text_of(Study(folder.path).report(compare=("nurses", side))[0])
    assert "Too little data to compare" in text
    assert "Effect size" not in text


def test_expired_text_keeps_its_page_and_is_named_in_a_range(folder, nurses):
    folder = edit_settings(folder, "# retention_days = 90", "retention_days = 30")
    assert expire(folder, now=MONDAY + pd.Timedelta(days=38))
    study = Study(folder.path)
    mean = signed(by_author(nurses.query("week == 0")).mean())
    assert f"Nurses 80 {mean} " in text_of(study.report(period="2024-W01")[0])
    assert "Missing from this range: 1 week (2024-W01)" in text_of(study.report(end="2024-W02")[0])


def test_a_comparison_warns_only_of_gaps_within_its_sides(folder):
    start = MONDAY + timedelta(weeks=2)
    with folder.store.write() as db:
        gaps.add(db, "archive", Gap("outage", start, start + timedelta(days=3), ""))
    study = Study(folder.path)
    around, _ = study.report(compare=("nurses@2024-W01", "nurses@2024-W07"))
    within, _ = study.report(compare=("nurses@2024-W03", "nurses@2024-W07"))
    assert "not read for 3 days (in the dates compared)" in text_of(within)
    assert "not read for 3 days" not in text_of(around)


def test_a_page_says_which_group_lacks_an_archive_until_it_is_replayed(tmp_path):
    archive = tmp_path / "a.csv"
    archive.write_text("date,text\n2024-01-01,Nurses and pilots\n", "utf-8")
    study = Study.create(tmp_path, groups={"nurses": ["nurses"]})
    study.replay(archive, workers=1)
    with (tmp_path / "study.toml").open("a", encoding="utf-8") as settings:
        settings.write('[groups.pilots]\nterms = ["pilots"]\n')
    # Once above the opening, and once in the methods.
    assert text_of(study.report()[0]).count("1 archive had not been read in full for Pilots") == 2
    study.replay(archive, workers=1)
    assert "had not been read" not in text_of(study.report()[0])
