import itertools
import random
from dataclasses import replace
from datetime import timedelta

import pytest

from stereometer.jobs.ingest.instrumenting import adopt
from stereometer.pipeline.measuring import measurer
from stereometer.records import Deletion
from stereometer.storage import posts
from tests.studies import MONDAY, dump, edit_settings, ingest, new_folder, post

LATER = MONDAY + timedelta(minutes=5)


@pytest.fixture
def folder(tmp_path):
    return new_folder(tmp_path / "s")


def masked(folder):
    with folder.store.read() as db:
        rows = db.execute('SELECT post_id, "group", masked FROM statements ORDER BY ALL').fetchall()
    return [(id, group, text.lower().rstrip(".")) for id, group, text in rows]


def test_only_posts_that_mention_a_term_are_kept_and_only_once(folder):
    items = [post(1), post(1), post(2, "Rain again"), post(3, repost=True), post(4, "I met nurses")]
    assert ingest(folder, items) == posts.Added(posts=2, statements=1)
    before = dump(folder, "posts", "candidates", "revisions")
    assert ingest(folder, items) == posts.Added()
    assert dump(folder, "posts", "candidates", "revisions") == before


@pytest.mark.parametrize("seed", range(3))
def test_any_order_and_batch_size_give_the_same_study(folder, seed):
    items = [
        post("kept", author="ann"),
        post("kept", author="ann", days=9),  # seen again
        post("edited"),
        post("edited", "Teachers are strict", edited_at=LATER),
        post("emptied"),
        post("emptied", "Never mind", edited_at=LATER),
        post("cut", "Nurses are wonderful. And also", truncated=True),
        post("cut", "Nurses are wonderful. And also teachers are wise."),
        post("deleted"),
        Deletion("archive", "post", "deleted"),
        post("closed", author="bob"),
        Deletion("archive", "author", "bob"),
        Deletion("elsewhere", "post", "kept"),
    ]
    rng = random.Random(seed)
    rng.shuffle(items)
    size = [1, 3, 20][seed]
    for start in range(0, len(items), size):
        ingest(folder, items[start : start + size])
    assert masked(folder) == [
        ("cut", "nurses", "these people are wonderful"),
        ("cut", "teachers", "these people are wise"),
        ("edited", "teachers", "these people are strict"),
        ("kept", "nurses", "these people are kind"),
    ]
    assert dump(folder, "mentions") == [
        [
            ("archive", "2024-W01", group, n)
            for group, n in [("", 3), ("nurses", 2), ("teachers", 2)]
        ]
    ]


def test_two_posts_with_one_id_are_reported(folder):
    ingest(folder, [post(1)])
    assert ingest(folder, [post(1, "Nurses are rude", days=1)]).conflicts == 1
    assert len(masked(folder)) == 1


def test_a_batch_is_committed_whole_or_not_at_all(folder):
    batch = measurer(adopt(folder).recipe).measure([post(1), Deletion("archive", "post", "2")])
    with pytest.raises(KeyboardInterrupt), folder.store.write() as db:
        posts.add(db, batch)
        raise KeyboardInterrupt
    assert dump(folder, "posts", "candidates", "tombstones") == [[], [], []]


def test_an_added_group_is_measured_on_stored_posts_and_the_others_stay(folder):
    items = [post(1, "Nurses are kind. Farmers are tough."), post(2, "Farmers are clever")]
    ingest(folder, items)
    (before,) = dump(folder, "candidates")
    folder = edit_settings(
        folder, "[groups.nurses]", '[groups.farmers]\nterms = ["farmers"]\n[groups.nurses]'
    )
    assert ingest(folder, items) == posts.Added(posts=1, statements=2)
    (after,) = dump(folder, "candidates")
    assert set(before) < set(after)
    assert len(after) == 3


def test_no_name_of_an_account_reaches_the_file(folder):
    text = "@zebedee nurses are kind, ask u/quillon https://x.com/marigold/status/1 \ud83d"
    address = "at://did:plc:wolfram/app.bsky.feed.post/1"
    ingest(folder, [replace(post(address, text), author="did:plc:wolfram")])
    stored = repr(dump(folder, "posts", "candidates"))
    assert "nurses are kind" in stored
    for name in ["zebedee", "quillon", "marigold", "wolfram"]:
        assert name not in stored
    assert ingest(folder, [Deletion("archive", "post", address)]).removed == 1


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_deleting_a_later_version_by_its_own_id_deletes_the_post(folder, order):
    items = [
        post(1, "Nurses are kind"),
        post(1, "Nurses are rude", edited_at=LATER, edit_id="2"),
        Deletion("archive", "post", "2"),
    ]
    ingest(folder, [post(3, "Nurses are brave", edited_at=LATER, edit_id="4")])
    for place in [*order, *order]:
        ingest(folder, [items[place]])
    assert masked(folder) == [("3", "nurses", "these people are brave")]
