"""The published traits on the plane, by the study's own scorer."""

import json
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from stereometer.analysis.history.published import published, published_traits
from stereometer.config.scorer import ScorerSettings
from stereometer.jobs.folder import StudyFolder
from stereometer.pipeline.scoring.scorer import load_scorer, scorer_identity
from stereometer.records import AXES, MASK
from stereometer.storage import instruments, meta

_KEY = "history_scores"


def published_points(folder: StudyFolder) -> dict[str, pd.DataFrame]:
    """For each of the paper's groups, a row a decade: its ten traits and their mean scores."""
    with folder.store.read() as db:
        saved = meta.get(db, _KEY)
        in_use = tuple(each.id for each in instruments.read(db))
    identity = _identity(folder.config.scorer, folder.path, in_use)
    if saved is None or json.loads(saved)["scorer"] != identity:
        traits = published_traits()
        scorer = load_scorer(folder.config.scorer, folder=folder.path)
        scores = scorer.score([f"{MASK.capitalize()} are {trait}." for trait in traits])
        by_trait = {trait: score[:2] for trait, score in zip(traits, scores, strict=True)}
        saved = json.dumps({"scorer": identity, "scores": by_trait})
        with folder.store.write() as db:
            meta.put(db, _KEY, saved)
    return _points(saved)


@lru_cache(maxsize=1)
def _identity(settings: ScorerSettings, folder: Path, _instruments: tuple[str, ...]) -> str:
    """It takes a reading of the weights, so it is found again only after a change of instrument."""
    return scorer_identity(settings, folder=folder)


@lru_cache(maxsize=1)
def _points(saved: str) -> dict[str, pd.DataFrame]:
    scores = json.loads(saved)["scores"]
    table = published().by_decade.copy()
    table[list(AXES)] = [
        np.mean([scores[trait] for trait in ten], axis=0) for ten in table["traits"]
    ]
    return {str(name): rows[["decade", *AXES, "traits"]] for name, rows in table.groupby("group")}
