"""Choose the next round of training mentions: those of which the reader is least sure.

python benchmarks/mentions/choose.py ../shared/data SHEETS/round-4 --size 6000
"""

import argparse
import random
from pathlib import Path

import pandas as pd
from accuracy import candidates
from corpora import Mention, rows
from draw import HELD_OUT, spread, trainable
from sheets import write_sheets


def choose(data: Path, size: int, considered: int) -> list[Mention]:
    done = {
        (row["corpus"], row["post_id"], int(row["start"]))
        for path in HELD_OUT.parent.glob("round-*.csv")
        for row in rows(path)
    }
    unread = [each for each in trainable(data) if each[:3] not in done][:considered]
    found = candidates(data, pd.DataFrame(unread), "general", None)
    doubt = {m: abs(c.confidence - 0.5) for m, c in zip(unread, found, strict=True) if c}
    chosen = spread(sorted(doubt, key=doubt.get), size)
    return random.Random(len(done)).sample(chosen, len(chosen))


def main() -> None:
    parser = argparse.ArgumentParser(description="Choose mentions, and write their sheets.")
    parser.add_argument("data", type=Path)
    parser.add_argument("sheets", type=Path, help="a folder outside the project")
    parser.add_argument("--size", type=int, default=6000)
    parser.add_argument("--considered", type=int, default=70_000)
    args = parser.parse_args()
    write_sheets(args.data, choose(args.data, args.size, args.considered), args.sheets)


if __name__ == "__main__":
    main()
