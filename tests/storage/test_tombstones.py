import itertools
import random
from datetime import timedelta

import pytest

from stereometer.jobs.ingest.erasure import expire
from stereometer.jobs.ingest.instrumenting import adopt
from stereometer.pipeline.measuring import measurer
from stereometer.records import Deletion
from stereometer.storage import lookups, posts
from stereometer.storage.rows import ANY_SOURCE
from tests.studies import MONDAY, dump, new_folder, post

TEXT = "A post for nurses"
TUESDAY = MONDAY + timedelta(days=1)


@pytest.fixture
def folder(tmp_path):
    return new_folder(tmp_path / "s")


def add_each(folder, batches, **options):
    measure = measurer(adopt(folder).recipe).measure
    with folder.store.write() as db:
        return [posts.add(db, measure(items), **options) for items in batches]


def ids(folder):
    return sorted(row[1] for row in dump(folder, "posts")[0])


def test_a_closed_account_loses_only_its_posts_up_to_then_in_any_order(folder):
    for number, order in enumerate(itertools.permutations(range(3))):
        items = [
            post(f"before{number}", TEXT, author=f"ann{number}"),
            Deletion("archive", "author", f"ann{number}", until=TUESDAY),
            post(f"after{number}", TEXT, author=f"ann{number}", days=2),
        ]
        add_each(folder, [[items[place]] for place in order])
    assert ids(folder) == [f"after{number}" for number in range(6)]


def test_a_return_lifts_a_platforms_tombstone_and_never_a_forgetting(folder):
    gone = [Deletion("archive", "author", "ann"), Deletion(ANY_SOURCE, "author", "bob")]
    back = [Deletion("archive", "return", name, until=TUESDAY) for name in ("ann", "bob")]
    posted = [post(f"{n}{d}", TEXT, author=n, days=d) for n in ("ann", "bob") for d in (0, 2)]
    add_each(folder, [gone, back, posted])
    assert ids(folder) == ["ann2"]


def test_only_live_tombstones_of_posts_never_held_lapse(folder):
    held, never, archived, both = (Deletion("archive", "post", id) for id in "1234")
    closed = Deletion("archive", "author", "ann", until=TUESDAY)
    add_each(folder, [[post(1, TEXT)], [held, never, both, closed]], heard_at=MONDAY)
    add_each(folder, [[archived, both]])
    everything = [[post(id, TEXT) for id in "1234"] + [post(5, TEXT, author="ann")]]
    expire(folder, now=MONDAY + timedelta(days=6))
    add_each(folder, everything)
    assert ids(folder) == []
    expire(folder, now=MONDAY + timedelta(days=8))
    assert list(map(len, dump(folder, "tombstones", "closures"))) == [3, 0]
    add_each(folder, everything)
    assert ids(folder) == ["2", "5"]


def random_item(rng):
    id, author, days = str(rng.randrange(40)), f"a{rng.randrange(25)}", rng.randrange(300)
    when = MONDAY + timedelta(days=days)
    return rng.choice(
        [
            *[post(id, TEXT, author=author, days=days)] * 8,
            post(id, f"{TEXT}!", author=author, days=days, edited_at=when, edit_id=f"1{id}"),
            Deletion("archive", "post", id),
            Deletion("archive", "author", author, until=rng.choice([None, when])),
            Deletion("archive", "return", author, until=when),
        ]
    )


def test_an_index_changes_no_result(tmp_path, monkeypatch):
    monkeypatch.setattr(lookups, "_QUIET_COMMITS", 0)
    rng = random.Random(0)
    batches = [[random_item(rng) for _ in range(8)] for _ in range(18)]
    plain, indexed, index = new_folder(tmp_path / "a"), new_folder(tmp_path / "b"), lookups.Index()
    expected = add_each(plain, batches)
    found = add_each(indexed, batches[:6], index=index)
    # Another writer, and then a transaction that fails.
    found += add_each(indexed, batches[6:9])
    found += add_each(indexed, batches[9:12], index=index)
    with pytest.raises(AttributeError):
        add_each(
            indexed, [[Deletion("archive", "post", str(n)) for n in range(40)], [0]], index=index
        )
    found += add_each(indexed, batches[12:], index=index)
    assert found == expected
    assert sum(each.removed for each in found) > 5
    assert ids(indexed) == ids(plain) != []
