import json
import random
from datetime import UTC, datetime

import pytest

from stereometer.errors import StereometerError
from stereometer.history.analysis.texts import DatedTexts
from stereometer.history.corpora import read_corpus
from stereometer.history.training import train_embeddings
from stereometer.records import Post
from stereometer.storage import history
from tests.history.series import LABELS, NOUNS, TRAITS, new_study, save_lists
from tests.studies import ingest, post

FIRST, SECOND = TRAITS[:10], TRAITS[10:20]


def texts(of_women, of_men, count=300):
    """Each group shares its texts with its own traits and its own nouns."""
    rng = random.Random(1)
    pools = [
        LABELS["women"] + of_women + NOUNS[:10],
        LABELS["men"] + of_men + NOUNS[10:20],
        TRAITS[20:40] + NOUNS[20:30],
    ]
    return [" ".join(rng.sample(pools[number % 3], 8)) for number in range(count)]


def archive(path, *, shuffled=False, **fields):
    lines = [
        json.dumps({"id": f"{year}-{at}", "created_at": f"{year}-05-01", "text": text} | fields)
        for year, traits in [(1901, (FIRST, SECOND)), (1955, (SECOND, FIRST))]
        for at, text in enumerate(texts(*traits))
    ]
    if shuffled:
        lines = random.Random(2).sample(lines * 2, 2 * len(lines))
    path.write_text("\n".join(lines))
    return path


def top_traits(folder, name):
    top = read_corpus(folder, name)["associates"]
    top = top.query("group == 'women' and scope == 'traits' and rank <= 10 and period != ''")
    return top.groupby("period")["word"].agg(sorted).to_dict()


@pytest.mark.parametrize("fields", [{}, {"author": "one novelist"}])
def test_training_finds_traits_that_changed_hands(tmp_path, fields):
    folder, path = new_study(tmp_path / "study"), archive(tmp_path / "novels.jsonl", **fields)
    trained = train_embeddings(folder, [path], **save_lists(tmp_path))
    assert top_traits(folder, "novels") == {"1900": FIRST, "1950": SECOND}
    assert trained.periods["tokens"].tolist() == [2400, 2400]
    assert trained.periods["small"].all()


def test_the_first_days_of_1900_and_1970_are_dates_like_any_other(tmp_path):
    folder, path = new_study(tmp_path / "study"), archive(tmp_path / "novels.jsonl")
    lines = path.read_text().replace("1901-05-01", "1900-01-01").replace("1955-05-01", "1970-01-01")
    path.write_text(lines)
    assert train_embeddings(folder, [path], **save_lists(tmp_path)).tally.clean
    assert top_traits(folder, "novels") == {"1900": FIRST, "1970": SECOND}


def test_order_and_duplicates_change_nothing(tmp_path):
    folder, found = new_study(tmp_path / "study"), []
    for shuffled in (False, True):
        path = archive(tmp_path / "novels.jsonl", shuffled=shuffled)
        train_embeddings(folder, [path], **save_lists(tmp_path))
        with folder.store.read() as db:
            found.append(history.mac(db).to_csv())
    assert found[0] == found[1]


def test_the_studys_own_posts_are_trained_a_source_at_a_time(tmp_path):
    folder, lists = new_study(tmp_path / "study"), save_lists(tmp_path)
    with pytest.raises(StereometerError, match="has no posts"):
        train_embeddings(folder)
    ingest(folder, [post(at, text) for at, text in enumerate(texts(FIRST, SECOND, 900))])
    ingest(folder, [post(0, "Women are kind", source="other")])
    with pytest.raises(StereometerError, match="--source: archive, other"):
        train_embeddings(folder)
    train_embeddings(folder, source="archive", **lists)
    assert top_traits(folder, "posts-archive") == {"2024": FIRST}
    with pytest.raises(StereometerError, match="nothing was stored"):
        train_embeddings(folder, source="other", **lists)


def test_copies_count_once_and_a_loud_author_as_ten():
    def size(*posts):
        day = datetime(2020, 1, 1, tzinfo=UTC)
        posts = [Post("s", str(at), day, *each) for at, each in enumerate(posts)]
        return DatedTexts(posts).by_period("year")["2020"].size

    quiet = [(f"{word} one two", word) for word in NOUNS[:5]]
    assert size(*quiet) == 15
    assert size(*quiet, *[("a b c d e f g h i", name) for name in NOUNS[:50]]) == 15 + 9
    assert size(*quiet, *[(f"{word} one two", "loud") for word in NOUNS[:50]]) == 15 + 30


def test_the_state_of_the_union_texts(shared_data, tmp_path):
    folder, path = new_study(tmp_path / "study"), shared_data / "history" / "sotu.jsonl.gz"
    periods = train_embeddings(folder, [path]).periods
    assert periods["period"].tolist() == [str(year) for year in range(1790, 2030, 10)]
    assert 1.9e6 < periods["tokens"].sum() < 2.1e6
    assert periods["small"].all()


def test_a_training_that_its_callback_cancels_leaves_the_old_corpus(tmp_path):
    folder, path = new_study(tmp_path / "study"), archive(tmp_path / "novels.jsonl")
    lists, steps = save_lists(tmp_path), []
    train_embeddings(folder, [path], **lists)
    path.write_text(path.read_text().replace("1955-", "1965-"))

    def cancel(now):
        steps.append(now.step)
        if now.step == "Analysing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_embeddings(folder, [path], progress=cancel, **lists)
    assert steps == ["Reading", "Training", "Training", "Analysing"]
    assert top_traits(folder, "novels") == {"1900": FIRST, "1950": SECOND}
