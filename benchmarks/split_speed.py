"""Time `export estimates --by` and `report --by`, against a plain reading of the statements.

They are the generated statements of `report_speed.py`, all about one group, with 1,000 threads
in each community. It all runs in one process, so that the CPU time is the whole of it.
"""

import argparse
import tempfile
import time
from pathlib import Path

from report_speed import generate

from stereometer import Study
from stereometer.jobs.folder import StudyFolder

DESCRIBE = """
    INSERT INTO attributes
    SELECT source, id, created_at, period, name, hash(id) % (? * each)
    FROM posts, (VALUES ('community', 1), ('thread', 1000)) AS _(name, each)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--statements", type=int, default=1_000_000)
    parser.add_argument("--values", type=int, default=100)
    parser.add_argument("--keep", type=Path, help="Make the study here, and leave it.")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        study = Study.create(asked.keep or Path(scratch, "study"), groups={"nurses": ["nurses"]})
        folder = StudyFolder.open(study.path)
        generate(folder, statements=asked.statements, weeks=1)
        with folder.store.write() as db:
            db.execute(DESCRIBE, [asked.values])
        work = {
            "Reading the statements": lambda: study.table("statements"),
            "export estimates --by": lambda: study.table("estimates", by="community"),
            # Any report first brings the study's stored figures up to date.
            "report --by, after new posts": lambda: study.report(by="community"),
            "report --by, again": lambda: study.report(by="community"),
        }
        for name, call in work.items():
            wall, cpu = time.perf_counter(), time.process_time()
            call()
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            print(f"{name}: {wall:.1f} s, with {cpu:.1f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
