import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.errors import StereometerError
from stereometer.history.word_lists import read_norms, read_traits, word_lists
from tests.history.series import new_study


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("lists") / "list.csv"

    def saved(data):
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    return saved


@pytest.mark.parametrize(
    "text",
    [
        "kind\nlazy\n",
        "\ufeffKind \r\n\r\nLAZY\r\nkind\r\nhard to please",
        "kind, lazy",
        'Traits\n"kind",1\n"lazy",2\n',
        "My list\n\nid;trait\n1;kind\n2;lazy\n",
    ],
)
def test_traits_as_people_save_them(saved, text):
    assert read_traits(saved(text)) == ["kind", "lazy"]


@pytest.mark.parametrize(
    "text",
    [
        ",Word,V.Mean.Sum\n1,null,4.5\n2,Kind,1\n3,kind,8\n",
        "\ufeffword;valence\r\nnull;4,5\r\nkind;8\r\nKind;1\r\n",
    ],
)
def test_norms_are_centred_and_null_is_a_word(saved, text):
    assert read_norms(saved(text)) == {"null": -0.5, "kind": 3}


@pytest.mark.parametrize(
    ("read", "data", "message"),
    [
        (read_traits, "", "has no words"),
        (read_traits, "hard to please", "has 0 words"),
        (read_norms, "kind\nlazy\n", "no header with the columns `Word` and `V.Mean.Sum"),
        (read_norms, "Word,V.Mean.Sum\nkind,7\nlazy,-2\n", "line 3: the valence '-2'"),
    ],
)
def test_a_fault_is_named(saved, read, data, message):
    with pytest.raises(StereometerError, match=message):
        read(saved(data))


@given(st.sampled_from([b"", b"Word,V.Mean.Sum\n"]), st.binary() | st.text('ab15,;."\n\r'))
def test_any_file_is_a_list_or_a_refusal(saved, head, body):
    path = saved(head + (body if isinstance(body, bytes) else body.encode()))
    with contextlib.suppress(StereometerError):
        assert all(word.split() == [word] for word in read_traits(path))
    with contextlib.suppress(StereometerError):
        assert all(-4 <= valence <= 4 for valence in read_norms(path).values())


def test_lists_default_to_the_lexicon_and_settings_are_relative_to_the_study(tmp_path):
    lists = word_lists(new_study(tmp_path / "plain"))
    assert {"kind", "lazy", "pompous"} <= set(lists.traits)
    assert lists.valence["cruel"] < 0 < lists.valence["kind"]

    folder = new_study(tmp_path / "own", history={"norms": "norms.csv"})
    (folder.path / "norms.csv").write_text("Word,V.Mean.Sum\nkind,8\ntable,5\n")
    assert word_lists(folder).words == ["kind", "table"]
    assert word_lists(folder).traits == ("kind",)
