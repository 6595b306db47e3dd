import numpy as np
import pandas as pd
import pytest

from stereometer.analysis.summary import (
    StatementsWithVoices,
    cluster_tables,
    cluster_windows,
    summarise_range,
)
from stereometer.analysis.themes import follow_themes
from stereometer.config.schema import AnalysisSettings
from stereometer.periods import Period
from stereometer.pipeline.fingerprints import fingerprint

SETTINGS = AnalysisSettings()
KIND, RUDE, CLEVER = ("kind", 0.7, 0.1), ("rude", -0.7, -0.2), ("clever", 0.0, 0.8)


def week(number, *camps, seed=0, author=None):
    """Statements around each camp's place, given as ((word, warmth, competence), voices)."""
    rng = np.random.default_rng([seed, number])
    rows = [
        (f"these people are {word} today", *rng.normal(place, 0.07).clip(-1, 1))
        for (word, *place), voices in camps
        for _ in range(voices)
    ]
    frame = pd.DataFrame(rows, columns=["masked", "warmth", "competence"])
    ids = [f"{number}-{word}-{i}" for (word, *_), voices in camps for i in range(voices)]
    period = Period.parse(f"2024-W{number}")
    return frame.assign(
        period=period.id, created_at=period.start, post_id=ids, author=author or ids,
        fingerprint=None, source="s", instrument="i", group="g", term="t", stance="asserted",
        aspect="trait", counted=True,
    )  # fmt: skip


def cluster(*weeks):
    rows = pd.concat(weeks, ignore_index=True)
    windows = cluster_windows(rows["period"], SETTINGS)
    return cluster_tables(StatementsWithVoices(rows, windows), windows, SETTINGS, terms=False)


@pytest.mark.parametrize("scale", [1, 30])
def test_clusters_are_sized_to_the_data_and_labelled_by_pmi(scale):
    tables = cluster(week(1, (KIND, 60 * scale), (RUDE, 30 * scale)))
    clusters = tables["clusters"]
    assert list(clusters["words"]) == ["kind", "rude"]
    assert list(clusters["warmth"]) == pytest.approx([0.7, -0.7], abs=0.05)
    assert clusters["share"].sum() + tables["clusterings"]["unclustered"][0] == pytest.approx(1)
    assert tables["cells"]["voices"].sum() == 90 * scale


def test_one_account_makes_no_cluster_and_labels_none():
    loud = week(1, (("spam", 0.7, 0.1), 500), (CLEVER, 500), author="loud")
    clusters = cluster(week(1, (KIND, 60), (RUDE, 30)), loud)["clusters"]
    assert list(clusters["words"]) == ["kind", "rude"]


def test_a_thin_period_is_clustered_over_a_stated_window():
    attempts = cluster(*(week(n, (KIND, 15), (RUDE, 10)) for n in range(1, 5)))["clusterings"]
    assert list(attempts["since"]) == ["2024-W01"] * 3 + ["2024-W02"]
    assert list(attempts["voices"]) == [25, 50, 75, 75]
    assert list(attempts["unclustered"].isna()) == [True, True, False, False]


def test_themes_keep_their_identity_and_are_marked():
    tables = cluster(
        week(1, (KIND, 200), (RUDE, 100)),
        week(2, (KIND, 100), (RUDE, 200)),
        week(3, (CLEVER, 100), (RUDE, 200)),
    )
    themes = follow_themes(tables["clusters"], tables["cells"])
    assert list(themes[["period", "theme", "words", "status"]].itertuples(index=False)) == [
        ("2024-W01", 1, "kind", "first"),
        ("2024-W01", 2, "rude", "first"),
        ("2024-W02", 2, "rude", "growing"),
        ("2024-W02", 1, "kind", "shrinking"),
        ("2024-W03", 2, "rude", "steady"),
        ("2024-W03", 3, "clever", "new"),
        ("2024-W03", 1, "kind", "gone"),
    ]


def test_unchanged_talk_is_not_called_new_or_gone():
    near = ("nice", 0.5, 0.2)
    tables = cluster(*(week(n, (KIND, 40), (near, 30), (RUDE, 30)) for n in range(1, 21)))
    assert set(follow_themes(tables["clusters"], tables["cells"])["status"]) == {"first", "steady"}


def test_over_a_range_an_author_counts_once():
    rows = pd.concat([week(n, (KIND, 3), author="ann") for n in (1, 2)] + [week(3, (RUDE, 1))])
    estimates = summarise_range(rows.reset_index(), SETTINGS, "range")["estimates"]
    assert set(estimates["voices"]) == {2}
    assert estimates["mean"][0] == pytest.approx(0, abs=0.1)


def test_a_range_with_no_statements_has_empty_tables():
    tables = summarise_range(week(1, (KIND, 1)).iloc[:0], SETTINGS, "range")
    assert all(table.empty and "group" in table for table in tables.values())


