import contextlib
import gzip
import io
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer.errors import StereometerError
from stereometer.history.readers.histwords import read_rows, read_vocabulary
from stereometer.history.readers.selection import BadEmbedding, WordSelection
from stereometer.history.readers.series import open_series
from stereometer.history.readers.word2vec import read_word2vec
from tests.history.series import members, npy, save

VECTORS = {"the": [1.0, 2.0, 3.0], "kind": [0.5, -0.25, 0.0], "naïve": [-1.5, 0.125, 8.0]}
FILES = members({"1800": VECTORS})
PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)


def as_text(vectors, *, header=True, end="\n"):
    lines = [f"{len(vectors)} 3"] * header
    lines += [f"{word} {' '.join(map(repr, row))}" for word, row in vectors.items()]
    return (end.join(lines) + end).encode()


def as_binary(vectors, *, end=b"\n"):
    rows = (f"{w} ".encode() + np.array(row, "<f4").tobytes() + end for w, row in vectors.items())
    return b"%d 3\n" % len(vectors) + b"".join(rows)


def read(*paths, wanted=VECTORS, frequent=0, **options):
    with open_series(paths, **options) as series:
        found = {each.period: each.read(wanted, frequent) for each in series}
    return {
        period: dict(zip(each.words, each.matrix.tolist(), strict=True))
        for period, each in found.items()
    }


@st.composite
def damaged(draw, originals):
    data = draw(st.sampled_from(originals))
    start = draw(st.integers(0, len(data)))
    return data[:start] + draw(st.binary(max_size=5)) + data[start + draw(st.integers(0, 9)) :]


@pytest.mark.parametrize("name", ["books", "books.zip"])
@pytest.mark.parametrize(
    "files",
    [
        FILES,
        FILES | {"__MACOSX/sgns/._1800-w.npy": b"junk", "sgns/README-2016.txt": b"Read me"},
        FILES | {"sgns/1800-w.npy": npy(np.asfortranarray(list(VECTORS.values()), ">f4"))},
        FILES | {"sgns/1800-vocab.pkl": pickle.dumps([word.encode() for word in VECTORS])},
        FILES | {"sgns/1800-vocab.pkl": pickle.dumps(tuple(VECTORS))},
        FILES
        | {"sgns/1800-w.npy": FILES["sgns/1800-w.npy"].replace(b"(3, 3), }  ", b"(3L, 3L), }")},
        {"1800.txt": as_text(VECTORS)},
        {"books_1800s.vec": b"\xef\xbb\xbf" + as_text(VECTORS, end=" \r\n")},
        {"1800/glove.txt.gz": gzip.compress(as_text(VECTORS, header=False))},
        {"1800.bin": as_binary(VECTORS)},
        {"1800.bin": as_binary(VECTORS, end=b"")},
    ],
)
@pytest.mark.filterwarnings("error")
def test_every_form_gives_the_same_vectors(tmp_path, name, files):
    assert read(save(tmp_path / name, files)) == {"1800": VECTORS}


def test_the_files_of_a_folder_can_be_named_one_by_one(tmp_path):
    save(tmp_path, members({"1800": VECTORS, "1810": VECTORS}))
    assert read(*tmp_path.glob("sgns/*")) == {"1800": VECTORS, "1810": VECTORS}


def test_the_lower_case_spelling_wins_and_frequent_words_join_the_wanted(tmp_path):
    words = ["Kind", "42", "the", "kind", "KIND", "dog", "Irish", "IRISH"]
    vectors = {word: [float(row), 1.0] for row, word in enumerate(words)}
    found = read(save(tmp_path, members({"1800": vectors})), wanted={"kind", "irish"}, frequent=1)
    assert found["1800"] == {"the": [2, 1], "kind": [3, 1], "irish": [6, 1]}


