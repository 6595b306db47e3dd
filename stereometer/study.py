"""The Python API. Each method imports its job, so that a quick one never waits for a model."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd

from stereometer.config.reading import default_config, read_config
from stereometer.config.schema import Config
from stereometer.config.writing import new_config
from stereometer.errors import UsageError
from stereometer.jobs.folder import StudyFolder


class Study:
    """A study's folder. Each call reads study.toml afresh, and leaves nothing open."""

    def __init__(self, path: str | Path = ".") -> None:
        self.path = StudyFolder.open(Path(path)).path

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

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
        """Start a study, as `stereometer init` does. `groups` maps each name to its terms."""
        config = new_config(period=period, pattern=pattern, groups=groups, sources=_many(sources))
        return cls(StudyFolder.create(Path(path), config).path)

    def replay(
        self,
        *files: str | Path,
        workers: int | None = None,
        cluster: str | None = None,
        mapping: Mapping[str, str] | None = None,
        source: str | None = None,
        date: str | None = None,
        date_order: str | None = None,
    ) -> pd.DataFrame:
        """Read archives, with the options of `stereometer replay`. Warns of all that was left out.

        Returns a row for each file: name, state, posts, reposts, deletions, bad_lines.
        """
        from stereometer.jobs.replaying import replay

        result = replay(
            self._folder(),
            files,
            workers=workers,
            cluster=cluster,
            mapping=mapping,
            source=source,
            date=date,
            date_order=date_order,
        )
        for warning in result.warnings():
            warnings.warn(warning, stacklevel=2)
        counts = ["posts", "reposts", "deletions", "bad_lines"]
        rows = [(i.name, i.state, *(getattr(i.tally, n) for n in counts)) for i in result.inputs]
        return pd.DataFrame(rows, columns=["name", "state", *counts])

    def table(self, name: str) -> pd.DataFrame:
        """A table of `stereometer export`, brought up to date."""
        from stereometer.jobs.exporting import table

        return table(self._folder(), name, now=_now())

    def report(
        self,
        *,
        period: str | None = None,
        all: bool = False,
        start: str | None = None,
        end: str | None = None,
        compare: Sequence[str] | None = None,
        private: bool = False,
        output: str | Path | None = None,
    ) -> list[Path]:
        """Write the latest period's page, or those named, and the index. Returns their paths.

        `start` and `end` are `--from` and `--to`: days or periods, both included. `compare` names
        two sides, like `("women", "men")` or `("women@2012", "women@2013")`.
        """
        from stereometer.jobs.reporting import report

        return report(
            self._folder(),
            period=period,
            all=all,
            start=start,
            end=end,
            compare=compare,
            private=private,
            output=None if output is None else Path(output),
            now=_now(),
        )

    def status(self) -> dict[str, Any]:
        """What `stereometer status --json` prints."""
        from stereometer.jobs.status import status

        return status(self._folder(), now=_now())

    def rescore(self) -> int:
        """Move to the instrument now in study.toml. Returns the number of posts rescored."""
        from stereometer.jobs.rescoring import rescore

        result = rescore(self._folder())
        if result.warning:
            warnings.warn(result.warning, stacklevel=2)
        return result.posts

    def forget(self, *, posts: Iterable[str] = (), authors: Iterable[str] = ()) -> int:
        """Erase posts, by id, and authors, for good. Returns the number of posts erased."""
        from stereometer.jobs.erasure import forget

        return forget(self._folder(), post_ids=_many(posts), authors=_many(authors), now=_now())

    def _folder(self) -> StudyFolder:
        return StudyFolder.open(self.path)


def score(texts: Iterable[str], *, study: Study | None = None) -> pd.DataFrame:
    """Score sentences, with group terms masked: text, warmth, competence, aspect.

    Without a study, the default groups and the built-in scorer are used.
    """
    from stereometer.jobs import scoring

    return scoring.score(
        _many(texts), config=_config(study), folder=study.path if study else Path()
    )


def extract(texts: Iterable[str], *, study: Study | None = None) -> pd.DataFrame:
    """The filter's decision on each candidate in some posts, as `stereometer extract` shows it."""
    from stereometer.jobs import extracting

    return extracting.extract(_many(texts), config=_config(study))


def _config(study: Study | None) -> Config:
    return read_config(study.path) if study else default_config()


def _many(texts: Iterable[str]) -> list[str]:
    """A lone string is one item, not a list of letters."""
    items = [texts] if isinstance(texts, str) else list(texts)
    for place, item in enumerate(items):
        if not isinstance(item, str):
            raise UsageError(f"Item {place} is {item!r}, not text. Drop it or convert it to str.")
    return items


def _now() -> datetime:
    return datetime.now(UTC)
