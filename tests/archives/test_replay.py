import copy
import gzip
import hashlib
import io
import itertools
import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from stereometer.cli.app import app
from stereometer.collector.archives.archive import UnreadableArchive, read_posts
from stereometer.collector.archives.filetypes import json_lines
from stereometer.collector.archives.options import ReadOptions
from stereometer.config.groups import Group
from stereometer.config.reading import default_config
from stereometer.errors import UsageError
from stereometer.jobs.ingest import replaying
from stereometer.jobs.ingest.replaying import replay
from stereometer.jobs.ingest.workers import pool
from stereometer.jobs.ingest.workers.sieve import Sieve
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.storage.inputs import inputs
from stereometer.study import Study
from tests.archives import samples as s
from tests.archives.samples import jsonl, plain, write
from tests.studies import dump, edit_settings, new_folder

POSTS = jsonl(
    plain(1, "Nurses are kind", author="ann_secret"),
    plain(2, "Nothing of interest"),
    plain(3, "RT @bob: Teachers are smart"),
    plain(4, "Farmers are strong"),
)


@pytest.fixture
def folder(tmp_path):
    return new_folder(tmp_path / "study")


def stored(folder):
    with folder.store.read() as db:
        return [text for (text,) in db.sql("SELECT text FROM posts ORDER BY 1").fetchall() if text]


def run(*args, **options):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False, **options)


def test_replay_stores_what_names_a_group_and_records_its_input(tmp_path, folder):
    data = gzip.compress(POSTS + b"{\n")
    result = replay(folder, [write(tmp_path, data, "posts.gz")])
    assert (result.added.posts, result.added.statements) == (1, 1)
    assert result.warnings() == [f"{tmp_path / 'posts.gz'}, line 5: it is not valid JSON"]
    assert b"ann_secret" not in folder.store.path.read_bytes()
    with folder.store.read() as db:
        assert inputs(db).drop(columns=["first", "last"]).to_dict("records") == [
            {
                "name": "posts.gz",
                "sha256": hashlib.sha256(data).hexdigest(),
                "bytes": len(data),
                "source": "archive",
                "format": "plain",
                "posts": 4,
                "reposts": 1,
                "deletions": 0,
                "bad_lines": 1,
                "partial": False,
                "complete": True,
            }
        ]


def test_the_same_content_is_skipped_and_the_same_post_never_counts_twice(tmp_path, folder):
    replay(folder, [write(tmp_path, POSTS)])
    before = dump(folder, "posts", "candidates", "revisions")
    paths = [write(tmp_path, POSTS, "copy"), write(tmp_path, gzip.compress(POSTS), "packed")]
    result = replay(folder, paths)
    assert [(each.state, each.tally.posts) for each in result.inputs] == [
        ("skipped", 4),
        ("read", 4),
    ]
    assert dump(folder, "posts", "candidates", "revisions") == before


def test_a_file_is_read_again_for_a_new_group(tmp_path, folder):
    path = write(tmp_path, POSTS)
    replay(folder, [path])
    added = '[groups.farmers]\nterms = ["farmers"]\n\n[groups.teachers]'
    folder = edit_settings(folder, "[groups.teachers]", added)
    assert replay(folder, [path]).added.statements == 1
    assert stored(folder) == ["Farmers are strong", "Nurses are kind"]
    with folder.store.read() as db:
        assert len(inputs(db)) == 1


def test_json_escapes_do_not_hide_a_term(tmp_path, folder):
    line = rb'{"id": "1", "created_at": "2023-01-01", "text": "Hi.\n\u004eur\u0073es are kind"}'
    assert replay(folder, [write(tmp_path, jsonl(line))]).added.statements == 1


@pytest.mark.parametrize("order", list(itertools.permutations(range(3)))[::2])
def test_deletions_and_edits_apply_in_any_order(tmp_path, folder, order):
    def version(id, text, first=None):
        return s.V2 | {"id": id, "text": text, "edit_history_tweet_ids": [first or id]}

    files = [
        jsonl(*(version(id, "Nurses are cold") for id in "123")),
        jsonl(version("4", "Nurses are warm", "1"), version("5", "Never mind", "2")),
        jsonl({"delete": {"status": {"id_str": "3"}}}),
    ]
    for place in order:
        replay(folder, [write(tmp_path, files[place])])
    assert stored(folder) == ["Nurses are warm"]


def test_source_keeps_separately_numbered_files_apart(tmp_path, folder):
    replay(folder, [write(tmp_path, POSTS)])
    other = write(tmp_path, jsonl(plain(1, "Teachers are patient")))
    assert replay(folder, [other], source="forum").added.posts == 1
    assert "--source" in replay(folder, [other]).warnings()[0]


