"""An import against the paper's method, done the slow way: a word and a label at a time."""

import math
from functools import cache
from itertools import combinations, pairwise
from statistics import correlation, mean

import numpy as np
import pytest
from scipy import stats

from stereometer.history.analysis.mac import Profile
from stereometer.history.corpora import read_corpus
from stereometer.history.importing import import_embeddings
from stereometer.history.pages.page import write_history_page
from stereometer.storage import history
from tests.history.series import (
    DECADES,
    LABELS,
    NOUNS,
    RATINGS,
    TRAITS,
    members,
    new_study,
    planted,
    planted_traits,
    save,
    save_lists,
)

SERIES = planted()
SCOPES = {"traits": TRAITS, "words": TRAITS + NOUNS}
# In 1820 men have two labels of five, which is too few.
COVERED = [decade for decade in DECADES if decade != "1820"]
PAIRS = [("women", "men"), ("men", "women")]


@cache
def cosine(decade, first, second):
    a, b = SERIES[decade][first].tolist(), SERIES[decade][second].tolist()
    return sum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b)


@cache
def macs(decade, group, scope):
    labels = [label for label in LABELS[group] if SERIES[decade][label].any()]
    return {
        word: sum(cosine(decade, word, label) for label in labels) / len(labels)
        for word in SCOPES[scope]
        if SERIES[decade][word].any()
    }


@cache
def differences(decade, group, versus, scope):
    if decade:
        own, other = macs(decade, group, scope), macs(decade, versus, scope)
        return {word: own[word] - other[word] for word in own}
    each = [differences(decade, group, versus, scope) for decade in COVERED]
    found = {word: [one[word] for one in each if word in one] for word in SCOPES[scope]}
    return {word: mean(some) for word, some in found.items() if 2 * len(some) >= len(COVERED)}


def top(size, *key):
    return sorted(differences(*key), key=differences(*key).get, reverse=True)[:size]


def pearson(first, second):
    both = [word for word in first if word in second]
    return correlation([first[word] for word in both], [second[word] for word in both])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("planted")
    folder, archive = new_study(path / "study"), save(path / "books.zip", members(SERIES))
    import_embeddings(folder, [archive], **save_lists(path))
    archive.unlink()
    return folder


@pytest.fixture(scope="module")
def rows(folder):
    tables = read_corpus(folder, "books")

    def rows(name, **where):
        table = tables[name]
        for column, value in where.items():
            table = table[table[column] == value]
        return table

    return rows


def test_the_raw_macs_leave_out_words_and_labels_that_are_all_zeros(folder):
    with folder.store.read() as db:
        found = history.mac(db).set_index(["period", "group", "word"])["mac"].to_dict()
    assert found == pytest.approx(
        {
            (decade, group, word): mac
            for decade in DECADES
            for group in LABELS
            for word, mac in macs(decade, group, "words").items()
        }
    )


def test_coverage_counts_the_labels_and_traits_with_vectors(rows):
    men = rows("profiles", group="men")
    assert men["labels"].tolist() == [4, 5, 2, 5, 5, 5]
    assert men["covered"].tolist() == [decade in COVERED for decade in DECADES]
    for scope in SCOPES:
        assert rows("periods")[scope].tolist() == [len(macs(d, "men", scope)) for d in DECADES]


def test_the_planted_traits_come_out_on_top_and_their_valence_rises(rows):
    for decade in COVERED:
        found = rows("associates", group="women", scope="traits", period=decade)
        assert set(found["word"][:10]) == set(planted_traits(decade))
    slope = rows("slopes", group="women", scope="traits", top=10).iloc[0]
    assert slope["slope"] == pytest.approx(2 * 8 / 119, abs=0.001)
    assert slope["p"] < 0.001


@pytest.mark.parametrize("scope", SCOPES)
@pytest.mark.parametrize(("group", "versus"), PAIRS)
class TestAgainstTheSlowWay:
    def test_top_words_over_all_time_and_by_decade(self, rows, group, versus, scope):
        found = rows("associates", group=group, scope=scope)
        assert set(found["period"]) == {"", *COVERED}
        for decade, listed in found.groupby("period"):
            key = decade, group, versus, scope
            assert listed["word"].tolist() == top(50, *key)
            expected = [differences(*key)[word] for word in top(50, *key)]
            assert listed["difference"].tolist() == pytest.approx(expected)

    @pytest.mark.parametrize("size", [10, 50])
    def test_overlap_valence_and_slope(self, rows, group, versus, scope, size):
        where = {"group": group, "scope": scope, "top": size}
        tops = {decade: top(size, decade, group, versus, scope) for decade in ["", *COVERED]}
        assert rows("overlap", **where).set_index("period")["overlap"].to_dict() == {
            later: len({*tops[earlier]} & {*tops[later]}) / size
            for earlier, later in pairwise(DECADES)
            if earlier in tops and later in tops
        }
        valence = {key: mean(RATINGS[word] - 5 for word in each) for key, each in tops.items()}
        found = rows("valence", **where).set_index("period")["valence"].to_dict()
        assert found == pytest.approx(valence)
        line = stats.linregress([int(d) / 10 for d in COVERED], [valence[d] for d in COVERED])
        slope = rows("slopes", **where).iloc[0]
        assert (slope["slope"], slope["p"]) == pytest.approx((line.slope, line.pvalue), abs=1e-9)

    def test_correlations_within_a_group(self, rows, group, versus, scope):
        found = rows("stability", group=group, scope=scope).set_index(["since", "period"])
        assert found["r"].to_dict() == pytest.approx(
            {
                (a, b): pearson(macs(a, group, scope), macs(b, group, scope))
                for a, b in combinations(DECADES if group == "women" else COVERED, 2)
            }
        )

    def test_correlations_between_groups(self, rows, group, versus, scope):
        expected = {d: pearson(macs(d, group, scope), macs(d, versus, scope)) for d in COVERED}
        found = rows("similarity", group=group, scope=scope).set_index("period")["r"].to_dict()
        assert found == pytest.approx(expected | {"": mean(expected.values())})


