"""The published traits on the plane, by the study's own scorer."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from stereometer.config.scorer import ScorerSettings
from stereometer.history.analysis.published import published, published_traits
from stereometer.jobs.folder import StudyFolder
from stereometer.pipeline.scoring.scorer import load_scorer, scorer_identity
from stereometer.records import AXES, MASK
from stereometer.storage import meta
from stereometer.storage.store import Store

_KEY = "history_scores"


def published_points(folder: StudyFolder, instruments: Sequence[str]) -> dict[str, pd.DataFrame]:
    """For each of the paper's groups, a row a decade: its ten traits and their mean scores.

    They are found once for all the pages of a run, unless the study's `instruments` change.
    """
    return _points(folder.config.scorer, folder.path, folder.store, tuple(instruments))


@lru_cache(maxsize=1)
def _points(
    settings: ScorerSettings, folder: Path, store: Store, _instruments: tuple[str, ...]
) -> dict[str, pd.DataFrame]:
    scores = _scores(settings, folder, store)
    table = published().by_decade.copy()
    table[list(AXES)] = [
        np.mean([scores[trait] for trait in ten], axis=0) for ten in table["traits"]
    ]
    return {str(name): rows[["decade", *AXES, "traits"]] for name, rows in table.groupby("group")}


def _scores(settings: ScorerSettings, folder: Path, store: Store) -> dict[str, Sequence[float]]:
    """Kept in the study, so that a report need not load the scorer."""
    identity = scorer_identity(settings, folder=folder)
    with store.read() as db:
        saved = json.loads(meta.get(db, _KEY) or "{}")
    if saved.get("scorer") == identity:
        return dict(saved["scores"])
    traits = published_traits()
    scorer = load_scorer(settings, folder=folder)
    found = scorer.score([f"{MASK.capitalize()} are {trait}." for trait in traits])
    scores: dict[str, Sequence[float]] = {
        trait: score.place for trait, score in zip(traits, found, strict=True)
    }
    with store.write() as db:
        meta.put(db, _KEY, json.dumps({"scorer": identity, "scores": scores}))
    return scores