def test_an_interrupted_replay_resumes_without_redoing_work(tmp_path, folder, monkeypatch):
    monkeypatch.setattr(json_lines, "CHUNK_BYTES", 150)
    monkeypatch.setattr(replaying, "_COMMIT_SECONDS", 0)
    records = [plain(n, f"Nurses are kind on day {n}") for n in range(10)]
    path = write(tmp_path, gzip.compress(jsonl(b"{", *records)))

    def interrupt(progress):
        if progress.posts >= 6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        replay(folder, [path], workers=1, progress=interrupt)
    with folder.store.read() as db:
        assert inputs(db)[["posts", "complete"]].to_numpy().tolist() == [[6, False]]

    measured, measure = [], pool.measure_chunk
    monkeypatch.setattr(pool, "measure_chunk", lambda *a: measured.append(a[0]) or measure(*a))
    (resumed,) = replay(folder, [path], workers=1).inputs
    assert [number for chunk in measured[:-1] for number in chunk.numbers] == [8, 9, 10, 11]

    straight = new_folder(tmp_path / "straight")
    assert (resumed.state, resumed.tally) == ("resumed", replay(straight, [path]).inputs[0].tally)
    assert dump(folder, "posts", "candidates") == dump(straight, "posts", "candidates")


def test_standard_input_is_recorded_by_its_checksum(tmp_path, folder, monkeypatch):
    data = gzip.compress(POSTS)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert replay(folder, ["-"]).added.posts == 1
    assert replay(folder, [write(tmp_path, data)]).inputs[0].state == "skipped"


def test_a_folder_is_read_without_the_study_inside_it(tmp_path, folder):
    write(tmp_path, POSTS, "posts")
    write(tmp_path, "Some notes.", "notes")
    result = replay(folder, [tmp_path])
    assert [each.state for each in result.inputs] == ["refused", "read"]
    assert "notes was not read" in result.warnings()[0]


def test_nothing_readable_is_an_error_and_leaves_no_trace(tmp_path, folder):
    with pytest.raises(UnreadableArchive, match="--date"):
        replay(folder, [write(tmp_path, jsonl({"text": "Nurses are kind"}))])
    assert dump(folder, "posts", "readings") == [[], []]


@pytest.mark.parametrize("options", [{"workers": 0}, {"cluster": "tcp://127.0.0.1:1"}])
def test_options_that_cannot_work_are_usage_errors(folder, options):
    with pytest.raises(UsageError):
        replay(folder, ["-"], **options)


@pytest.mark.parametrize(
    ("data", "code", "message"),
    [
        (
            POSTS,
            0,
            "4 posts, 1 repost\nStored 1 new post naming a group, with 1 counted statement.",
        ),
        (POSTS + b"oops\n" * 30 + POSTS * 9, 3, "has 30 bad lines in all"),
        (gzip.compress(POSTS)[:-9], 3, "is partial: it ends early"),
        (jsonl(plain(1, created_at="soon")), 1, "line 1: its date"),
        (b"", 0, "is empty"),
    ],
    ids=["clean", "bad lines", "truncated", "nothing read", "empty"],
)
def test_the_command_says_what_happened(tmp_path, folder, data, code, message):
    result = run("replay", write(tmp_path, data), "--study", folder.path)
    assert (result.exit_code, result.stdout) == (code, "")
    assert message in result.stderr


def test_the_command_and_the_api_both_warn_of_posts_left_out(tmp_path, folder):
    clash = jsonl(plain(1, "Nurses are kind"), plain(1, "Nurses are rude"))
    result = run("replay", write(tmp_path, clash), "--study", folder.path)
    assert "having the id of a different post: 1" in result.stderr
    with pytest.warns(UserWarning) as caught:
        Study(folder.path).replay(write(tmp_path, clash + b"oops\n"))
    assert "line 3: it is not valid JSON" in str(caught[0].message)
    assert "having the id of a different post: 1" in str(caught[1].message)


def test_inspect_counts_and_needs_no_study(cli):
    result = cli("inspect", "-", stdin=(POSTS + b"{\n").decode(), code=3)
    assert json.loads(result.stdout) == {
        "format": "plain",
        "posts": 4,
        "reposts": 1,
        "deletions": 0,
        "bad_lines": 1,
        "partial": False,
        "first": "2023-10-10T07:57:53Z",
        "last": "2023-10-10T07:57:53Z",
        "columns": {"id": "id", "created_at": "created_at", "text": "text", "author": "author"},
    }
    assert result.stderr == "stdin, line 5: it is not valid JSON\n"


