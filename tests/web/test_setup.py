import html
import re

import pytest
from filelock import FileLock

from stereometer import Study
from stereometer.config.reading import read_config
from stereometer.jobs.background.records import JobRecords
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.layout import JOBS_NAME
from stereometer.workspace import Job, Workspace
from tests.live.servers.mastodon import Mastodon
from tests.live.studies import wait_for

NAME = "<img src=x onerror=alert(1)> & co.csv"
TRAITS = ["kind", "rude", "smart", "lazy", "warm", "brave"]
STRANGE = "wann;wer;inhalt;<b>ort\n" + "".join(
    f"0{n + 1}/04/2021 09:30;writer{n};{group} are very {trait}. <script>alert(1)</script>;Ulm\n"
    for n, trait in enumerate(TRAITS)
    for group in ("Nurses", "Pilots")
)
PLAIN = "text,date\nNurses are kind,2021-03-04\nMidwives are warm,2021-03-05\n"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    dispatchEvent(new DragEvent("drop", {dataTransfer}));
}"""


def press(page, name):
    """From the keyboard."""
    with page.expect_navigation():
        page.get_by_role("button", name=name).press("Enter")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def ended(folder):
    return wait_for(lambda: not (job := Workspace(folder).jobs()[0]).active and job)


def words(answer):
    return " ".join(html.unescape(re.sub("<.*?>", " ", answer.text)).split())


@pytest.fixture
def study(tmp_path):
    return Study.create(tmp_path, groups={"nurses": ["nurses"]})


def test_from_a_dropped_file_to_a_study_by_keyboard_on_a_tablet(tmp_path, serve, browse):
    client = serve(tmp_path)
    page = browse(client, width=768)
    assert "Up to 1 GB" in page.inner_text("main")
    with page.expect_navigation():
        page.evaluate(DROP, [NAME, STRANGE])
    assert "_img src=x onerror=alert(1)_ & co.csv" in page.inner_text("h1")
    assert "Order of dates" in page.inner_text(".is-failed")
    page.select_option("[name=date_order]", "dmy")
    page.select_option("[name='map.author']", "wer")
    page.get_by_role("checkbox", name="<b>ort").press("Space")
    press(page, "Read it again")
    first = page.locator(".setup-posts tbody tr").first.locator("td").all_inner_texts()
    assert first == ["Nurses are very kind.", "1 Apr 2021, 09:30", "writer0", "Ulm"]
    assert "<script>alert(1)</script>" in page.inner_text(".setup-records")

    press(page, "Next")
    press(page, "Next")
    assert "at least one group" in page.inner_text(".is-failed")
    press(page, "Find groups")
    page.locator("[name=term][value=pilots]").press("Space")
    page.locator("[name=default][value=nurses]").press("Space")
    press(page, "Next")
    page.locator("[name=period][value=month]").press("Space")
    assert "says little" in page.inner_text(".is-thin")
    likely = page.locator("[data-period=month] td[data-pattern=general] b").all_inner_texts()
    press(page, "Run the study")
    page.close()

    assert ended(tmp_path).result["statements"] == 12
    estimates = Study(tmp_path).table("estimates", by="<b>ort").query("term == ''")
    assert set(estimates["period"]) == {"2021-04"}
    assert likely == estimates.groupby("group")["voices"].first().astype(str).tolist() == ["6"] * 2
    assert not [p for p in tmp_path.rglob("*") if p.is_file() and b"writer0" in p.read_bytes()]


def test_an_upload_is_refused_past_the_limit_and_needs_no_script(
    tmp_path, serve, browse, monkeypatch
):
    client = serve(tmp_path)
    page = browse(client, script=False)
    file = {"name": "../../a.csv", "mimeType": "text/csv", "buffer": PLAIN.encode()}
    page.set_input_files("[type=file]", file)
    page.get_by_role("button", name="Upload").click()
    assert "Midwives are warm" in page.inner_text(".setup-posts")
    assert [each.name for each in Workspace(tmp_path).files()] == ["a.csv"]

    monkeypatch.setattr(Workspace, "upload_limit", 10)
    page = browse(client)
    page.evaluate(DROP, ["b.csv", PLAIN])
    assert "b.csv is over the limit of 10 bytes" in page.inner_text(".setup-refusal")
    assert client.post("/files/upload", files={"file": ("b.csv", PLAIN)}).status_code == 413
    assert len(Workspace(tmp_path).files()) == 1


@pytest.mark.parametrize(
    ("content", "choices", "said"),
    [
        ("a,b\n1,2\n", {}, "which column holds the text"),
        ("text,date\nHi,01/02/2021\n", {}, "Say which under “Order of dates”"),
        (PLAIN, {"map.text": "Q1 Why?"}, "It has no column “Q1 Why?”."),
        (PLAIN, {"zone": "Mars"}, "no time zone “Mars”"),
        (PLAIN, {"date": "soon"}, "“soon” is not a date"),
        (PLAIN, {"keep": "text"}, "“text” cannot be kept"),
        (PLAIN + "Hello,\n", {}, "1 cannot be read and will be left out"),
        (PLAIN + "Café,2021-03-06\n" * 6, {}, "Lines 4, 5, 6, 7 and others: it is not UTF-8"),
        ("text\nHello\n", {}, "No dates were found"),
        ("\x89PNG\r\n\x1a\n\0\0\0\0", {}, "Choose another file"),
    ],
)
def test_trouble_with_a_file_is_told_without_flags(tmp_path, serve, content, choices, said):
    (tmp_path / "a.csv").write_text(content, "latin-1")
    query = {"file": "a.csv", "shown": "yes"} | choices
    text = words(serve(tmp_path).get("/files/read", params=query))
    assert said in text
    assert "--" not in text


def test_a_choice_that_loses_posts_is_shown_before_it_is_used(tmp_path, serve):
    (tmp_path / "a.csv").write_text("text,date,other\nHi,2021-03-04,2021-03-04\nHo,2021-03-05,\n")
    client, form = serve(tmp_path), {"file": "a.csv", "map.created_at": "other", "next": "yes"}
    assert "leave more posts out" in client.post("/files/read", form | {"bad_lines": 0}).text
    assert "/new/groups" in client.post("/files/read", form | {"bad_lines": 1}).url


def test_a_job_is_cancelled_and_resumed_and_groups_are_edited(study, serve, browse):
    (study.path / "a.csv").write_text(PLAIN)
    settings = study.path / "study.toml"
    before = settings.read_text("utf-8") + "# Agreed with the board\n"
    settings.write_text(before, "utf-8")
    client = serve(study.path)
    job = Workspace(study.path).start_measuring({"a.csv": None})
    # The job cannot get at the database, so it is sure to be caught unfinished.
    with FileLock(study.path / "study.lock"):
        client.post(f"/jobs/{job.id}/cancel", allow_redirects=False)
        assert ended(study.path).state == "cancelled"
    page = browse(client, "/files", width=768)
    page.get_by_role("link", name="Go on with it").click()
    press(page, "Go on where it stopped")
    assert ended(study.path).result["statements"] == 1

    study.draw_sample(size=2)
    [sample] = study.samples()
    sample.answer("AB", sample.row("AB")["item"], keep=False)
    page = browse(client, "/groups", width=768)
    page.get_by_label("Terms, with").fill("nurses, midwives")
    press(page, "Show what will change")
    assert "a.csv must be read again" in page.inner_text("main")
    assert "1 answer will no longer be used" in page.inner_text("main")
    assert page.inner_text("ins") == '+ terms = ["nurses", "midwives"]'
    assert settings.read_text("utf-8") == before
    press(page, "Save and update")
    assert ended(study.path).result["statements"] == 2
    assert settings.read_text("utf-8") == before.replace('["nurses"]', '["nurses", "midwives"]')


def test_a_file_read_in_part_is_warned_of_until_it_is_finished(study, serve):
    (path := study.path / "a.csv").write_text(PLAIN)
    job = Job("a", "measure", {"archives": [{"file": "a.csv"}], "rescore": False})
    (study.path / JOBS_NAME).mkdir(parents=True)
    JobRecords(study.path).write(job)
    study.replay(path, workers=1)
    client = serve(study.path)
    assert "results are incomplete" not in client.get("/").text
    with StudyFolder.open(study.path).store.write() as db:
        db.execute("UPDATE readings SET complete = false")
    assert "results are incomplete" in client.get("/").text


def test_a_live_source_is_added_started_watched_and_stopped(study, serve, browse, monkeypatch):
    monkeypatch.setenv("MASTODON_ACCESS_TOKEN", "very-secret")
    monkeypatch.delenv("STEREOMETER_NOTIFY", raising=False)
    client = serve(study.path)
    page = browse(client, "/live", width=768)
    with Mastodon() as server:
        server.token = "very-secret"
        server.post("<p>Nurses are kind</p>")
        pasted = {"kind": "mastodon", "url": f"{server.url}/?access_token=very-secret"}
        refused = client.post("/live", data=pasted | {"save": "yes"})
        assert (refused.status_code, "very-secret" in refused.text) == (400, False)

        page.get_by_role("heading", name="Mastodon").click()
        page.locator("details[open] [name=url]").fill(server.url)
        press(page, "Add Mastodon")
        press(page, "Save")
        assert read_config(study.path).sources["mastodon"].url == server.url
        press(page, "Start the monitor")
        page.locator(".tiles li", has_text="1 statement").wait_for()
        assert "very-secret" not in page.content()
        assert "The monitor is running. Stop" in words(
            client.post("/live", data={"remove": "mastodon", "save": "yes"})
        )
        press(page, "Stop the monitor")
        page.get_by_text("The monitor is not running").wait_for()
    assert not [p for p in study.path.rglob("*") if p.is_file() and b"-secret" in p.read_bytes()]
