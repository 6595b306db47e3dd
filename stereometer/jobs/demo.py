"""A study of generated posts, which go through the real pipeline."""

from pathlib import Path

import orjson

from stereometer.collector.generated import generated_groups, generated_posts
from stereometer.config.writing import new_config
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.replaying import replay
from stereometer.jobs.ingest.rescoring import rescore
from stereometer.progress import OnProgress
from stereometer.records import GENERATED

ARCHIVE_NAME = "generated-posts.jsonl"


def demo_study(path: Path, progress: OnProgress) -> StudyFolder:
    """Make the demo's study, or bring an earlier one up to date. Any other study is refused."""
    archive = path / ARCHIVE_NAME
    if archive.exists():
        folder = StudyFolder.open(path)
        rescore(folder, progress=progress)
    else:
        config = new_config(
            period="week", pattern="adjective", groups=generated_groups(), sources=[]
        )
        folder = StudyFolder.create(path, config)
    archive.write_bytes(b"".join(orjson.dumps(post) + b"\n" for post in generated_posts()))
    replay(folder, [archive], source=GENERATED, progress=progress)
    return folder
