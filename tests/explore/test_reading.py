import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stereometer import Study, UsageError
from stereometer.jobs.explore.marking import marked
from tests.studies import ingest, new_folder, post


@pytest.fixture(scope="module")
def study(reported):
    return Study(reported.path)


def every(selection, **options):
    pages = range(1, selection.read(**options).pages + 1)
    return [row for page in pages for row in selection.read(page=page, **options).statements]


def test_the_pages_hold_each_exported_statement_once_and_no_author(study):
    rows = every(study.select(groups="teachers", start="2024-W07"))
    table = study.table("statements").query("group == 'teachers' and period == '2024-W07'")
    assert sorted((row["post_id"], row["warmth"]) for row in rows) == sorted(
        zip(table["post_id"], table["warmth"], strict=True)
    )
    assert not {"author", "fingerprint", "voice"} & rows[0].keys()


def test_the_usual_order_is_shuffled_the_same_way_until_the_seed_changes(study):
    def ids(**options):
        return [row["post_id"] for row in study.select().read(**options).statements]

    assert ids() == ids()
    assert len({*ids()} & {*ids(seed=1)}) < 5
    assert len({row["period"] for row in study.select().read().statements}) > 3
    coldest = study.select().read(order="coldest").statements[0]
    assert coldest["warmth"] == study.table("statements").query("counted")["warmth"].min()


def test_what_was_dropped_is_tallied_and_says_why(study):
    reading = study.select().read(dropped="denied")
    assert reading.dropped == {"circumstance": 14, "denied": 13}
    assert {row["why"] for row in reading.statements} == {"denied or disputed"}
    assert study.select().read(dropped=True).total == 27
    denied = study.select(stances="denied").read()
    assert (denied.total, denied.dropped) == (13, {"asserted": reading.counted + 14})


@pytest.mark.parametrize(
    ("search", "total"),
    [("ZANZIBAR kind", 5), ('"kind in"', 5), ('"in kind"', 0), ("%", 0), ("' OR 1=1 --", 0)],
)
def test_a_search_is_plain_text(study, search, total):
    assert study.select().read(search=search).total == total


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"groups": "nurse"}, "Choose from: nurses, teachers"),
        ({"groups": "teachers", "terms": "midwives"}, "no term 'midwives'"),
        ({"source": "x"}, "Choose from: archive"),
        ({"stances": "angry"}, "Choose from: asserted"),
        ({"start": "2024-03", "end": "2024-01"}, "earlier date first"),
        ({"where": "colour=red"}, "No stored post has that attribute"),
    ],
)
def test_a_wrong_filter_says_what_would_do(study, filters, message):
    with pytest.raises(UsageError, match=message):
        study.select(**filters)


def test_real_candidates_are_marked_and_linked_only_where_no_author_is_named(tmp_path):
    folder = new_folder(tmp_path)
    text = "I was there. Honestly, nurses are so kind, but the food is awful."
    ids = {"reddit": "t3_ab1", "x": "123", "bluesky": "at://did:plc:ann/app.bsky.feed.post/1"}
    ingest(folder, [post(id, text, source=source) for source, id in ids.items()])
    rows = {name: Study(tmp_path).select(source=name).read().statements[0] for name in ids}
    assert [row["link"] for row in rows.values()] == [
        "https://www.reddit.com/comments/ab1",
        "https://x.com/i/status/123",
        None,
    ]
    assert "".join(text for text, mark in rows["x"]["pieces"] if mark) == "nurses are so kind"


def test_the_mark_falls_on_the_mention_that_was_scored():
    text = "Old people vote.\n\nI met old people, and OLD  people r *kinder* than men!"
    sentence = "I met old people, and OLD people r kinder than men!"
    masked = "these people are kinder than other people"
    pieces = marked(text, sentence=sentence, masked=masked, term="old people")
    assert [piece for piece in pieces if piece[1]] == [
        ("OLD  people", "term"),
        (" r *kinder* than", "clause"),
    ]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(*[st.lists(st.sampled_from(["a", "b", " ", "İ", "these people", "\n"])).map("".join)] * 4)
def test_marking_never_changes_the_post(text, sentence, masked, term):
    pieces = marked(text, sentence=sentence, masked=masked, term=term)
    assert "".join(piece for piece, _ in pieces) == text
