"""Store a small study of generated posts in the current format, with what it exported.

Run it once for each new format: python -m tests.formats.store_study
A released format's file is never made again.
"""

import csv
import shutil
import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

import orjson

from stereometer import Study
from stereometer.collector.generated import START, WEEKS, generated_groups, generated_posts
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.erasure import expire
from stereometer.jobs.publish.exports import TABLES
from stereometer.records import GENERATED
from stereometer.records.live import Gap
from stereometer.storage import gaps
from stereometer.storage.migrations import latest_version
from tests.studies import edit_settings

FORGOTTEN = "generated-25-100"
END = START + timedelta(weeks=WEEKS)


def command(*words, study):
    subprocess.run([sys.executable, "-m", "stereometer", *words, "--study", study], check=True)


def fill(root):
    groups = {name: generated_groups()[name] for name in ("teachers", "older_adults")}
    study = Study.create(root / "study", groups=groups)
    since = (END - timedelta(weeks=7)).isoformat()
    recent = [post for post in generated_posts() if post["created_at"] > since]
    (root / "posts.jsonl").write_bytes(b"\n".join(map(orjson.dumps, recent)))
    study.replay(root / "posts.jsonl", source=GENERATED, workers=1)
    assert study.forget(posts=[FORGOTTEN]) == 1
    # One will expire, and one will stay.
    for row in study.table("statements").query("counted").iloc[[0, -1]].itertuples():
        study.correct(row.post_id, group=row.group, position=0, keep=False, reason="Generated")
    command("history", "train", study=study.path)

    folder = StudyFolder.open(study.path)
    with folder.store.write() as db:
        hour = END - timedelta(days=9), END - timedelta(days=9, hours=-1)
        gaps.add(db, GENERATED, Gap("outage", *hour, "A generated outage."))
    assert expire(edit_settings(folder, "# retention_days = 90", "retention_days = 40"), now=END)

    with tempfile.TemporaryDirectory() as scratch:
        sheet = Path(scratch, "sheet.csv")
        command("validate", "draw", "--size", "40", "-o", sheet, study=study.path)
        items = [row["item"] for row in csv.DictReader(sheet.read_text("utf-8-sig").splitlines())]
        answers = [f"{item},{'yes' if place % 2 else 'no'}" for place, item in enumerate(items)]
        sheet.write_text("\n".join(["item,keep", *answers]), "utf-8")
        command("validate", "read", sheet, study=study.path)
    return study


def main():
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        study = fill(root)
        (root / "exported").mkdir()
        for name in TABLES:
            study.table(name).to_parquet(root / "exported" / f"{name}.parquet")
        shutil.make_archive(str(Path(__file__).with_name(str(latest_version()))), "zip", root)


if __name__ == "__main__":
    main()