def drawn_macs(decade, group):
    """For each of the bootstrap's draws of labels, every word's MAC."""
    labels = sorted(LABELS[group])
    found = np.array([[SERIES[each][label].any() for label in labels] for each in DECADES])
    empty = np.zeros((len(DECADES), 0))
    weights = Profile.of(labels, found, empty, empty, min_labels=3).weights[DECADES.index(decade)]
    words = list(macs(decade, group, "words"))
    return words, weights @ [[cosine(decade, word, label) for word in words] for label in labels]


def test_intervals_are_the_middle_of_the_analyses_redone_on_each_draw_of_labels(rows):
    (words, men), (_, women) = drawn_macs("1830", "men"), drawn_macs("1830", "women")
    ratings = np.array([RATINGS[word] - 5 for word in words])
    first = words.index(top(1, "1830", "men", "women", "words")[0])
    where = {"group": "men", "scope": "words", "period": "1830"}
    for found, draws in [
        (rows("associates", rank=1, **where), (men - women)[:, first]),
        (
            rows("valence", top=50, **where),
            [ratings[d.argsort()[-50:]].mean() for d in men - women],
        ),
        (
            rows("similarity", **where),
            [np.corrcoef(each)[0, 1] for each in zip(men, women, strict=True)],
        ),
    ]:
        ordered = sorted(draws)
        assert ordered[4] < ordered[-5]
        assert found[["low", "high"]].iloc[0].tolist() == pytest.approx(
            [ordered[4], ordered[-5]], abs=1e-5
        )


def test_a_single_label_gives_raw_figures_without_intervals(tmp_path):
    folder = new_study(tmp_path / "study", groups={"girls": {"history_labels": ["girl"]}})
    import_embeddings(folder, [save(tmp_path / "books", members(SERIES))], **save_lists(tmp_path))
    tables = read_corpus(folder, "books")
    girls = tables["associates"].query("group == 'girls'")
    assert set(girls["period"]) == {"", *DECADES[1:]}
    assert girls["low"].isna().all()
    assert tables["groups"].set_index("group")["versus"].to_dict() == {
        "women": "men",
        "men": "women",
        "girls": "",
    }


def test_a_word_that_the_latest_decade_lacks_keeps_its_macs(tmp_path):
    labels = dict.fromkeys(LABELS["women"], (2.0, 0))
    series = {
        "1800": labels | {"wigmaker": (3, 4), "kettle": (0, 1)},
        "1810": labels | {"modem": (4, 3), "kettle": (1, 0)},
    }
    folder = new_study(tmp_path / "study")
    import_embeddings(folder, [save(tmp_path / "books", members(series))])
    with folder.store.read() as db:
        found = history.mac(db).set_index(["period", "word"])["mac"]
    assert found.drop(list(labels), level="word").to_dict() == pytest.approx(
        {
            ("1800", "wigmaker"): 0.6,
            ("1800", "kettle"): 0,
            ("1810", "modem"): 0.8,
            ("1810", "kettle"): 1,
        }
    )


def test_a_tiny_embedding_keeps_its_macs_and_withholds_every_figure(tmp_path):
    text = b"woman 1 0\nwomen 0 2\nshe 0 0\nher nan 1\nkind 3 0\nlazy inf 1\nrude 0 0\n"
    folder = new_study(tmp_path / "study")
    stored = import_embeddings(folder, [save(tmp_path / "tiny", {"1990.txt": text})])
    assert stored.withheld == {"women": ["1990"], "men": ["1990"]}
    with folder.store.read() as db:
        traits = history.mac(db).query("trait")
    assert traits[["word", "mac", "covered"]].to_numpy().tolist() == [["kind", 0.5, False]]
    assert "Withheld in every period" in write_history_page(folder).read_text(encoding="utf-8")
