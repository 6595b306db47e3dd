"""The mentions that the reader learns from: labelled, generated, and not labelled at all."""

import csv
import gzip
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from stereometer.errors import StereometerError
from stereometer.pipeline.filter.passages import PostReader
from stereometer.pipeline.names import PLURALS, is_modifier
from stereometer.pipeline.reader.windows import Setting, Span
from stereometer.records import AXES, TOP_GRADE, Score

LABELS = Path(__file__).with_name("labels")
# The corpora whose licences allow training, and their places in the data folder.
CORPORA = {
    "pool": "training/pool.jsonl.gz",
    "reddit-groups": "posts/reddit-groups.jsonl.gz",
    "reddit-authors": "posts/reddit-authors.jsonl.gz",
    "edos-undated": "posts/edos-undated.jsonl.gz",
}
_PLURAL = re.compile(r"\b(?:(\w+) (?:people|folks)|\w+s|\w*men|children)\b")
# Groups that the fixed list of names leaves out.
_OTHERS = frozenset({"kids", "children", "criminals", "addicts", "hipsters", "nerds", "racists"})

Texts = Mapping[tuple[str, str], str]


class Label(NamedTuple):
    scope: str
    claim: str
    # These two are given where something is said, and the score only for a generalisation.
    stance: str | None
    clause: Span | None
    score: Score | None


class Excerpt(NamedTuple):
    text: str
    term: Span
    setting: Setting
    label: Label | None = None


def read_posts(data: Path, corpora: Mapping[str, str]) -> dict[tuple[str, str], str]:
    """Each post's text, by corpus and id. An id in the pool begins with the post's own corpus."""
    texts = {}
    for corpus, name in corpora.items():
        try:
            with gzip.open(data / name, "rt", encoding="utf-8") as lines:
                for post in map(json.loads, lines):
                    id = f"{post['corpus']}/{post['id']}" if corpus == "pool" else post["id"]
                    texts[corpus, id] = post["text"]
        except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
            raise StereometerError(
                f"{data / name} cannot be read as JSON lines with an id and a text ({error!r}). "
                "docs/scorer.md says what the data folder must hold."
            ) from None
    return texts


def trainable_posts(data: Path) -> dict[tuple[str, str], str]:
    """Without the posts that hold a test case, or a sentence of one."""
    held_out = {(row["corpus"], row["post_id"]) for row in rows(LABELS / "held-out.csv")}
    return {key: text for key, text in read_posts(data, CORPORA).items() if key not in held_out}


def labelled(texts: Texts, path: Path) -> Iterator[Excerpt]:
    """The cases of a file of labels whose posts are at hand. A generated case has its own text."""
    for row in rows(path):
        if text := row.get("text") or texts.get((row["corpus"], row["post_id"])):
            term = (int(row["start"]), int(row["end"]))
            yield Excerpt(text, term, PostReader(text).setting(term), _label(row))


def all_labelled(texts: Texts) -> list[Excerpt]:
    paths = [*sorted(LABELS.glob("round-*.csv")), LABELS / "generated.csv"]
    return [case for path in paths for case in labelled(texts, path)]


def unlabelled(texts: Texts) -> Iterator[Excerpt]:
    """Every mention of a group in the fixed list, each context once."""
    seen = set()
    for text in texts.values():
        reader = PostReader(text)
        for match in _PLURAL.finditer(text.replace("İ", "I").lower()):
            if is_modifier(match[1]) if match[1] else match[0] in PLURALS or match[0] in _OTHERS:
                context = text[max(0, match.start() - 40) : match.end() + 40]
                if context not in seen:
                    seen.add(context)
                    yield Excerpt(text, match.span(), reader.setting(match.span()))


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _label(row: Mapping[str, Any]) -> Label:
    # Sarcasm that voices an opponent gives another's view.
    stance = row["stance"].replace("sarcastic", "reported") or None
    clause = (int(row["clause_start"]), int(row["clause_end"])) if stance else None
    score = None
    if row["aspect"]:
        score = Score(tuple(int(row[axis]) / TOP_GRADE for axis in AXES), row["aspect"])
    return Label(row["scope"], row["claim"], stance, clause, score)
