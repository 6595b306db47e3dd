"""Mentions of groups in the data folder, found by regular expression.

Nothing here imports the product, so that a sample owes nothing to the filter that it tests.
"""

import csv
import gzip
import json
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
LABELS = HERE / "labels"
EVALUATION = ("reddit-monthly", "college", "ukraine-threads")
TRAINING = ("pool", "reddit-groups", "reddit-authors", "edos-undated")

_KINDS = tomllib.loads((HERE / "groups.toml").read_text(encoding="utf-8"))
# A group is known by its first term.
GROUP_OF = {
    term: group.split(", ")[0]
    for groups in _KINDS.values()
    for group in groups
    for term in group.split(", ")
}
KIND_OF = {group.split(", ")[0]: kind for kind, groups in _KINDS.items() for group in groups}
_TERM = re.compile(rf"\b(?:{'|'.join(sorted(GROUP_OF, key=len, reverse=True))})\b", re.I | re.A)
_FIRST_WORDS = {term.split()[0] for term in GROUP_OF}
_WORD = re.compile(r"\w{3,}", re.A)
_SENTENCE_END = re.compile(r"[.!?\n]")


class Mention(NamedTuple):
    """`start` and `end` mark the term, in characters of the post's raw text."""

    corpus: str
    post_id: str
    start: int
    end: int
    group: str


@cache
def texts(data: Path, corpus: str) -> dict[str, str]:
    """Each post's text, by id. An id in the pool begins with the corpus that it came from."""
    folder = "training" if corpus == "pool" else "posts"
    with gzip.open(data / folder / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return {
            f"{post['corpus']}/{post['id']}" if corpus == "pool" else post["id"]: post["text"]
            for post in map(json.loads, lines)
        }


def mentions(data: Path, corpus: str) -> Iterator[Mention]:
    for post_id, text in texts(data, corpus).items():
        done = 0
        # Trying every term at every place would take ten times as long.
        for word in _WORD.finditer(text):
            starts_one = word[0].lower() in _FIRST_WORDS and word.start() >= done
            if starts_one and (match := _TERM.match(text, word.start())):
                done = match.end()
                yield Mention(corpus, post_id, *match.span(), GROUP_OF[match[0].lower()])


def sentence(text: str, start: int) -> str:
    """The words of the sentence around a place, normalised so that reposts compare equal."""
    left = _SENTENCE_END.split(text[max(0, start - 1000) : start])[-1]
    right = _SENTENCE_END.split(text[start : start + 1000], maxsplit=1)[0]
    return " ".join(re.findall(r"\w+", (left + right).lower()))


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
