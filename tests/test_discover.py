"""Finding groups in invented posts."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import stereometer
from stereometer import StereometerWarning, Study, UsageError
from stereometer.analysis.ranking import chances, rank_terms
from stereometer.config.groups import Group
from stereometer.pipeline.discovery.kinds import Usage
from stereometer.pipeline.discovery.kinship import kindred_groups

BEEKEEPERS = [
    "I met some beekeepers who live nearby.",
    "Ask the farmers and beekeepers about it.",
    "This is for beekeepers who rent.",
    "Beekeepers are so kind.",
    "Beekeepers are very patient.",
]
TOASTERS = ["Toasters are useless.", "Toasters are so stupid.", "I sell toasters which work."]
PASTED = "Lawyers are greedy and dishonest, and everyone in this whole town has known it for years."


def archive(folder, posts, name="posts.jsonl"):
    """Each post is an id, an author and a text. None has a date."""
    lines = [json.dumps({"id": str(id_), "author": by, "text": text}) for id_, by, text in posts]
    (folder / name).write_text("\n".join(lines))
    return folder / name


def by_many(texts):
    return [(number, f"writer{number}", text) for number, text in enumerate(texts)]


def test_people_are_told_from_things_and_verbs():
    texts = [
        *BEEKEEPERS,
        *TOASTERS,
        *["Who knows who did it?", "We met companies who are hiring, as companies are."] * 5,
        *["Tall people are calm.", "He is tall.", "The reason people are late is rain."] * 3,
        *["The French are proud.", "Deaf people are funny.", "I like the blind date."],
    ]
    kinds = {"beekeepers", "farmers", "tall people", "deaf people", "the french"}
    assert set(Usage(texts).kinds()) == kinds


def test_an_author_counts_once_and_so_do_copies(tmp_path):
    posts = by_many([*BEEKEEPERS, *TOASTERS, *[PASTED] * 4, f"{PASTED} #truth"])
    posts += [(f"n{n}", "ann", f"Nurses are {word}.") for n, word in enumerate(["kind", "caring"])]
    found = stereometer.discover(archive(tmp_path, posts + posts))
    assert found[["term", "voices", "statements"]].to_numpy().tolist() == [
        ["beekeepers", 2, 2],
        ["lawyers", 1, 5],
        ["nurses", 1, 2],
    ]
    assert found["warmth"][1] < 0 < found["warmth"][2]
    assert not found.attrs["sampled"]


def test_a_sample_is_announced_scaled_up_and_the_same_in_any_order(tmp_path):
    posts = by_many(["Nurses are so kind."] * 900 + ["Lawyers are so rude."] * 300)
    with pytest.warns(StereometerWarning, match="estimates from a sample"):
        found, backwards, other = (
            stereometer.discover(archive(tmp_path, each), sample=100, seed=seed)
            for each, seed in [(posts, 0), (posts[::-1], 0), (posts, 1)]
        )
    assert found.attrs["sampled"]
    assert found["voices"].tolist() == pytest.approx([900, 300], rel=0.35)
    assert found.equals(backwards)
    assert not found.equals(other)


def test_a_thin_sample_gives_counts_but_no_means():
    rows = pd.DataFrame({"term": ["nurses", "cooks"], "weight": [9.0, 1], "stands_for": [18.0, 1]})
    same = dict.fromkeys(["speaker", "author", "post_id", "period", "stance"], "a")
    same["created_at"] = pd.Timestamp("2024-01-01", tz="UTC")
    found = rank_terms(rows.assign(**same, fingerprint=None, warmth=0.5, competence=0.5))
    assert found.fillna(-9).to_numpy().tolist() == [
        ["nurses", 9, 18, -9, -9],
        ["cooks", 1, 1, 0.5, 0.5],
    ]


def test_chances_spend_the_budget_and_never_pass_one():
    found = chances(np.array([100.0, 1, 3]), np.array([2.0, 4, 4]), 6)
    assert found.tolist() == [1, 0.25, 0.75]


def test_a_study_is_offered_terms(tmp_path):
    study = Study.create(tmp_path / "study", groups={"old": ["old people"]})
    texts = ["Old people are kind.", "Pensioners are kind.", "Young people are kind."]
    found = stereometer.discover(archive(tmp_path, by_many(texts)), study=study)
    assert found[["term", "group", "listed"]].to_numpy().tolist() == [
        ["old people", "old", True],
        ["pensioners", "old", False],
        ["young people", "", False],
    ]


@pytest.mark.parametrize(
    ("term", "kin"),
    [("ladies", ["women"]), ("college women", ["women"]), ("white women", []), ("men", [])],
)
def test_an_opposite_or_a_subgroup_is_not_suggested(term, kin):
    assert kindred_groups(term, {"women": Group(terms=("women",))}) == kin


def test_the_command_gives_a_header_and_a_reason_when_it_finds_nothing(tmp_path):
    command = [
        sys.executable,
        "-m",
        "stereometer",
        "discover",
        archive(tmp_path, by_many(TOASTERS)),
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == "term,voices,statements,warmth,competence\n"
    assert "No generalisation about people was found in 3 posts" in done.stderr


def test_a_sample_of_nothing_is_refused(tmp_path):
    with pytest.raises(UsageError, match="sample"):
        stereometer.discover(tmp_path, sample=0)
