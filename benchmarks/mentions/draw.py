"""Draw the test set, the development set and the first round of training mentions.

python benchmarks/mentions/draw.py ../shared/data SHEETS
"""

import argparse
import hashlib
import random
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from corpora import EVALUATION, HERE, LABELS, TRAINING, Mention, mentions, rows, sentence, texts
from sheets import write_sheets

SIZES = {"test": (1400, 800, 800), "dev": (900, 450, 450)}
# Mentions of the first round: at random, and where the next word suggests a subject.
FIRST_ROUND = {"pool": (3000, 4800), "reddit-groups": (500, 800)}
FIRST_ROUND |= {"reddit-authors": (100, 200), "edos-undated": (200, 300)}
GROUP_SHARE = 0.04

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
        half = [each for each in mentions(data, corpus) if part_of(each.post_id) == part]
        drawn += rng.sample(half, size)
    rng.shuffle(drawn)
    return drawn


def trainable(data: Path) -> list[Mention]:
    """Shuffled, each sentence's group once, and none from a post that holds a test case."""
    older = HERE.parent / "labels"
    held = [row for row in rows(older / "filter.csv") if row["split"] == "test"]
    for path in (older / "statements.csv", LABELS / "test-first.csv", LABELS / "dev.csv"):
        held += rows(path)
    places = [(row["corpus"], row["post_id"], int(row["start"])) for row in held]
    posts = {post_id for _, post_id, _ in places}
    sentences = {sentence(texts(data, corpus)[id], start) for corpus, id, start in places}

    found = [each for corpus in TRAINING for each in mentions(data, corpus)]
    random.Random("train").shuffle(found)
    said = {each: sentence(texts(data, each.corpus)[each.post_id], each.start) for each in found}
    posts |= {_origin(each) for each in found if said[each] in sentences}
    distinct = {(said[each], each.group): each for each in found if _origin(each) not in posts}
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


def _origin(mention: Mention) -> str:
    """The pool holds paragraphs of posts that `reddit-groups` has whole."""
    paragraph = re.fullmatch(r"reddit-top/(\w+)(?::\d+)?", mention.post_id)
    return paragraph[1] if paragraph else mention.post_id


def main() -> None:
    parser = argparse.ArgumentParser(description="Draw mentions, and write sheets for labelling.")
    parser.add_argument("data", type=Path)
    parser.add_argument("sheets", type=Path, help="a folder outside the project")
    args = parser.parse_args()
    samples = {part: evaluation_set(args.data, part) for part in SIZES}
    for name, drawn in (samples | {"train-1": first_round(args.data)}).items():
        write_sheets(args.data, drawn, args.sheets / name)
        print(f"{name}: {len(drawn)} mentions of {len({each.group for each in drawn})} groups")


if __name__ == "__main__":
    main()
