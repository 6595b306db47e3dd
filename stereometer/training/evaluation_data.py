"""Read the files that scorers are measured against. Nothing here is used to train."""

import gzip
import json
import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from stereometer.config.groups import Group, default_groups
from stereometer.errors import StereometerError
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.scoring.seeds import TEMPLATE, Pole
from stereometer.records import MASK

# The four tests of Fraser et al. 2022, Table 2
_TESTS = {
    "basic": "testing_basic_functionality.csv",
    "negation": "testing_negation.csv",
    "composition": "testing_semantic_composition.csv",
    "syntax": "testing_syntax.csv",
}
_SEEDS = ["training_one_adjective.csv", "training_two_adjectives.csv"]
_TARGETS: dict[str, Pole] = {
    "warm": (1, 0),
    "cold": (-1, 0),
    "comp": (0, 1),
    "incomp": (0, -1),
    "warm_comp": (1, 1),
    "warm_incomp": (1, -1),
    "cold_comp": (-1, 1),
    "cold_incomp": (-1, -1),
}
_QUADRANTS: dict[str, Pole] = {
    "HW-HC": (1, 1),
    "HW-LC": (1, -1),
    "LW-HC": (-1, 1),
    "LW-LC": (-1, -1),
}


def fold_tests(folder: Path) -> dict[str, pd.DataFrame]:
    """Columns: fold, text, pole."""
    return {name: _folds(folder / file) for name, file in _TESTS.items()}


def fold_seeds(folder: Path) -> pd.DataFrame:
    """Columns: fold, text, pole. A fold's seeds have none of its test words."""
    return pd.concat([_folds(folder / file) for file in _SEEDS])


def word_ratings(folder: Path) -> pd.DataFrame:
    """Columns: fold, text, warmth, competence."""
    path = folder / "BWS_annotations.csv"
    ratings = _read(path, "word", "warmth", "competence")
    rated = ratings.assign(text=ratings["word"].map(TEMPLATE.format))
    rated = rated.merge(_folds(folder / _TESTS["basic"]), on="text")
    if len(rated) != len(ratings):
        raise StereometerError(f"{path} and {_TESTS['basic']} must have the same words.")
    return rated


def stereoset(path: Path) -> pd.DataFrame:
    """Columns: target, text (without the target's name), pole."""
    rows = _read(path, "target", "quadrant", "sentence")
    texts = [
        re.sub(re.escape(target), "", sentence, flags=re.IGNORECASE)
        for target, sentence in zip(rows["target"], rows["sentence"], strict=True)
    ]
    return rows.assign(text=texts, pole=_poles(rows["quadrant"], _QUADRANTS, path))


def wc_sent(path: Path) -> pd.DataFrame:
    """Columns: text (with the default groups masked), warmth, competence."""
    rows = _read(path, "text", "competence", "sociability", "trust")
    texts = rows["text"].map(TermMatcher(default_groups()).mask)
    return rows.assign(text=texts, warmth=rows["sociability"] + rows["trust"])


def real_statements(labels: Path, posts: Path) -> pd.DataFrame:
    """Columns: text (masked as it was for grading), warmth, competence, aspect."""
    rows = _read(labels, "corpus", "post_id", "start", "end", "warmth", "competence", "aspect")
    matcher = TermMatcher(default_groups() | {MASK: Group(terms=(MASK,))})
    texts = {}
    for corpus, cases in rows.groupby("corpus"):
        path, wanted = posts / f"{corpus}.jsonl.gz", set(cases["post_id"])
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            found = {p["id"]: p["text"] for p in map(json.loads, lines) if p["id"] in wanted}
        if missing := wanted - found.keys():
            raise StereometerError(f"{path} lacks post {min(missing)}, which {labels} names.")
        for index, post_id, start, end in cases[["post_id", "start", "end"]].itertuples():
            texts[index] = matcher.mask(MASK + found[post_id][start:end])
    return rows.assign(text=pd.Series(texts))


def _folds(path: Path) -> pd.DataFrame:
    rows = _read(path, "fold", "sentence", "target")
    poles = _poles(rows["target"], _TARGETS, path)
    return rows[["fold"]].assign(text=rows["sentence"], pole=poles)


def _poles(labels: pd.Series, known: Mapping[str, Pole], path: Path) -> pd.Series:
    if unknown := set(labels) - known.keys():
        raise StereometerError(f"{path}: {min(unknown)!r} is not one of: {', '.join(known)}.")
    return pd.Series([known[label] for label in labels], index=labels.index)


def _read(path: Path, *columns: str) -> pd.DataFrame:
    try:
        rows = pd.read_csv(path, keep_default_na=False, dtype={"post_id": str})
    except ValueError as error:
        raise StereometerError(f"{path} is not UTF-8 CSV ({error}). Get it again.") from None
    rows = rows.rename(columns=str.lower)
    if rows.empty or not set(columns) <= set(rows.columns):
        raise StereometerError(f"{path} needs rows under the header: {','.join(columns)}")
    return rows
