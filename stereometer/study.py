"""The Python API."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from stereometer.config.writing import new_config
from stereometer.jobs.folder import StudyFolder


class Study:
    def __init__(self, path: str | Path = ".") -> None:
        self.path = StudyFolder.open(Path(path)).path

    @classmethod
    def create(
        cls,
        path: str | Path,
        *,
        period: str = "week",
        pattern: str = "adjective",
        groups: Mapping[str, Sequence[str]] | None = None,
        sources: Sequence[str] = (),
    ) -> "Study":
        config = new_config(period=period, pattern=pattern, groups=groups, sources=sources)
        return cls(StudyFolder.create(Path(path), config).path)
