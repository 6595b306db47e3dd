import json
from dataclasses import replace
from datetime import timedelta
from unittest.mock import patch

import pandas as pd
import pytest

from stereometer import Study, UsageError
from stereometer.jobs.ingest.erasure import expire
from stereometer.pipeline.measuring import Measurer
from tests.alerts.planting import PASTED, new_study, plant, said, weeks
from tests.studies import NOW, dump, edit_settings, new_folder

THREAD = "at://did:plc:secretname/post/1"


def within(items, **attributes):
    return [(replace(post, attributes=attributes), *rest) for post, *rest in items]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = new_study(tmp_path_factory.mktemp("planted") / "study")
    plant(folder, within(weeks([0, 1], voices=30), community="ward", term="fall"))
    copies = [said(0, f"regular{n}", "cruel", text=PASTED, noise=-0.1) for n in range(5)]
    others = [said(0, "regular7", "cruel"), said(0, None, "kind"), *copies]
    others = [(replace(post, id=f"forum-{post.id}"), *rest) for post, *rest in others]
    plant(folder, within(others, community="forum"))
    plant(folder, weeks([1], voices=4, authors="homeless"))
    return Study(folder.path)


def test_attributes_are_added_without_scoring_and_last_as_long_as_the_post(tmp_path):
    folder, archive = new_folder(tmp_path / "study"), tmp_path / "posts.jsonl"
    same = {"created_at": "2024-01-01", "text": "Nurses are kind", "thread": THREAD}
    posts = [same | {"id": n, "author": f"a{n}", "flair": f"flair-of-{n}"} for n in "xy"]
    archive.write_text("\n".join(map(json.dumps, posts)))
    study = Study(folder.path)
    study.replay(archive, workers=1)
    with patch.object(Measurer, "measure", side_effect=AssertionError):
        again = study.replay(archive, keep=["flair", "root=thread"], workers=1)
    assert "Kept flair and root" in again.attrs["summary"]
    with pytest.warns(UserWarning, match="came with two values: 2"):
        study.replay(archive, keep="flair=id", workers=1)
    edit_settings(folder, '"nurses"', '"nurses", "midwives"')
    with pytest.warns(UserWarning, match="New terms"):
        assert study.rescore() == 2
    rows = study.table("statements", private=True)
    assert rows["flair"].tolist() == ["flair-of-x", "flair-of-y"]
    assert len({*rows["thread"], *rows["root"]}) == 1
    assert "secretname" not in str(dump(folder, "attributes"))

    study.forget(authors=["ax"])
    assert {row[1] for row in dump(folder, "attributes")[0]} == {"y"}
    assert b"flair-of-x" not in (folder.path / "study.duckdb").read_bytes()
    assert expire(edit_settings(folder, "# retention_days = 90", "retention_days = 9"), now=NOW)
    assert dump(folder, "attributes") == [[]]


def test_another_post_with_the_same_id_lends_no_value(tmp_path):
    folder = new_study(tmp_path / "study")
    first, other = said(0, "ann", "kind"), said(1, "bob", "rude")
    plant(folder, within([first], community="ward"))
    plant(folder, within([(replace(other[0], id=first[0].id), *other[1:])], community="forum"))
    assert [row[-1] for row in dump(folder, "attributes")[0]] == ["ward"]


def test_a_posts_values_are_the_same_in_any_order(tmp_path):
    post, *rest = said(0, "ann", "kind")
    later = replace(post, created_at=post.created_at + timedelta(days=9))
    sightings = [
        *within([(later, *rest)], flair="a", votes="3"),
        *within([(post, *rest)], flair="b"),
        *within([(post, *rest)], flair="c", community="ward"),
    ]
    found = []
    for number, order in enumerate([[[0], [1], [2]], [[2], [1], [0]], [[1, 2, 0]]]):
        folder = new_study(tmp_path / str(number))
        for batch in order:
            plant(folder, [sightings[at] for at in batch])
        found += dump(folder, "attributes")
    assert found[0] == found[1] == found[2]
    assert [row[-1] for row in found[0]] == ["ward", "a", "3"]


def test_the_private_export_reproduces_the_means(planted):
    rows = planted.table("statements", private=True).query("counted")
    voices = rows.groupby(["period", "voice"])["warmth"].mean().groupby("period")
    ours = planted.table("estimates").query("term == '' and axis == 'warmth'")
    assert voices.mean().tolist() == pytest.approx(ours["mean"].tolist())
    assert voices.size().tolist() == ours["voices"].tolist() == [32, 34]
    assert rows["voice"].nunique() == 36
    assert set(rows["kept_term"].dropna()) == {"fall"}
    assert not {"voice", "sentence", "community"} & set(planted.table("statements"))


def test_a_split_is_each_value_on_its_own(planted):
    split = planted.table("estimates", by="community")
    assert list(split) == [*planted.table("estimates"), "community"]
    whole = split.query("term == '' and axis == 'warmth'")
    assert whole["community"].fillna("").tolist() == ["forum", "ward", "ward", ""]
    assert whole["voices"].tolist() == [3, 30, 30, 4]
    assert whole["mean"].iloc[0] == pytest.approx((-0.7 + 0.6 - 0.8) / 3)
    ward = split[split["community"] == "ward"].drop(columns="community").reset_index(drop=True)
    pd.testing.assert_frame_equal(ward, planted.table("estimates", where="community=ward"))
    assert planted.table("estimates", by="source").equals(planted.table("estimates"))


def test_values_of_one_name_are_alternatives_and_names_all_hold(planted):
    assert len(planted.table("statements", where={"community": ["ward", "forum"]})) == 67
    neither = ["community=forum", "term=fall"]
    assert planted.table("statements", where=neither, private=True).empty
    assert planted.table("estimates", where=neither).empty
    assert planted.table("estimates", where=neither, by="community").empty


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("estimates", {"by": "flair"}, "Choose from: source, community, term"),
        ("estimates", {"where": "community=Ward"}, "Did you mean 'ward'"),
        ("estimates", {"where": "community"}, "NAME=VALUE"),
        ("estimates", {"private": True}, "only to statements"),
        ("alerts", {"where": "community=ward"}, "narrows only"),
        ("statements", {"by": "community"}, "splits only"),
    ],
)
def test_what_cannot_be_split_or_narrowed_is_refused(planted, name, options, cause):
    with pytest.raises(UsageError, match=cause):
        planted.table(name, **options)
