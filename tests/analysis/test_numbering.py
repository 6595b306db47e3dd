import numpy as np
import pandas as pd
import pytest

from stereometer.analysis import numbering


@pytest.mark.parametrize("rows", [0, 1, 300])
@pytest.mark.parametrize("largest", [5, 10**9, 2**62])
def test_keys_of_any_size_are_numbered_as_pandas_numbers_them(rows, largest):
    random = np.random.default_rng(0)
    keys = random.choice(random.integers(largest, size=40), rows)
    assert numbering.ranks(keys).tolist() == pd.factorize(keys, sort=True)[0].tolist()
    assert numbering.by_appearance(keys).tolist() == pd.factorize(keys)[0].tolist()
    assert numbering.stable_order(keys).tolist() == np.argsort(keys, kind="stable").tolist()


def test_cells_are_in_the_order_of_their_keys_whatever_their_type():
    random = np.random.default_rng(0)
    rows = pd.DataFrame(
        {
            "text": random.choice(["b", "a", "c"], 200),
            "category": pd.Categorical(random.choice(["x", "y"], 200), ["y", "unused", "x"]),
            "small": random.choice([7, 0], 200),
            "signed": random.choice([3, -5, 2**40], 200),
        }
    )
    expected = rows.groupby(list(rows), observed=True).ngroup()
    assert numbering.cell_numbers(rows, list(rows)).tolist() == expected.tolist()


def test_a_value_counts_once_for_each_owner():
    owner, values = np.array([0, 2, 0, 0, 2]), np.array([0, 0, 9, 0, 0])
    assert numbering.distinct(owner, values, 4).tolist() == [2, 0, 1, 0]
