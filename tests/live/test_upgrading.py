from tests.studies import earlier_release


def test_run_moves_the_study_forward_and_misses_no_post(study, jetstream, cli):
    study.source("bluesky", jetstream.urls[2])
    jetstream.post("Nurses are kind.")
    with earlier_release():
        study.collect()
    (old,) = study.rows("SELECT instrument FROM statements")
    jetstream.live_from = None
    jetstream.post("Nurses are brave.")

    said = cli("run", "--once", "--study", study.path).stderr
    assert "superseded" in said
    first, second = study.rows("SELECT instrument FROM statements")
    assert first == second != old
    assert study.gaps() == []
