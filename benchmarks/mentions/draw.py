"""Draw the test set, the development set and the first round of training mentions.

python benchmarks/mentions/draw.py ../shared/data SHEETS
"""

import argparse
import csv
import hashlib
import random
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from corpora import EVALUATION, HERE, LABELS, TRAINING, Mention, mentions, rows, sentence, texts
from sheets import write_sheets

# The development set is two draws from one half of the posts.
SIZES = {"test": (1400, 800, 800), "dev": (900, 450, 450), "dev-2": (1500, 750, 750)}
# Mentions of the first round: at random, and where the next word suggests a subject.
FIRST_ROUND = {"pool": (3000, 4800), "reddit-groups": (500, 800)}
FIRST_ROUND |= {"reddit-authors": (100, 200), "edos-undated": (200, 300)}
GROUP_SHARE = 0.04
HELD_OUT = HERE.parents[1] / "stereometer/training/labels/held-out.csv"

_BEFORE_A_VERB = re.compile(
    r"(?:['’]re| (?:are|aren|arent|were|r|have|do|don|dont|can|cant|will|won|would|should|tend|"
    r"always|never|just|only|all|often|usually|generally|really|still|keep|get|want|love|hate|"
    r"think|need|know|seem|like|make|say|believe|care|use|go|see|feel|these days))\b",
    re.IGNORECASE,
)


def part_of(post_id: str) -> str:
    return "test" if hashlib.sha256(post_id.encode()).digest()[0] % 2 else "dev"


def evaluation_set(data: Path, part: str) -> list[Mention]:
    """A simple random sample of each corpus's mentions, in that half of its posts."""
    rng = random.Random(part)
    drawn = []
    for corpus, size in zip(EVALUATION, SIZES[part], strict=True):
        half = [each for each in mentions(data, corpus) if part.startswith(part_of(each.post_id))]
        drawn += rng.sample(half, size)
    rng.shuffle(drawn)
    return drawn


def held_out(data: Path) -> list[tuple[str, str]]:
    """The training corpora's posts that hold a test or development case, or a sentence of one."""
    older = HERE.parent / "labels"
    held = [row for row in rows(older / "filter.csv") if row["split"] == "test"]
    for path in (older / "statements.csv", LABELS / "test-first.csv", *LABELS.glob("dev*.csv")):
        held += rows(path)
    places = [(row["corpus"], row["post_id"], int(row["start"])) for row in held]
    sentences = {sentence(texts(data, corpus)[id], start) for corpus, id, start in places}
    origins = {post_id for _, post_id, _ in places} | {
        _origin(each.post_id)
        for corpus in TRAINING
        for each in mentions(data, corpus)
        if sentence(texts(data, corpus)[each.post_id], each.start) in sentences
    }
    return [(c, id) for c in TRAINING for id in texts(data, c) if _origin(id) in origins]


def trainable(data: Path) -> list[Mention]:
    """Shuffled, each sentence's group once, and none from a post that is held out."""
    held = {(row["corpus"], row["post_id"]) for row in rows(HELD_OUT)}
    found = [each for corpus in TRAINING for each in mentions(data, corpus)]
    random.Random("train").shuffle(found)
    distinct = {
        (sentence(texts(data, each.corpus)[each.post_id], each.start), each.group): each
        for each in found
        if each[:2] not in held
    }
    return list(distinct.values())


def spread(ranked: Iterable[Mention], size: int) -> list[Mention]:
    """The first `size`, with no group above its share. Women and men may have twice that."""
    taken: list[Mention] = []
    counts: Counter[str] = Counter()
    for each in ranked:
        counts[each.group] += 1
        if counts[each.group] <= size * GROUP_SHARE * (2 if each.group in ("women", "men") else 1):
            taken.append(each)
    return taken[:size]


def first_round(data: Path) -> list[Mention]:
    available = trainable(data)
    drawn: list[Mention] = []
    for corpus, (at_random, subjects) in FIRST_ROUND.items():
        own = [each for each in available if each.corpus == corpus]
        chosen = dict.fromkeys(spread(own, at_random))
        likely = [
            each
            for each in own
            if each not in chosen
            and _BEFORE_A_VERB.match(texts(data, corpus)[each.post_id], each.end)
        ]
        drawn += [*chosen, *spread(likely, subjects)]
    random.Random("first").shuffle(drawn)
    return drawn


def _origin(post_id: str) -> str:
    """The pool holds paragraphs of posts that `reddit-groups` has whole."""
    paragraph = re.fullmatch(r"reddit-top/(\w+)(?::\d+)?", post_id)
    return paragraph[1] if paragraph else post_id


def main() -> None:
    parser = argparse.ArgumentParser(description="Draw mentions, and write sheets for labelling.")
    parser.add_argument("data", type=Path)
    parser.add_argument("sheets", type=Path, help="a folder outside the project")
    args = parser.parse_args()
    with HELD_OUT.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [("corpus", "post_id"), *held_out(args.data)]
        )
    samples = {part: evaluation_set(args.data, part) for part in SIZES}
    for name, drawn in (samples | {"train-1": first_round(args.data)}).items():
        write_sheets(args.data, drawn, args.sheets / name)
        print(f"{name}: {len(drawn)} mentions of {len({each.group for each in drawn})} groups")


if __name__ == "__main__":
    main()