def test_a_file_with_no_year_needs_one(tmp_path):
    path = save(tmp_path, {"model.bin": as_binary(VECTORS)}) / "model.bin"
    with pytest.raises(StereometerError, match="--year 2013"):
        read(path)
    assert read(path, year=2013) == {"2013": VECTORS}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": b"hello"}, "There are no embeddings"),
        ({"sgns/1800-w.npy": b""}, "has no 1800-vocab.pkl beside it"),
        (FILES | {"sgns/1800-w.npy": npy(np.ones((2, 3)))}, "1800-w.npy: it has 2 rows"),
        (FILES | {"sgns/1800-w.npy": FILES["sgns/1800-w.npy"][:-1]}, "w.npy: it is cut short"),
        (FILES | {"sgns/1800-vocab.pkl": pickle.dumps({"a": 1})}, "pkl: it is not a pickled list"),
        ({"1800.txt": b"1 3\nkind 1 2\n"}, "line 2 is not a word and 3 numbers"),
        ({"1800.txt": b"9 3\nkind 1 2 3\n"}, "promises 9 words, and it has 1"),
        ({"1800.txt": b"1 999999\n"}, "999,999 dimensions"),
        ({"1800.bin": as_binary(VECTORS)[:-4]}, "cut short after 2 words"),
        ({"1800.txt.gz": as_text(VECTORS)}, "could not be unpacked"),
        ({"1800.txt": as_text(VECTORS), "1800.bin": as_binary(VECTORS)}, "both for 1800"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, files, message):
    with pytest.raises(StereometerError, match=message):
        read(save(tmp_path / "books.zip", files))


def test_a_zip_that_was_cut_short(tmp_path):
    path = save(tmp_path / "books.zip", FILES)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(StereometerError, match="not a whole zip file"):
        read(path)


class Touch:
    """Unpickling it creates a file."""

    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return open, (self.path, "w")


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_no_pickle_runs_code(tmp_path, protocol):
    sign = tmp_path / "ran"
    vocabulary = pickle.dumps(["the", "kind", Touch(sign)], protocol)
    for name, data in [("vocab.pkl", vocabulary), ("w.npy", npy(np.full((3, 3), Touch(sign))))]:
        with pytest.raises(StereometerError, match=f"1800-{name}"):
            read(save(tmp_path / "books", FILES | {f"sgns/1800-{name}": data}))
    assert not sign.exists()
    pickle.loads(vocabulary)[2].close()
    assert sign.exists()


@pytest.mark.parametrize("data", [b"(lp20000000\nVa\na.", b"\x80\x02]r\x00\x00\x00\x01."])
def test_a_memo_index_that_would_fill_the_memory_is_refused(data):
    with pytest.raises(BadEmbedding, match="not a pickled list"):
        read_vocabulary(io.BytesIO(data))


def test_python_2_byte_strings_are_read_as_utf_8():
    for data in (b"(lp0\nS'na\\xc3\\xafve'\np1\na.", b"\x80\x02]q\x00U\x06na\xc3\xafveq\x01a."):
        assert read_vocabulary(io.BytesIO(data)) == ["naïve"]


@given(st.lists(st.text(max_size=100)), st.sampled_from(PROTOCOLS))
def test_any_list_of_words_is_read_back(words, protocol):
    # Enough words for long memo indexes, and the first ones again by reference.
    words = [*words, *map(str, range(300)), *words]
    assert read_vocabulary(io.BytesIO(pickle.dumps(words, protocol))) == words


@given(damaged([pickle.dumps(list(VECTORS), protocol) for protocol in PROTOCOLS]))
def test_a_damaged_vocabulary_is_words_or_a_refusal(data):
    with contextlib.suppress(BadEmbedding):
        assert all(isinstance(word, str) for word in read_vocabulary(io.BytesIO(data)))


@given(damaged([FILES["sgns/1800-w.npy"]]))
def test_a_damaged_matrix_is_rows_or_a_refusal(data):
    with contextlib.suppress(BadEmbedding):
        assert len(read_rows(io.BytesIO(data), [2, 0], total=3)) == 2


@given(damaged([as_text(VECTORS), as_text(VECTORS, header=False), as_binary(VECTORS)]))
def test_a_damaged_word2vec_file_is_vectors_or_a_refusal(data):
    with contextlib.suppress(BadEmbedding):
        found = read_word2vec(io.BytesIO(data), WordSelection(VECTORS, 0))
        assert len(found.words) == len(found.matrix)


@given(
    st.dictionaries(
        st.text("abcé-_'", min_size=1, max_size=8),
        st.lists(st.floats(-9, 9, width=32), min_size=3, max_size=3),
        min_size=1,
    ),
    st.sampled_from([as_text, as_binary]),
)
def test_any_word2vec_file_is_read_back(vectors, write):
    found = read_word2vec(io.BytesIO(write(vectors)), WordSelection(vectors, 0))
    assert dict(zip(found.words, found.matrix.tolist(), strict=True)) == vectors


def test_rows_are_picked_from_a_matrix_of_many_blocks():
    matrix = np.arange(1500 * 300.0).reshape(1500, 300)
    rows = [1499, 0, 435, 436, 437, 900]
    assert (read_rows(io.BytesIO(npy(matrix)), rows, total=1500) == matrix[rows]).all()
