import bz2
import gzip
import io
import json
import lzma
import random
import struct
import tarfile
import tracemalloc
import zipfile

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from stereometer.collector.archives.archive import UnreadableArchive, read_posts
from stereometer.collector.archives.filetypes import json_values
from stereometer.records.archives import Tally
from stereometer.text import RECORD_BYTES
from tests.archives.samples import jsonl, plain, read, write

RANDOM = random.Random(1)
# Incompressible enough that every compressor makes several blocks.
RECORDS = [plain(n, f"é {RANDOM.randbytes(150).hex()}") for n in range(1500)]
DATA = jsonl(*RECORDS)
TEXTS = [record["text"] for record in RECORDS]


def tar(files):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as bundle:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            bundle.addfile(entry, io.BytesIO(data))
    return out.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as bundle:
        for name, data in files.items():
            bundle.writestr(name, data)
    return out.getvalue()


def long_window(data):
    parameters = zstandard.ZstdCompressionParameters(window_log=31)
    packer = zstandard.ZstdCompressor(compression_params=parameters).compressobj()
    return packer.compress(data) + packer.flush()


def zst_blocks(data):
    lines, out = data.splitlines(), b""
    for start in range(0, len(lines), 256):
        rows, index, offset = lines[start : start + 256], b"", 0
        for row in rows:
            index += struct.pack("<II", offset, len(row))
            offset += len(row)
        frame = zstandard.compress(struct.pack("<I", len(rows)) + index + b"".join(rows))
        out += struct.pack("<I", len(frame)) + frame
    return out


def halves(data):
    middle = data.index(b"\n", len(data) // 2) + 1
    return {"a/1.json": data[:middle], "a/._1.json": b"\0\5", "a/2.json": data[middle:]}


PACKERS = {
    "none": bytes,
    "gz": gzip.compress,
    "gz, joined": lambda data: gzip.compress(data[:999]) + gzip.compress(data[999:]),
    "bz2": lambda data: bz2.compress(data, 1),
    "xz": lambda data: lzma.compress(data, preset=0),
    "zst": long_window,
    "zst, joined": lambda data: zstandard.compress(data[:999]) + zstandard.compress(data[999:]),
    "zst_blocks": zst_blocks,
    "zip": lambda data: zipped(halves(data)),
    "zip, stored": lambda data: zipped(halves(data), zipfile.ZIP_STORED),
    "tar": lambda data: tar(halves(data)),
    "tar.gz": lambda data: gzip.compress(tar(halves(data))),
    "tar of gz": lambda data: tar({n: gzip.compress(d) for n, d in halves(data).items()}),
    "tar of zip": lambda data: tar({"day.zip": zipped(halves(data))}),
}


@pytest.mark.parametrize("kind", PACKERS)
def test_any_packing_is_recognised_by_content(tmp_path, kind):
    posts, tally = read(tmp_path, PACKERS[kind](DATA))
    assert [post.text for post in posts] == TEXTS
    assert tally.clean


@pytest.mark.parametrize("kind", PACKERS)
def test_a_truncated_archive_is_partial_and_its_start_is_kept(tmp_path, kind):
    packed = PACKERS[kind](DATA)
    posts, tally = read(tmp_path, packed[: len(packed) * 3 // 4 + 7])
    assert tally.partial
    assert len(posts) > len(TEXTS) / 2
    assert [post.text for post in posts] == TEXTS[: len(posts)]


def test_a_cut_zip_is_read_past_a_large_file_that_is_refused(tmp_path):
    packed = zipped({"photo": RANDOM.randbytes(2**20), "1.json": jsonl(plain(1))})
    posts, tally = read(tmp_path, packed[:-30])
    assert (len(posts), tally.faults[-1]) == (1, "it ends early; download or copy it again")


def test_a_tar_cut_between_two_files_is_partial(tmp_path):
    data = tar({"1.json": jsonl(plain(1)), "2.json": jsonl(plain(2))})
    posts, tally = read(tmp_path, data[:1024])
    assert (len(posts), tally.partial) == (1, True)


def test_a_wrong_checksum_is_reported(tmp_path):
    packed = gzip.compress(tar({"1.json": DATA}))
    _, tally = read(tmp_path, packed[:-8] + bytes(4) + packed[-4:])
    assert "damaged" in tally.faults[0]


@pytest.mark.parametrize("kind", PACKERS)
def test_damage_anywhere_never_raises_anything_else(tmp_path, kind):
    packed = PACKERS[kind](jsonl(*RECORDS[:6]))
    chance = random.Random(kind)
    for _ in range(40):
        data = bytearray(packed)
        data[chance.randrange(min(len(data), 4000))] = chance.randrange(256)
        try:
            posts, _ = read(tmp_path, data[: chance.choice([None, chance.randrange(len(data))])])
        except UnreadableArchive:
            continue
        assert len(posts) <= 6


def test_a_bundle_names_the_file_of_each_problem_and_reads_the_rest(tmp_path):
    files = {"README.txt": b"Some notes.\n", "1.json": jsonl(plain(1), b"{oops")}
    posts, tally = read(tmp_path, zipped(files))
    assert len(posts) == 1
    assert tally.problems == ["1.json, line 2: it is not valid JSON"]
    assert tally.faults[0].startswith("README.txt: ")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"[Content_Types].xml": b"<a/>"}), "save it as CSV"),
        ("id,text\n1,hello\n".encode("utf-16-le"), "not UTF-8"),
        (b"ann,2023-01-01,Nurses are kind\n", "no header row"),
        (b'// posts\n[\n {\n "text": "Nurses"\n }\n]', "a line above its JSON"),
    ],
)
def test_other_files_are_refused_with_the_cause(tmp_path, data, cause):
    with pytest.raises(UnreadableArchive, match=cause) as caught:
        read(tmp_path, data)
    assert "Nurses" not in str(caught.value)


