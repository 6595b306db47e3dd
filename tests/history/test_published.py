"""The paper's tables, and the real vocabulary, traits and norms behind them."""

from statistics import mean

import numpy as np
import pandas as pd
import pytest

from stereometer.config.groups import BASELINES, baselines, default_groups
from stereometer.history.analysis.published import compare, published
from stereometer.history.corpora import Replication, read_corpus
from stereometer.history.importing import import_embeddings
from stereometer.history.readers.histwords import read_vocabulary
from stereometer.history.word_lists import read_norms, read_traits
from tests.history.series import new_study, npy, save

# The real 1800 has vectors for this many words, which come first.
USABLE = 13_045


@pytest.fixture(scope="module")
def data(shared_data):
    return shared_data / "history"


@pytest.fixture(scope="module")
def vocabulary(data):
    with (data / "1800-vocab.pkl").open("rb") as stream:
        return read_vocabulary(stream)


def test_each_of_the_papers_groups_has_its_lists_and_a_default_group_like_it():
    paper, groups = published(), default_groups()
    named = baselines(groups)
    assert sorted(named.values()) == sorted(BASELINES) == sorted(paper.top["group"])
    assert paper.by_decade["traits"].map(len).tolist() == [10] * 14 * 5
    pairs = {named[name]: named[groups[name].versus] for name in named}
    assert pairs == dict(paper.top[["group", "versus"]].to_numpy())
    assert all(len(groups[name].history_labels) >= 8 for name in named)


def test_the_norms_give_all_14_valences_of_table_1(data):
    norms, top = read_norms(data / "warriner-norms.csv.gz"), published().top
    found = [mean(norms[trait] for trait in ten) for ten in top["traits"]]
    assert len(found) == 14
    assert found == pytest.approx(top["valence"].tolist(), abs=0.00501)


def test_400_traits_are_usable(data, vocabulary):
    traits, norms = read_traits(data / "traitlist.txt"), read_norms(data / "warriner-norms.csv.gz")
    assert len({*traits} & {*norms} & {*vocabulary}) == 400


def test_an_import_of_the_real_1800_vocabulary(data, vocabulary, tmp_path):
    assert len(vocabulary) == 100_000
    assert vocabulary[:3] == ["the", "of", "to"]
    matrix = np.zeros((len(vocabulary), 16))
    matrix[:USABLE] = np.random.default_rng(0).normal(size=(USABLE, 16))
    for word in ("woman", "women", "she", "her", "girl", "charming"):
        matrix[vocabulary.index(word), 0] = 50
    files = {"1800-vocab.pkl": (data / "1800-vocab.pkl").read_bytes(), "1800-w.npy": npy(matrix)}
    folder = new_study(tmp_path / "study")
    lists = {"traits": data / "traitlist.txt", "norms": data / "warriner-norms.csv.gz"}
    stored = import_embeddings(folder, [save(tmp_path / "real", files)], **lists)

    rated = {*read_norms(lists["norms"])} & {*vocabulary[:USABLE]}
    counts = stored.periods[["traits", "words"]].iloc[0].tolist()
    assert counts == [len(rated & {*read_traits(lists["traits"])}), len(rated)]
    top = read_corpus(folder, "real")["associates"].query("group == 'women' and rank == 1")
    assert set(top["word"]) == {"charming"}


def test_a_corpus_is_compared_figure_by_figure():
    ten = published().top.set_index("group")["traits"]["Women"]
    tables = {
        "associates": {"period": "", "rank": range(1, 12), "word": ["x", "y", "z", *ten[:8]]},
        "valence": {"top": [10, 50], "period": "", "valence": [1.0, 3.0]},
        "stability": {"since": ["1800", "1810"], "period": ["1810", "1850"], "r": [0.9, 0.5]},
        "similarity": {"period": ["1900"], "r": [0.8]},
    }
    tables = {
        name: pd.DataFrame(table).assign(group="she", scope="traits")
        for name, table in tables.items()
    } | {"groups": pd.DataFrame({"group": ["she"], "versus": ["he"]})}
    figures = compare(tables, {"she": "Women", "he": "Men"})
    assert figures.dropna()[["table", "figure", "published", "found"]].to_numpy().tolist() == [
        [1, "traits", 10, 7],
        [1, "valence", 1.15, 1.0],
        [3, "r_1810", 0.93, 0.9],
        [3, "mean", 0.87, 0.7],
        [3, "min", 0.67, 0.5],
        [3, "max", 0.96, 0.9],
        [4, "r_1900", 0.84, 0.8],
    ]
    assert Replication(figures).summary().startswith("Table 1, traits: on average 7.0 of the ten")
    assert compare(tables, {"she": "Women", "he": "Old"}).empty
