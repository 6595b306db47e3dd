import shutil

import pytest

from stereometer.errors import StereometerError
from stereometer.jobs.ingest.instrumenting import adopt
from stereometer.jobs.ingest.rescoring import rescore
from stereometer.jobs.publish.exports import table
from stereometer.pipeline.measuring import measurer
from stereometer.storage import posts
from tests.studies import NOW, dump, edit_settings, ingest, new_folder, post

POSTS = [
    post(1, "Nurses are legends. Teachers are wise."),
    post(2, "Nurses are kind"),
    post(3, "Nurses are heroes", days=7),
    post(4, "Teachers are strict"),
    post(5, "Midwives are calm"),
]
TO_COPULA = ('["nurses"]\npattern = "adjective"', '["nurses"]\npattern = "copula"')


@pytest.fixture
def folder(tmp_path):
    folder = new_folder(tmp_path / "s")
    ingest(folder, POSTS)
    return folder


def interrupt(progress):
    raise KeyboardInterrupt


def test_scores_of_two_instruments_are_never_mixed(folder):
    changed = edit_settings(folder, *TO_COPULA)
    with pytest.raises(StereometerError, match=r"pattern was 'adjective'.*stereometer rescore"):
        adopt(changed)


def test_an_interrupted_rescore_resumes_and_ends_as_a_new_study_would(folder, tmp_path):
    table(folder, "estimates", now=NOW)
    folder = edit_settings(folder, *TO_COPULA)
    with pytest.raises(KeyboardInterrupt):
        rescore(folder, progress=interrupt, batch_posts=1)
    with pytest.raises(StereometerError, match="part-way"):
        table(folder, "estimates", now=NOW)
    assert rescore(folder).posts == 2
    assert rescore(folder).posts == 0

    (tmp_path / "new").mkdir()
    for name in ["study.toml", "pseudonym.key"]:
        shutil.copy(folder.path / name, tmp_path / "new")
    fresh = folder.open(tmp_path / "new")
    ingest(fresh, POSTS)
    assert dump(folder, "posts", "candidates") == dump(fresh, "posts", "candidates")
    assert table(folder, "estimates", now=NOW).equals(table(fresh, "estimates", now=NOW))
    assert len(table(folder, "statements", now=NOW)) == 5


def test_a_rescore_can_be_turned_back_halfway(folder):
    before = dump(folder, "posts", "candidates")
    folder = edit_settings(folder, *TO_COPULA)
    with pytest.raises(KeyboardInterrupt):
        rescore(folder, progress=interrupt, batch_posts=1)
    folder = edit_settings(folder, *reversed(TO_COPULA))
    assert rescore(folder).posts == 1
    assert dump(folder, "posts", "candidates") == before


def test_a_writer_that_began_before_the_rescore_is_stopped(folder):
    batch = measurer(adopt(folder).recipe).measure([post(9)])
    rescore(edit_settings(folder, *TO_COPULA))
    with pytest.raises(StereometerError, match="instrument changed"), folder.store.write() as db:
        posts.add(db, batch)


def test_a_new_term_asks_for_a_replay(folder):
    folder = edit_settings(folder, '["nurses"]', '["nurses", "midwives"]')
    assert rescore(folder).replay_needed == ("nurses",)
    assert ingest(folder, POSTS) == posts.Added(posts=1, statements=1)
