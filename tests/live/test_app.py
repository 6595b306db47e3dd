from tests.live.studies import wait_for
from tests.live.test_monitor import in_a_process
from tests.web.conftest import serving
from tests.web.test_read import accepted


def test_the_app_follows_a_monitor_in_another_process(study, open_stream):
    study.source("bluesky", open_stream.root)
    with in_a_process(study) as monitor, serving(study.path) as client:

        def shows(path, text):
            answer = accepted(client).get(path)
            assert answer.status_code == 200, answer.text
            return text in answer.text

        wait_for(study.folder.store.path.exists)
        for number, trait in enumerate(["kind", "rude"], 1):
            open_stream.post(f"Nurses are {trait}.", did=f"did:plc:secret{number}")
            wait_for(lambda trait=trait: shows("/read", f"are {trait}"))
            assert shows("/", f'<td class="number">{number}</td>')
        assert not shows("/read", "secret")
        assert monitor.poll() is None
