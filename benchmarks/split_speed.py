"""Time `export estimates --by` on generated statements, against a plain reading of them."""

import argparse
import tempfile
import time
from pathlib import Path

from stereometer import Study
from stereometer.jobs.folder import StudyFolder
from stereometer.records import AXES

FILL = f"""
    INSERT INTO candidates BY NAME
    SELECT 'generated' AS source, n::VARCHAR AS post_id, 0 AS position,
           TIMESTAMPTZ '2024-01-01 00:00:00Z' + to_seconds(n % 86400) AS created_at,
           '2024-W01' AS period, md5((hash(n) % 200000)::VARCHAR) AS author,
           'generated' AS instrument, 'nurses' AS "group", 'nurses' AS term,
           'Nurses are kind' AS sentence, 'These people are kind' AS masked, 'asserted' AS stance,
           '' AS reason, true AS is_statement, true AS counted, 'trait' AS aspect,
           {", ".join(f"hash(n, '{axis}') % 2001 / 1000 - 1 AS {axis}" for axis in AXES)}
    FROM range(?) AS _(n)
"""
DESCRIBE = """
    INSERT INTO attributes
    SELECT source, post_id, created_at, period, 'community', hash(post_id) % ? FROM candidates
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--statements", type=int, default=1_000_000)
    parser.add_argument("--values", type=int, default=100)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        study = Study.create(Path(scratch, "study"), groups={"nurses": ["nurses"]})
        with StudyFolder.open(study.path).store.write() as db:
            db.execute(FILL, [asked.statements])
            db.execute(DESCRIBE, [asked.values])
        study.table("gaps")
        for name, by in (("statements", None), ("estimates", "community")):
            wall, cpu = time.perf_counter(), time.process_time()
            rows = len(study.table(name, by=by))
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            print(f"{name}: {rows:,} rows in {wall:.1f} s, with {cpu:.1f} s of CPU")


if __name__ == "__main__":
    main()