def test_a_theme_is_not_gone_while_many_of_its_voices_remain():
    tables = cluster(week(1, (KIND, 200), (RUDE, 200)), week(2, (KIND, 100), (RUDE, 300)))
    # As if HDBSCAN had missed it.
    clusters = tables["clusters"].query("period == '2024-W01' or words == 'rude'")
    assert "gone" not in set(follow_themes(clusters, tables["cells"])["status"])


def test_a_theme_keeps_its_number_through_a_split_and_a_merger():
    # In the last week the whole lies nearer to where the smaller part was.
    rows = [("1", 1, 0.9, 0.15), ("2", 1, 0.6, 0.0), ("2", 2, 0.3, 0.3), ("3", 1, 0.9, 0.2)]
    clusters = pd.DataFrame(rows, columns=["period", "cluster", "share", "competence"]).assign(
        source="s", instrument="i", group="g", term="", since="", warmth=0.7, radius=0.2, voices=50
    )
    assert list(follow_themes(clusters, cells=clusters).query("cluster > 0")["theme"]) == [
        1,
        1,
        2,
        1,
    ]


def test_one_author_in_many_weeks_labels_no_theme():
    regular = [week(n, (("zanzibar", 0.7, 0.1), 1), author="ann") for n in range(1, 5)]
    others = [week(n, (KIND, 10), (RUDE, 6)) for n in range(1, 5)]
    assert list(cluster(*regular, *others)["clusters"]["words"]) == ["kind", "rude"]


def test_a_terms_themes_count_the_same_voices_as_its_mean():
    text = fingerprint("nobody who has met them could doubt that these people are very kind")
    copies = week(1, (("fine", 0.7, 0.1), 3)).assign(
        fingerprint=text, warmth=0.7, competence=0.1, term=["u", "t", "t"]
    )
    tables = summarise_range(pd.concat([copies, week(1, (KIND, 80))]), SETTINGS, "range")
    means, themes = (
        tables[name].groupby("term")["voices"].first() for name in ("estimates", "clusterings")
    )
    assert means.to_dict() == themes.to_dict() == {"": 81, "t": 81, "u": 1}


def test_two_themes_that_had_merged_go_as_one():
    places = [("1", 1, 0.0), ("1", 2, 0.1), ("2", 1, 0.05), ("3", 1, 0.9)]
    clusters = pd.DataFrame(places, columns=["period", "cluster", "competence"]).assign(
        source="s", instrument="i", group="g", term="", since="", warmth=0.7, radius=0.1, voices=50
    )
    followed = follow_themes(clusters.assign(share=0.5), cells=clusters)
    assert list(followed.query("period == '3'")["status"]) == ["new", "gone"]


def followed(*periods):
    """Each period's clusters, as (warmth, competence, radius, share)."""
    rows = [
        (str(n), i, *each) for n, found in enumerate(periods) for i, each in enumerate(found, 1)
    ]
    columns = ["period", "cluster", "warmth", "competence", "radius", "share"]
    clusters = pd.DataFrame(rows, columns=columns).assign(
        source="s", instrument="i", group="g", term="", since="", voices=lambda c: 200 * c["share"]
    )
    return follow_themes(clusters, cells=clusters)


def test_a_number_never_passes_to_another_place_through_a_merger():
    caring, logical = (0.7, 0.1, 0.1), (0.1, 0.7, 0.1)
    themes = followed(
        [(*caring, 0.5), (*logical, 0.4)],
        [(0.35, 0.45, 0.45, 0.9)],
        [(*caring, 0.6)],
        [(*logical, 0.5), (*caring, 0.4)],
    ).query("cluster > 0")
    assert list(themes["theme"]) == [1, 2, 3, 1, 2, 1]


def test_a_number_stays_at_its_place_however_themes_wander():
    steps = np.random.default_rng(0).normal(0, 0.08, (40, 3, 2)).cumsum(axis=0)
    themes = followed(*([(*place, 0.3, 0.3) for place in places] for places in steps))
    for _, own in themes.query("cluster > 0").groupby("theme"):
        places = own[["warmth", "competence"]].to_numpy()
        assert np.linalg.norm(places - places[0], axis=1).max() <= 0.2


def test_every_theme_that_comes_or_goes_is_accounted_for_once():
    whole, parts = [(0.7, 0.1, 0.1, 0.9)], [(0.7, 0.05, 0.1, 0.6), (0.7, 0.25, 0.1, 0.3)]
    themes = followed(whole, parts, whole, [(-0.7, 0, 0.1, 0.9)])
    assert themes[["period", "theme", "status", "appeared", "into"]].to_numpy().tolist() == [
        ["0", 1, "first", False, 0],
        ["1", 1, "steady", False, 0],
        ["1", 2, "steady", True, 0],
        ["2", 1, "steady", False, 0],
        ["2", 2, "merged", False, 1],
        ["3", 3, "new", True, 0],
        ["3", 1, "gone", False, 0],
    ]
