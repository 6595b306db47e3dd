"""The Python API. Each method imports its job, so that a quick one never waits for a model."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import pandas as pd

from stereometer import arguments
from stereometer.config.reading import default_config, read_config
from stereometer.config.schema import Config
from stereometer.config.writing import new_config
from stereometer.jobs.folder import StudyFolder

# A period or a day: "2013-Q2", "2013-05-14", the year 2013, or a date.
When = str | int | date


class Study:
    """A study's folder. Each call reads study.toml afresh, and leaves nothing open."""

    def __init__(self, path: str | Path = ".") -> None:
        self.path = StudyFolder.open(arguments.path("path", path), to_read=True).path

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
        config = new_config(
            period=period,
            pattern=pattern,
            groups=arguments.keyed("groups", groups, example='{"nurses": ["nurses", "midwives"]}'),
            sources=arguments.texts("sources", sources),
        )
        return cls(StudyFolder.create(arguments.path("path", path), config).path)

    def replay(
        self,
        *files: str | Path | Iterable[str | Path],
        workers: int | None = None,
        cluster: str | None = None,
        mapping: Mapping[str, str] | None = None,
        source: str | None = None,
        date: str | date | None = None,
        date_order: str | None = None,
    ) -> pd.DataFrame:
        """Read archives, with the options of `stereometer replay`. Warns of all that was left out.

        Returns a row for each file: name, state, posts, reposts, deletions, bad_lines.
        """
        from stereometer.jobs.ingest.replaying import replay

        fields = arguments.keyed("mapping", mapping, example='{"text": "body"}') or {}
        notices: list[str] = []
        result = replay(
            self._folder(),
            arguments.paths("files", files),
            workers=arguments.count("workers", workers),
            cluster=arguments.optional_text("cluster", cluster),
            mapping={key: arguments.text(f"mapping[{key!r}]", at) for key, at in fields.items()},
            source=arguments.optional_text("source", source),
            date=arguments.when("date", date),
            date_order=arguments.optional_text("date_order", date_order),
            tell=notices.append,
        )
        for warning in [*notices, *result.warnings()]:
            warnings.warn(warning, stacklevel=2)
        counts = ["posts", "reposts", "deletions", "bad_lines"]
        rows = [(i.name, i.state, *(getattr(i.tally, n) for n in counts)) for i in result.inputs]
        return pd.DataFrame(rows, columns=["name", "state", *counts])

    def table(self, name: str) -> pd.DataFrame:
        """A table of `stereometer export`, brought up to date."""
        from stereometer.jobs.publish.exports import table

        return table(self._folder(to_read=True), arguments.text("name", name), now=_now())

    def report(
        self,
        *,
        period: When | None = None,
        all: bool = False,
        start: When | None = None,
        end: When | None = None,
        compare: Sequence[str] | None = None,
        private: bool = False,
        output: str | Path | None = None,
    ) -> list[Path]:
        """Write the latest period's page, or those named, and the index. Returns their paths.

        `start` and `end` are `--from` and `--to`: days or periods, both included. `compare` names
        two sides, like `("women", "men")` or `("women@2012", "women@2013")`.
        """
        from stereometer.jobs.publish.reports import report

        return report(
            self._folder(to_read=True),
            period=arguments.when("period", period),
            all=all,
            start=arguments.when("start", start),
            end=arguments.when("end", end),
            compare=None if compare is None else arguments.texts("compare", compare),
            private=private,
            output=None if output is None else arguments.path("output", output),
            now=_now(),
        )

    def status(self) -> dict[str, Any]:
        """What `stereometer status --json` prints."""
        from stereometer.jobs.status import status

        return status(self._folder(to_read=True), now=_now())

    def rescore(self) -> int:
        """Move to the instrument now in study.toml. Returns the number of posts rescored."""
        from stereometer.jobs.ingest.rescoring import rescore

        result = rescore(self._folder())
        for warning in result.warnings():
            warnings.warn(warning, stacklevel=2)
        return result.posts

    def forget(self, *, posts: Iterable[str] = (), authors: Iterable[str] = ()) -> int:
        """Erase posts and authors, by id, name or link, for good. Returns the posts erased.

        Warns of each that matched nothing.
        """
        from stereometer.jobs.ingest.forgetting import forget

        problems: list[str] = []
        erased = forget(
            self._folder(),
            post_ids=arguments.texts("posts", posts),
            authors=arguments.texts("authors", authors),
            now=_now(),
            warn=problems.append,
        )
        for problem in problems:
            warnings.warn(problem, stacklevel=2)
        return erased

    def _folder(self, *, to_read: bool = False) -> StudyFolder:
        return StudyFolder.open(self.path, to_read=to_read)


def score(texts: Iterable[str], *, study: Study | None = None) -> pd.DataFrame:
    """Score sentences, with group terms masked: text, warmth, competence, aspect.

    Without a study, the default groups and the built-in scorer are used. The scores of a Series
    keep its index, so that they line up with it.
    """
    from stereometer.jobs import scoring

    config = _config(study)
    scores = scoring.score(
        arguments.texts("texts", texts), config=config, folder=study.path if study else Path()
    )
    return scores.set_axis(texts.index) if isinstance(texts, pd.Series) else scores


def extract(texts: Iterable[str], *, study: Study | None = None) -> pd.DataFrame:
    """The filter's decision on each candidate in some posts, as `stereometer extract` shows it."""
    from stereometer.jobs import extracting

    return extracting.extract(arguments.texts("texts", texts), config=_config(study))


def _config(study: Study | None) -> Config:
    if study is None:
        return default_config()
    if not isinstance(study, Study):
        raise arguments.wrong("study", study, 'a Study, like Study("my-study")')
    return read_config(study.path)


def _now() -> datetime:
    return datetime.now(UTC)