def test_packing_past_the_limit_is_refused(tmp_path):
    data = jsonl(plain(1))
    for _ in range(7):
        data = gzip.compress(data)
    with pytest.raises(UnreadableArchive, match="more than 6 layers"):
        read(tmp_path, data)


def test_a_folder_is_read_in_order_without_its_hidden_files(tmp_path):
    for name, data in {"b/2": jsonl(plain(2)), "a": jsonl(plain(1)), ".DS_Store": b"\0"}.items():
        write(tmp_path, data, name)
    tally = Tally()
    assert [post.id for post in read_posts([tmp_path], tally=tally)] == ["1", "2"]
    assert tally.clean


BAD_LINES = {
    b'{"id": "x", "text": "no group here", "crea': "not valid JSON",
    b"[1, 2]": "not a JSON object",
    b'{"id": "x", "created_at": "2023-01-01"}': "no text",
    b'{"id": "x", "text": "secret"}': "--date",
    b'{"id": "x", "text": "secret", "created_at": "ann"}': "date can't be read",
    b'{"id": "x", "text": "secret", "created_at": "9999-12-31"}': "not plausible",
    b'{"id": "x", "text": "secret", "created_at": "1970-01-01T00:00:00Z"}': "no date",
    b'{"id": "x", "text": "caf\xe9", "created_at": "2023-01-01"}': "not UTF-8",
    b"[" * 100_000: "nested deeper",
    b'{"a":' * 100_000: "nested deeper",
}


@pytest.mark.parametrize("line", BAD_LINES, ids=range(len(BAD_LINES)))
@pytest.mark.parametrize("place", [0, 2])
def test_a_bad_line_is_reported_with_its_place_and_the_rest_goes_in(tmp_path, line, place):
    records = [plain(1), plain(2), plain(3)]
    records.insert(place, line)
    posts, tally = read(tmp_path, jsonl(*records))
    (problem,) = tally.problems
    assert [post.id for post in posts] == ["1", "2", "3"]
    assert problem.startswith(f"line {place + 1}: ")
    assert BAD_LINES[line] in problem
    assert "secret" not in problem
    assert "ann" not in problem


