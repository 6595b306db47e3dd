"""Simulated coders, whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from stereometer.validation.agreement import alpha, compare

PRECISION, RECALL = "Filter precision", "Filter recall, among candidates"
TRUE_RECALL = "Filter recall, among all mentions"

# The worked example of Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability".
PUBLISHED = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]


def sample(kept, dropped, *, populations=(1_000, 9_000), scores=0.5):
    is_kept = np.arange(kept + dropped) < kept
    columns = {"kept": is_kept, "population": np.where(is_kept, *populations), "aspect": "trait"}
    return pd.DataFrame(columns).assign(candidate=True, warmth=scores, competence=scores)


def coded(*coders):
    """Each coder is a mapping from a question to its answers, in the order of the items."""
    frames = [pd.DataFrame(each).assign(coder=name) for name, each in enumerate(coders)]
    answers = pd.concat(frames).reset_index(names="item")
    columns = ["item", "coder", "keep", "warmth", "competence", "aspect"]
    return answers.reindex(columns=columns).astype({"keep": float, "aspect": "str"})


def figures(items, answers):
    return compare(items, answers).set_index("measure")


def test_alpha_matches_the_published_example():
    cells = [(i, v) for row in PUBLISHED for i, v in enumerate(row) if v != "."]
    given = pd.DataFrame(cells, columns=["item", "value"]).astype(int)
    assert alpha(given[["value"]], given["item"]).value == pytest.approx(0.849, abs=5e-4)
    nominal = pd.get_dummies(given["value"]).astype(float)
    assert alpha(nominal, given["item"]).value == pytest.approx(0.743, abs=5e-4)


def test_recall_is_weighted_by_the_size_of_each_stratum():
    keep = [1] * 80 + [0] * 20 + [1] * 10 + [0] * 90
    found = figures(sample(100, 100), coded({"keep": keep}))
    assert found.loc[PRECISION, "value"] == 0.8
    assert found.loc[RECALL, "value"] == pytest.approx(800 / (800 + 900))


def test_mentions_that_were_never_candidates_have_a_weight_of_their_own():
    items = sample(100, 100)
    items.loc[150:, ["candidate", "population"]] = False, 50_000
    keep = [1] * 80 + [0] * 20 + [1] * 5 + [0] * 45 + [1] + [0] * 49
    found = figures(items, coded({"keep": keep}))["value"]
    assert found[RECALL] == pytest.approx(800 / (800 + 900))
    assert found[TRUE_RECALL] == pytest.approx(800 / (800 + 900 + 1000))
    assert np.isnan(figures(items, coded({"keep": keep[:150]})).loc[TRUE_RECALL, "value"])


def test_an_earlier_releases_sample_gives_recall_only_among_candidates():
    found = figures(sample(10, 10).assign(candidate=None), coded({"keep": [1] * 20}))
    assert list(found.filter(like="recall", axis=0).index) == [RECALL]


def test_rows_left_uncoded_do_not_tilt_the_weights():
    keep = [1] * 80 + [0] * 20 + [1] * 2 + [0] * 18
    found = figures(sample(100, 100), coded({"keep": keep}))
    assert found.loc[RECALL, ["value", "n"]].tolist() == pytest.approx([800 / 1700, 120])


def test_the_majority_decides_and_a_tie_is_half():
    answers = coded({"keep": [1, 1, 0, 1]}, {"keep": [1, 1, 0, 0]}, {"keep": [0, 1, 1]})
    assert figures(sample(4, 0), answers).loc[PRECISION, "value"] == 2.5 / 4


def test_a_flawless_small_sample_does_not_claim_certainty():
    perfect = {"keep": [1] * 15 + [0] * 15, "warmth": np.arange(30) - 7}
    found = figures(sample(15, 15), coded(perfect, perfect)).dropna()
    shown = found.filter(regex="Filter|between coders", axis=0)
    assert shown["value"].tolist() == shown["high"].tolist() == [1] * 5
    assert (shown["low"] < 0.9).all()


def test_too_little_data_gives_no_number():
    few = {"keep": [1, 0, 1], "warmth": [1, 2, 3]}
    found = figures(sample(3, 0, scores=[0.1, 0.2, 0.3]), coded(few, few))
    assert found.filter(regex="recall|alpha|rho", axis=0)["value"].isna().all()


def test_scores_are_compared_only_where_coders_take_a_side():
    items = sample(4, 1, scores=[0.5, -0.5, 0.5, 0.5, 0.5])
    answers = coded({"warmth": [6, 6, -1, 4, -9], "aspect": ["trait"] * 3 + ["appearance"] * 2})
    found = figures(items, answers)[["value", "n"]]
    assert found.loc["Scores with the coders' sign on warmth (share)"].tolist() == [2 / 3, 3]
    assert found.loc["Aspects that match the coders' (share)"].tolist() == [3 / 4, 4]


def test_estimates_centre_on_the_truth_and_intervals_cover_it():
    """80% of kept and 10% of dropped items are right. A grade is 2 parts signal to 1 of noise."""
    truth = {
        PRECISION: 0.8,
        RECALL: 800 / (800 + 900),
        "Agreement between coders on warmth (Krippendorff's alpha)": 1 / 1.25,
        # From Pearson's r between the score and the mean of two grades, for normal variables.
        "Scores against coders on warmth (Spearman's rho)": (
            6 / np.pi * np.arcsin(1 / np.sqrt(2 * 1.125) / 2)
        ),
    }
    rng = np.random.default_rng(7)
    runs = []
    for _ in range(80):
        signal = rng.normal(size=200)
        items = sample(100, 100, scores=(signal + rng.normal(size=200)) / 6)
        keep = rng.random(200) < np.where(items["kept"], 0.8, 0.1)
        grades = [np.where(keep, 2 * signal + rng.normal(size=200), np.nan) for _ in range(2)]
        runs.append(
            figures(items, coded({"keep": keep, "warmth": grades[0]}, {"warmth": grades[1]}))
        )
    for measure, true in truth.items():
        found = pd.DataFrame([run.loc[measure] for run in runs])
        assert found["value"].mean() == pytest.approx(true, abs=0.03), measure
        assert ((found["low"] <= true) & (true <= found["high"])).mean() >= 0.88, measure
        assert (found["high"] - found["low"]).mean() < 5.5 * found["value"].std(), measure
