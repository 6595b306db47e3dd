"""`forget` takes what people copy, erases only that, and says when it found nothing."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stereometer import StereometerError, Study
from stereometer.collector.platforms import references
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest import forgetting
from stereometer.pipeline.pseudonyms import post_pseudonym
from stereometer.storage import watchlist
from tests.studies import NOW, dump, ingest, new_folder, post

TWEET, EDIT = "1790000000000000001", "1790000000000000009"
SKEET = "at://did:plc:ann/app.bsky.feed.post/3kabc"
TOOT = "https://m.example/users/Ann/statuses/111222333"
NUMBERED = "https://m.example/ap/users/99/statuses/444"
POSTS = {
    name: post(id, f"Nurses {name}", source=source, author=author, **more)
    for name, source, id, author, more in [
        ("comment", "reddit", "t1_1a2b3c", "ann", {}),
        ("submission", "reddit", "t3_9z8y7x", "bob", {}),
        ("twin comment", "reddit", "t1_both", "cy", {}),
        ("twin submission", "reddit", "t3_both", "dee", {}),
        ("tweet", "x", TWEET, "12345", {"edit_id": EDIT, "edited_at": NOW}),
        ("old tweet", "x", "21", "777", {}),
        ("named tweet", "x", "22", "ann", {}),
        ("skeet", "bluesky", SKEET, "did:plc:ann", {}),
        ("toot", "mastodon", TOOT, "Ann@m.example", {}),
        ("numbered toot", "mastodon", NUMBERED, "eve@far.example", {}),
        ("bare", "archive", "4d5e6f", "fay", {}),
        ("row", "archive", "20", "bob", {}),
        ("linked", "archive", "https://m.example/@gus/555", None, {}),
        ("bracketed", "archive", "(20)", None, {}),
    ]
}


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = new_folder(tmp_path_factory.mktemp("filled"))
    ingest(folder, POSTS.values())
    stored = post_pseudonym(NUMBERED, folder.key())
    with folder.store.write() as db:
        watchlist.add_local_ids(db, "mastodon", "home.example", {"888": stored})
    return folder


@pytest.fixture
def folder(filled, tmp_path):
    return StudyFolder.open(shutil.copytree(filled.path, tmp_path / "study"))


@pytest.fixture
def forget(folder, monkeypatch):
    """Returns the warnings. Clearing the bytes is slow, and has its own tests."""
    monkeypatch.setattr(forgetting, "erase_leftovers", lambda *_, **__: None)

    def run(posts=(), authors=()):
        said = []
        forgetting.forget(folder, post_ids=posts, authors=authors, now=NOW, warn=said.append)
        return said

    return run


def gone(folder):
    (texts,) = dump(folder, "(SELECT text FROM posts)")
    return {name for name in POSTS if (f"Nurses {name}",) not in texts}


@pytest.mark.parametrize(
    ("kind", "given", "name"),
    [
        ("posts", "1a2b3c", "comment"),
        (
            "posts",
            "<https://old.reddit.com/r/a/comments/9z8y7x/title/1a2b3c/?context=3>",
            "comment",
        ),
        ("posts", "https://www.reddit.com/r/a/comments/9z8y7x/a_title/", "submission"),
        ("posts", "t3_both", "twin submission"),
        ("posts", "t1_4d5e6f", "bare"),
        ("posts", f"https://x.com/ann/status/{EDIT}?s=20&t=a", "tweet"),
        ("posts", "twitter.com/jack/status/21/photo/1", "old tweet"),
        ("posts", "“https://bsky.app/profile/did:plc:ann/post/3kabc”", "skeet"),
        ("posts", "https://m.example/@Ann/111222333", "toot"),
        ("posts", "https://home.example/@eve@far.example/888", "numbered toot"),
        ("posts", "https://m.example/users/gus/statuses/555", "linked"),
        ("authors", "/u/Ann", "comment"),
        ("authors", "https://www.reddit.com/user/fay/", "bare"),
        ("authors", "https://x.com/ann?lang=en", "named tweet"),
        ("authors", "https://bsky.app/profile/did:plc:ann", "skeet"),
        ("authors", "https://m.example/@ann", "toot"),
    ],
)
def test_one_is_erased_stays_out_and_can_be_forgotten_again(folder, forget, kind, given, name):
    assert forget(**{kind: [given]}) == []
    assert gone(folder) == {name}
    ingest(folder, POSTS.values())
    assert forget(**{kind: [given]}) == []
    assert gone(folder) == {name}


@pytest.mark.parametrize(
    ("text", "id"),
    [
        ("T1_1A2B3C", "t1_1a2b3c"),
        ("/r/a/comments/9z8y7x/comment/1a2b3c/", "t1_1a2b3c"),
        ("https://reddit.com/comments/9z8y7x//1a2b3c", "t1_1a2b3c"),
        ("https://redd.it/9z8y7x", "t3_9z8y7x"),
        ("[a post](https://reddit.com/user/ann/comments/9z8y7x/title).", "t3_9z8y7x"),
        (f"https://mobile.twitter.com/#!/ann/statuses/{TWEET}", TWEET),
        (f"https://x.com/i/web/status/{TWEET}#m", TWEET),
        ("https://bsky.app/profile/did%3Aplc%3Aann/post/3kabc?ref_src=embed", SKEET),
        ("https://M.example/deck/@Ann/111222333/", TOOT),
    ],
)
def test_other_forms_of_a_post(text, id):
    assert id in references.post_reference(references.unwrapped(text)).sure


@given(st.text("\"'<([“ ", max_size=3), st.text("\"'>)]”., ", max_size=3), st.text())
def test_wrapping_never_matters_and_no_text_is_an_error(before, after, text):
    assert references.unwrapped(before + TOOT + after) == TOOT
    for read in (references.post_reference, references.author_reference):
        assert text in read(text).sure


def test_what_may_be_someone_elses_is_kept_and_named(folder, forget):
    both, row, bob = forget(["both", "https://x.com/jack/status/20"], ["u/bob"])
    assert "t1_both in reddit or t3_both in reddit" in both
    assert "20 in archive" in row
    assert "is erased, but may also mean an author in archive" in bob
    assert gone(folder) == {"submission"}
    forget(["t1_both"])
    assert "was not erased" in forget(["both"])[0]
    assert gone(folder) == {"submission", "twin comment"}
    for _ in range(2):
        assert "may also mean 20 in archive" in forget(["(20)"])[0]
    assert gone(folder) == {"submission", "twin comment", "bracketed"}


def test_what_matches_nothing_is_said_each_time_with_what_to_give_and_no_name(folder, forget):
    posts = ["n0such", "https://bsky.app/profile/zed.bsky.social/post/3kabc", "t3_1a2b3c"]
    authors = ["@zed.bsky.social", "https://x.com/zed", "https://x.com/12345", "u/zed"]
    said = forget(posts, authors)
    assert forget(posts, authors) == said
    assert len(said) == 7
    assert all("matched nothing" in each and "zed" not in each for each in said)
    assert said[0].startswith("Post 1 of 3 (n0such)")
    assert "DID" in said[1]
    assert "DID" in said[3]
    assert "numeric user id" in said[4]
    assert not gone(folder)
    later = [post("t1_n0such", source="reddit"), post("t1_a", source="reddit", author="zed")]
    assert ingest(folder, later).posts == 0


def test_without_the_key_only_what_is_hashed_is_refused(folder, forget):
    exported = post_pseudonym(SKEET, folder.key())
    (folder.path / "pseudonym.key").unlink()
    with pytest.raises(StereometerError, match="Restore it"):
        forget([SKEET], ["ann"])
    (said,) = forget(["1a2b3c", exported, f"https://x.com/a/status/{TWEET}"], ["bob"])
    assert "Restore the key" in said
    assert gone(folder) == {"comment", "skeet", "tweet"}


def test_a_miss_is_exit_code_3_or_a_warning(cli, folder):
    (folder.path / "pseudonym.key").unlink()
    done = cli("forget", "--post", "1a2b3c", "--post", "n0such", "--study", folder.path, code=3)
    assert "Posts erased: 1." in done.stderr
    with pytest.warns(UserWarning, match="n0such") as caught:
        assert Study(folder.path).forget(posts=["1a2b3c", "9z8y7x", "n0such"]) == 1
    assert len(caught) == 1