def test_places_stay_right_across_chunks(tmp_path):
    _, tally = read(tmp_path, DATA * 4 + b"\n\n{\n" + DATA)
    assert tally.problems == ["line 6003: it is not valid JSON"]


def test_what_collectors_write_but_json_forbids_is_read(tmp_path):
    data = (
        b'\xef\xbb\xbf{"id": 1, "created_at": "2023-01-01", "text": "a\\ud83d", "n": NaN}\r\n\r\n'
        b'{"id": 2, "created_at": "2023-01-01", "text": "b\tc\xe2\x80\xa8d"}\0\r\n'
    )
    posts, tally = read(tmp_path, data)
    assert ([post.text for post in posts], tally.clean) == (["a\ufffd", "b\tc\u2028d"], True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (jsonl(plain(1)) + b'{"text": "', b'"}\n' + jsonl(plain(2))),
        (b"[\n" + jsonl(plain(1)) + b',\n{"text": "', b'"},\n' + jsonl(plain(2)) + b"]"),
        (b"id,date,text\n1,2023-01-01,a\n9,2023-01-01,", b"\n2,2023-01-01,b\n"),
    ],
    ids=["lines", "array", "table"],
)
def test_a_record_past_the_limit_is_refused_in_bounded_memory(tmp_path, before, after):
    data = gzip.compress(before) + gzip.compress(b"a" * RECORD_BYTES, 1) * 10 + gzip.compress(after)
    tracemalloc.start()
    posts, tally = read(tmp_path, data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [post.id for post in posts] == ["1", "2"]
    assert [problem.partition(": ")[2] for problem in tally.problems] == [
        "it is longer than the limit of 16 MiB; write one post a line"
    ]
    assert peak < 6 * RECORD_BYTES


def test_an_indented_array_goes_on_after_a_broken_item(tmp_path):
    data = json.dumps([plain(1), plain("broken"), plain(3)], indent=2).replace('"broken"', "oops")
    posts, tally = read(tmp_path, data)
    assert [post.id for post in posts] == ["1", "3"]
    assert (tally.problems, tally.partial) == (["item 2: it is not valid JSON"], False)


@pytest.mark.parametrize("cut", [1, 20])
def test_an_array_that_is_cut_short_is_partial(tmp_path, cut):
    posts, tally = read(tmp_path, json.dumps(RECORDS[:5])[:-cut])
    assert (len(posts), tally.partial) == (5 if cut == 1 else 4, True)


@given(
    texts=st.lists(st.text(st.sampled_from('a é"\\\n{}[],\u2028😀')), min_size=1, max_size=5),
    indent=st.sampled_from([None, 0, 2, "\t"]),
    joiner=st.sampled_from(["array", "", "\r", "\n", "\r\n", ",\n"]),
    ascii=st.booleans(),
    read_bytes=st.integers(1, 50),
)
def test_any_layout_of_json_gives_the_same_posts(
    tmp_path_factory, texts, indent, joiner, ascii, read_bytes
):
    records = [plain(n, text) for n, text in enumerate(texts)]
    parts = [records] if joiner == "array" else records
    data = joiner.join(json.dumps(part, indent=indent, ensure_ascii=ascii) for part in parts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_values, "_READ_BYTES", read_bytes)
        posts, tally = read(tmp_path_factory.getbasetemp(), data)
    assert ([post.text for post in posts], tally.clean) == (texts, True)


def test_an_undated_file_in_a_bundle_is_left_out_wherever_it_comes(tmp_path):
    files = {"a.csv": "text\nNo date\n", "b.csv": "date,text\n02/01/2024,One\n25/01/2024,Two\n"}
    for order in (files, dict(reversed(files.items()))):
        posts, tally = read(tmp_path, zipped(order))
        assert [post.created_at.day for post in posts] == [2, 25]
        assert tally.problems == ["a.csv, line 2: it has no date; --date gives one to such posts"]
    with pytest.raises(UnreadableArchive, match=r"a\.csv: its posts have no dates"):
        read(tmp_path, zipped({"a.csv": files["a.csv"], "c.csv": files["a.csv"]}))