def test_inspect_counts_undated_posts(tmp_path):
    result = run("inspect", write(tmp_path, "text\nhello\n"))
    assert json.loads(result.stdout).items() >= {"posts": 1, "first": None}.items()
    assert "--date" in result.stderr


def test_the_posts_that_inspect_writes_read_back_the_same(tmp_path):
    edited = s.STATUS | {"edited_at": s.ISO}
    path = write(
        tmp_path, jsonl(s.V1 | {"truncated": True}, s.V1 | {"retweeted_status": 1}, edited)
    )
    written = run("inspect", path, "--posts").stdout
    again = run("inspect", write(tmp_path, written, "again"), "--posts").stdout
    rows = [
        [json.loads(line) | {"source": ""} for line in text.splitlines()]
        for text in (written, again)
    ]
    assert rows[0] == rows[1]
    assert len(rows[0]) == 3


GROUPS = {
    name: Group(terms=terms)
    for name, terms in {
        "old": ["old people", "over-65s"],
        "other": [
            "women",
            "türkiye'den gelenler",
            "c++ devs",
            "ısparta",
            "émigrés",
            "врачи",
            "kids",
        ],
    }.items()
}
LOOK_ALIKES = str.maketrans("IK", "İ\N{KELVIN SIGN}")
MATCHER = TermMatcher(GROUPS)
WORDS = [word for group in GROUPS.values() for word in group.terms] + ["old", "ppl", "oldpeople"]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(WORDS),
            st.sampled_from(
                [str, str.upper, str.title, lambda w: w.upper().translate(LOOK_ALIKES)]
            ),
            st.sampled_from([" ", "-", "&nbsp;", "** ", "_", "\u00a0", "\n", "#", "", "é", "’"]),
        ),
        max_size=4,
    ).map(lambda parts: "".join(gap + case(w).replace(" ", gap) for w, case, gap in parts))
)
def test_the_screen_passes_every_text_that_names_a_group(text):
    assert Sieve(GROUPS, MATCHER)([text])[0] or not MATCHER.mentions(text)


def test_the_screen_loses_no_real_post_and_stops_most(shared_data):
    groups = default_config().groups
    matcher = TermMatcher(groups)
    texts = [post.text for post in read_posts([shared_data / "posts/reddit-authors.jsonl.gz"])]
    passed = Sieve(groups, matcher)(texts)
    naming = [bool(matcher.mentions(text)) for text in texts]
    assert all(itertools.compress(passed, naming))
    assert 0 < sum(passed) < 1.1 * sum(naming)


def test_inspect_fails_if_nothing_could_be_read(tmp_path):
    assert run("inspect", write(tmp_path, jsonl(plain(1, created_at="soon")))).exit_code == 1


@pytest.mark.parametrize("later", ["posts.csv", "renamed.csv"])
def test_a_file_that_release_1_read_is_neither_doubled_nor_changed(
    tmp_path, folder, monkeypatch, later
):
    data = f"date,title,speaker,text,ward\n{s.ISO},Hello,ann,Oh.<br>Nurses are kind,east\n"

    def give_first_key(reading, options):
        reading.key = replaying._key(reading, options)

    with monkeypatch.context() as release:
        release.setattr(ReadOptions, "checked", lambda **_: ReadOptions(first_rules=True))
        release.setattr(replaying, "replace", lambda each, **_: copy.deepcopy(each))
        release.setattr(replaying, "_give_keys", give_first_key)
        replay(folder, [write(tmp_path, data, "posts.csv")], workers=1)
    assert stored(folder) == ["Oh.<br>Nurses are kind"]
    # Once more, for the attributes that release 1 did not keep.
    states = [replay(folder, [tmp_path / "posts.csv"]).inputs[0].state for _ in range(2)]
    assert states == ["read", "skipped"]

    grown = data + f"{s.ISO},Bye,bob,Nothing,west\n" * (later == "posts.csv")
    result = replay(folder, [write(tmp_path, grown, later)], workers=1, keep=[("ward", "ward")])
    assert (result.inputs[0].state, stored(folder)) == ("read", ["Oh.<br>Nurses are kind"])
    assert "an earlier release read it" in result.warnings()[0]


def test_a_column_that_was_passed_over_is_a_warning(tmp_path, folder):
    result = replay(folder, [write(tmp_path, jsonl(plain(1, writer="ann")))], workers=1)
    assert "--map author=writer" in result.warnings()[0]
    assert result.table().attrs["clean"]
