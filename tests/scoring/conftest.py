from pathlib import Path

import pytest

from stereometer.config.scorer import ScorerSettings
from stereometer.pipeline.scoring.scorer import load_scorer


@pytest.fixture(scope="session")
def builtin():
    return load_scorer(ScorerSettings(), folder=Path(), threads=1)
