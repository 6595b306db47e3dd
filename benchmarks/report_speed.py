"""Time one weekly report from a million generated statements, with no aggregate computed yet.

    python benchmarks/report_speed.py [--statements 1000000] [--weeks 52] [--keep DIR]

The baseline only reads the statements and takes each week's plain means. Every statement has its
own post, and its words and scores are drawn afresh, so that no cache helps. `--weeks 1` puts all
of them in the week reported.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pandas as pd

from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.instrumenting import adopt
from stereometer.periods import Period
from stereometer.pipeline.fingerprints import fingerprint
from stereometer.pipeline.scoring.lexicon import load_lexicon
from stereometer.records import AXES
from stereometer.study import Study

FIRST_WEEK = Period.containing(datetime(2024, 1, 1, tzinfo=UTC), "week")
STANCES = {"asserted": 0.8, "reported": 0.1, "denied": 0.05, "question": 0.05}
THEMES = 3
# Posts are filled out with invented words, which are as unevenly used as real ones.
FILLERS = 15_000

PLAIN_MEANS = """
import sys, duckdb
rows = duckdb.connect(sys.argv[1], read_only=True).sql("FROM statements").to_arrow_table()
rows.to_pandas().groupby(["period", "group"])[["warmth", "competence"]].mean()
"""
INSERT = """
INSERT INTO candidates BY NAME
SELECT *, 0 AS position, true AS is_statement, term || masked[13:] AS sentence,
       if(stance = 'asserted', '', stance) AS reason,
       stance = 'asserted' AND aspect <> 'circumstance' AS counted
FROM generated;
INSERT INTO posts BY NAME
SELECT source, post_id AS id, created_at, period, author, term || masked[13:] AS text,
       false AS truncated, 0 AS digest, [instrument] AS instruments
FROM generated;
INSERT INTO revisions SELECT DISTINCT source, period, "group", 1 FROM generated;
"""


def generate(folder: StudyFolder, *, statements: int, weeks: int) -> None:
    """Volumes fall with a group's rank. The largest group turns cold in the last week."""
    rng = np.random.default_rng(0)
    lexicon = load_lexicon().query("kind == 'adjective'")
    places, words = lexicon[list(AXES)].to_numpy(), lexicon["entry"].to_numpy()
    letters = islice(product(ascii_lowercase, repeat=3), FILLERS)
    fillers = np.array(["zq" + "".join(each) for each in letters], dtype=object)
    zipf = 1 / np.arange(1, FILLERS + 1)
    instruments = dict(adopt(folder).recipe.instruments)
    shares = 1 / np.arange(1, len(instruments) + 1)
    ids = np.array([FIRST_WEEK.shifted(week).id for week in range(weeks)])
    sizes = rng.multinomial(statements, shares / shares.sum())
    frames = []
    for (name, group), size in zip(folder.config.groups.items(), sizes, strict=True):
        week = rng.integers(weeks, size=size)
        centres = np.vstack([places[rng.choice(len(places), THEMES)], (-0.8, -0.2)])
        theme = rng.integers(THEMES, size=size)
        if not frames:
            theme[(week == weeks - 1) & (rng.random(size) < 0.4)] = THEMES
        nearest = np.linalg.norm(places - centres[:, None], axis=2).argsort(axis=1)
        word = nearest[theme, np.minimum(rng.geometric(0.01, size), len(places)) - 1]
        scores = (places[word] + rng.normal(0, 0.08, (size, 2))).clip(-1, 1)
        filler = fillers[rng.choice(len(fillers), (size, 20), p=zipf / zipf.sum())].tolist()
        masked = [
            f"these people are {trait}, {' '.join(rest[:3])}"
            for trait, rest in zip(words[word], filler, strict=True)
        ]
        lengths = rng.integers(3, 21, size)
        seconds = pd.to_timedelta((week + rng.random(size)) * 604_800 // 1, unit="s")
        frame = {
            "source": "generated",
            "group": name,
            "instrument": instruments[name],
            "term": rng.choice(group.terms, size),
            "post_id": [f"{name}-{number}" for number in range(size)],
            "created_at": FIRST_WEEK.start + seconds,
            "period": ids[week],
            "author": [f"{int(a):032x}" for a in statements * rng.random(size) ** 2],
            "fingerprint": [
                fingerprint(" ".join([statement, *rest[3:length]]))
                for statement, rest, length in zip(masked, filler, lengths, strict=True)
            ],
            "masked": masked,
            "stance": rng.choice(list(STANCES), size, p=list(STANCES.values())),
            "aspect": lexicon["aspect"].to_numpy()[word],
        }
        frames.append(pd.DataFrame(frame | dict(zip(AXES, scores.T, strict=True))))
    # In the order of time, as a monitor or an archive would store them.
    rows = pd.concat(frames).sort_values("created_at", ignore_index=True)
    with folder.store.write() as db:
        db.register("generated", rows)
        db.execute(INSERT)


def timed(*arguments: object) -> float:
    """Seconds for a whole Python process."""
    start = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--statements", type=int, default=1_000_000)
    parser.add_argument("--weeks", type=int, default=52)
    parser.add_argument("--keep", type=Path, help="Make the study in this folder, and leave it.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = StudyFolder.open(Study.create(options.keep or scratch).path)
        generate(folder, statements=options.statements, weeks=options.weeks)
        last = FIRST_WEEK.shifted(options.weeks - 1).id
        page = folder.reports / f"{last}.html"
        report = ("-m", "stereometer", "report", "--study", folder.path)
        times = {
            "baseline: read, and take plain means": timed("-c", PLAIN_MEANS, folder.store.path),
            "report, computing every aggregate and alert": timed(*report),
        }
        with folder.store.write() as db:
            db.execute("UPDATE revisions SET revision = 2 WHERE period = ?", [last])
        page.unlink()
        times["report, when only the last week is new"] = timed(*report)
        print(
            f"{options.statements:,} statements, {options.weeks} weeks, "
            f"{len(folder.config.groups)} groups; the page has {page.stat().st_size / 1e6:.2f} MB"
        )
    baseline = next(iter(times.values()))
    for name, wall in times.items():
        print(f"{name:45} {wall:6.1f} s, {wall / baseline:.1f}x the baseline")


if __name__ == "__main__":
    main()
