"""Choose the next round of training mentions, from those not yet labelled.

A linear model is fitted to the labels so far. Half the round is where it is least sure that a
mention asserts a generalisation, three tenths where it disagrees with the `subject` rules, and the
rest where it expects a generalisation that is not asserted, since those are rare.

python benchmarks/mentions/choose.py ../shared/data SHEETS/train-2 --size 6000
"""

import argparse
import json
import random
import re
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import numpy as np
from corpora import GROUP_OF, LABELS, Mention, rows, texts
from draw import spread, trainable
from sheets import write_sheets
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from stereometer.config.groups import Group
from stereometer.pipeline.filter.extractor import Extractor
from stereometer.records import Post

_TOKEN = re.compile(r"\w+(?:['’]\w+)?|[^\w\s]|\n")
# Only this many are parsed for the rules' verdict.
CONSIDERED = 70_000


def excerpt(data: Path, mention: Mention) -> tuple[str, str, str]:
    text, start, end = texts(data, mention.corpus)[mention.post_id], mention.start, mention.end
    return text[max(0, start - 200) : start], text[start:end], text[end : end + 200]


def features(parts: tuple[str, str, str]) -> list[str]:
    """Words and pairs by their distance from the term, which is itself hidden."""
    before, after = _TOKEN.findall(parts[0].lower())[::-1], _TOKEN.findall(parts[2].lower())
    found = [f"around {before[:1]} {after[:1]}"]
    for side, words in (("before", before), ("after", after)):
        found += [f"{side} {place} {word}" for place, word in enumerate(words[:4])]
        found += [f"{side} {place} -{word[-2:]}" for place, word in enumerate(words[:3])]
        found += [f"{side} {place // 7} bag {word}" for place, word in enumerate(words[:21])]
        found += [f"{side} {pair}" for pair in pairwise(["*", *words[:7]])]
    return found


def kept_by_rules(excerpts: list[tuple[str, str, str]]) -> np.ndarray:
    terms = {group: [t for t in GROUP_OF if GROUP_OF[t] == group] for group in GROUP_OF.values()}
    groups = {name: Group(terms=tuple(each), pattern="subject") for name, each in terms.items()}
    posts = [Post("", "", datetime.now(UTC), "".join(parts)) for parts in excerpts]
    found = Extractor(groups, "en_core_web_sm").locate(posts)
    return np.array(
        [
            any(place.start == len(parts[0]) and verdict.kept for place, verdict in each.items())
            for parts, each in zip(excerpts, found, strict=True)
        ]
    )


def choose(data: Path, size: int, handed_out: set[Mention]) -> list[Mention]:
    labels = {
        Mention(
            row["corpus"], row["post_id"], int(row["start"]), int(row["end"]), row["group"]
        ): row
        for path in sorted(LABELS.glob("train*.csv"))
        for row in rows(path)
    }
    rng = random.Random(len(labels))
    taken = handed_out | labels.keys()
    unread = [each for each in trainable(data) if each not in taken]
    unread = rng.sample(unread, min(len(unread), CONSIDERED))
    excerpts = [excerpt(data, each) for each in unread]
    vectoriser = TfidfVectorizer(analyzer=features, min_df=2, use_idf=False, norm=None, binary=True)
    known = vectoriser.fit_transform(excerpt(data, each) for each in labels)
    outcomes = [
        (row["scope"], row["claim"]) == ("whole", "general") and 1 + (row["stance"] == "asserted")
        for row in labels.values()
    ]
    model = LogisticRegression(C=0.3, max_iter=300).fit(known, outcomes)
    _, disowned, asserted = model.predict_proba(vectoriser.transform(excerpts)).T
    rankings = (
        (0.5, np.abs(asserted - 0.5)),
        (0.3, -np.abs(kept_by_rules(excerpts) - asserted)),
        (0.2, -disowned),
    )
    chosen: dict[Mention, None] = {}
    for share, key in rankings:
        ranked = (unread[place] for place in np.argsort(key) if unread[place] not in chosen)
        chosen |= dict.fromkeys(spread(ranked, round(size * share)))
    return rng.sample(list(chosen), len(chosen))


def main() -> None:
    parser = argparse.ArgumentParser(description="Choose mentions, and write their sheets.")
    parser.add_argument("data", type=Path)
    parser.add_argument("sheets", type=Path, help="a folder outside the project")
    parser.add_argument("--size", type=int, default=6000)
    args = parser.parse_args()
    earlier = args.sheets.parent.glob("train*/*.json")
    handed_out = {Mention(*at) for path in earlier for at, _ in json.loads(path.read_bytes())}
    write_sheets(args.data, choose(args.data, args.size, handed_out), args.sheets)


if __name__ == "__main__":
    main()
