import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from threading import Event

import pandas as pd
import pytest

import stereometer
from stereometer import StereometerError, StereometerWarning, Study
from stereometer.jobs.ingest import replaying
from tests.live.studies import wait_for
from tests.studies import MONDAY


def archive(path, *said):
    rows = [
        {"id": str(number), "created_at": MONDAY.isoformat(), "author": author, "text": text}
        for number, (author, text) in enumerate(said)
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


@pytest.fixture
def study(tmp_path):
    return Study.create(tmp_path / "s", groups={"nurses": ["nurses"]})


def test_an_estimate_is_the_mean_over_voices(study, tmp_path):
    said = [("loud", "Nurses are rude")] * 30 + [(f"a{n}", "Nurses are kind") for n in range(11)]
    study.replay(archive(tmp_path / "a.jsonl", *said), workers=1)
    rude, kind = stereometer.score(["Nurses are rude", "Nurses are kind"])["warmth"]
    row = study.table("estimates").query("term == '' and axis == 'warmth'").squeeze()
    assert (row["voices"], row["statements"]) == (12, 41)
    assert row["mean"] == pytest.approx((rude + 11 * kind) / 12, abs=0.01)
    assert row["low"] < row["mean"] < row["high"]


def test_a_group_added_halfway_leaves_the_others_alone(study, tmp_path):
    posts = archive(tmp_path / "a.jsonl", ("a", "Nurses are kind"), ("b", "Pilots are brave"))
    study.replay(posts, workers=1)
    before = study.table("statements")
    with (study.path / "study.toml").open("a", encoding="utf-8") as settings:
        settings.write('\n[groups.pilots]\nterms = ["pilots"]\n')
    study.replay(posts, workers=1)
    after = study.table("statements")
    assert sorted(after["group"]) == ["nurses", "pilots"]
    assert after[after["group"] == "nurses"].reset_index(drop=True).equals(before)


def test_status_lists_a_renamed_group_that_is_still_in_its_totals(study, tmp_path):
    study.replay(archive(tmp_path / "a.jsonl", ("a", "Nurses are kind")), workers=1)
    settings = study.path / "study.toml"
    settings.write_text(settings.read_text("utf-8").replace(".nurses]", ".carers]"), "utf-8")
    counted = {each["group"]: each["counted"] for each in study.status()["groups"]}
    assert counted == {"carers": 0, "nurses": 1}


def test_a_bad_line_is_a_warning_and_the_rest_goes_in(study, tmp_path):
    posts = archive(tmp_path / "a.jsonl", ("a", "Nurses are kind"))
    posts.write_text(posts.read_text("utf-8") + "{broken\n", "utf-8")
    with pytest.warns(UserWarning, match="line 2") as caught:
        result = study.replay(posts, workers=1)
    assert result[["posts", "bad_lines"]].to_numpy().tolist() == [[1, 1]]
    assert study.status()["statements"] == 1
    assert (caught[0].category, caught[0].filename) == (StereometerWarning, __file__)
    assert result.attrs.items() >= {"stored": 1, "statements": 1, "clean": False}.items()
    result.to_parquet(tmp_path / "result.parquet")


def test_raising_in_the_progress_callback_cancels_and_keeps_what_was_done(
    study, tmp_path, monkeypatch
):
    class Cancel(Exception):
        pass

    def cancel(now):
        seen.append(now)
        if now.posts >= 3:
            raise Cancel

    monkeypatch.setattr(replaying, "_COMMIT_SECONDS", 0)
    seen = []
    # The long names make several chunks of the file.
    said = [(str(n) * 2**19, f"Nurses are kind {n}") for n in range(9)]
    posts = archive(tmp_path / "a.jsonl", *said)
    with pytest.raises(Cancel):
        study.replay(posts, workers=1, progress=cancel)
    assert (seen[-1].step, seen[-1].total) == ("Reading", posts.stat().st_size)
    assert study.status()["posts"] == seen[-1].posts < 9

    rest = study.replay(posts, workers=1)
    assert (rest["state"].item(), rest.attrs["stored"]) == ("resumed", 9 - seen[-1].posts)


def test_a_monitor_in_a_thread_keeps_others_out_until_it_is_stopped(study):
    stop = Event()
    with ThreadPoolExecutor() as threads:
        try:
            running = threads.submit(study.run, stop=stop)
            wait_for((study.path / "monitor.owner").exists)
            with pytest.raises(StereometerError, match="already running"):
                study.run(once=True)
        finally:
            stop.set()
    assert running.result() == study.run(once=True)
    assert not running.result().failed_jobs


def test_no_alerts_is_not_taken_for_no_change(study, tmp_path):
    assert "nothing was tested" in study.alerts().summary()
    study.replay(archive(tmp_path / "a.jsonl", ("a", "Nurses are kind")), workers=1)
    found = study.alerts()
    assert (len(found.alerts), len(found.shift_tests)) == (0, 2)
    assert found.summary().endswith("0 ran; 2 had too few voices.")


def test_inspect_gives_counts_and_each_post(tmp_path):
    seen = []
    path = archive(tmp_path / "a.jsonl", ("ann", "One"), ("bob", "Two"))
    found = stereometer.inspect(path, each_post=seen.append)
    assert (found.format, found.posts, found.first) == ("plain", 2, MONDAY)
    assert [(post["author"], post["text"]) for post in seen] == [("ann", "One"), ("bob", "Two")]


def test_a_studys_settings_serve_without_its_database(study, tmp_path):
    (settings := tmp_path / "settings").mkdir()
    (settings / "study.toml").write_bytes((study.path / "study.toml").read_bytes())
    found = stereometer.extract("Nurses and teachers work hard", study=settings, pattern="Subject")
    assert found["group"].tolist() == ["nurses"]
    assert [path.name for path in settings.iterdir()] == ["study.toml"]


def test_score_and_extract_take_one_text_or_a_studys_groups(tmp_path):
    pilots = Study.create(tmp_path, groups={"pilots": ["pilots"]})
    assert stereometer.extract("Pilots are brave").empty
    assert stereometer.extract("Pilots are brave", study=pilots)["kept"].tolist() == [True]
    named = stereometer.score("Pilots are brave", study=pilots)
    assert named["warmth"].item() == stereometer.score("Nurses are brave")["warmth"].item()


def test_mistakes_name_their_fix(study, tmp_path):
    with pytest.raises(StereometerError, match="stereometer init"):
        Study(tmp_path / "nowhere")
    with pytest.raises(StereometerError, match="already holds a study"):
        Study.create(study.path)
    with pytest.raises(StereometerError, match="Choose from: statements"):
        study.table("authors")
    with pytest.raises(StereometerError, match="Item 1 of `texts` is nan"):
        stereometer.score(["Nurses are kind", float("nan")])


def test_the_scores_of_a_series_line_up_with_it():
    posts = pd.DataFrame({"text": ["Nurses are rude", "Nurses are kind"]}).iloc[::-1]
    posts["warmth"] = stereometer.score(posts["text"])["warmth"]
    assert posts.loc[0, "warmth"] < 0 < posts.loc[1, "warmth"]


def test_files_may_be_listed_and_dates_may_be_dates(study, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "a.csv").write_text("text\nNurses are kind\n", "utf-8")
    study = Study("~/s")
    study.replay(tmp_path.glob("*.csv"), date=date(2024, 1, 3), workers=1)
    assert study.table("statements")["period"].tolist() == ["2024-W01"]
    pages = study.report(start="2024-01-02", end="2024")
    assert study.report(start=pd.Timestamp("2024-01-02"), end=2024) == pages


@pytest.mark.parametrize(
    ("call", "fix"),
    [
        (lambda s: stereometer.score(pd.DataFrame({"text": ["a"]})), "Pass one column"),
        (lambda s: stereometer.extract({"text": ["a"]}), "Pass one column"),
        (lambda s: stereometer.score("a", study=3), "must be a Study"),
        (lambda s: Study(s.path / "study.toml"), "Name the folder"),
        (lambda s: Study(None), "must be a path"),
        (lambda s: Study.create(s.path / "study.toml"), "Name a new folder"),
        (lambda s: Study.create(s.path / "t", groups=["nurses"]), "must be a dictionary"),
        (lambda s: Study.create(s.path / "t", groups={}), "groups: This is empty"),
        (lambda s: s.train_history(pd.DataFrame({"text": ["a"]})), "to_parquet"),
        (lambda s: s.replay(s.path.glob("*.jsonl")), "`files` is empty"),
        (lambda s: s.replay("a.csv", workers="2"), "whole number"),
        (lambda s: s.replay("a.csv", mapping="text=body"), "must be a dictionary"),
        (lambda s: s.replay("a.csv", progress=True), "must be a function"),
        (lambda s: stereometer.extract("a", pattern="verb"), "Choose from: adjective"),
        (lambda s: s.backfill("March", "2024-03-31"), "Give a day"),
        (lambda s: s.import_history("a.txt", year=99), "from 1000 to 9998"),
        (lambda s: s.train_history(seed=-1), "Choose from 0"),
        (lambda s: s.train_history(s.path.glob("*.jsonl")), "`files` is empty"),
        (lambda s: s.export("estimates", s.path / "study.toml"), "keeps a file of its own"),
        (lambda s: s.table(None), "must be text"),
        (lambda s: s.forget(posts=123), "a list of texts"),
    ],
)
def test_an_argument_of_the_wrong_kind_gets_its_fix(study, call, fix):
    with pytest.raises(StereometerError, match=fix):
        call(study)
