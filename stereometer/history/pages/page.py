"""The history page: the paper's tables and figures for each corpus, and its published tables."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from stereometer.history.analysis.published import published
from stereometer.history.corpora import read_corpus
from stereometer.history.pages.charts import matrix_chart, series_chart
from stereometer.history.records import (
    ALL_TIME,
    CHOICE,
    CITATION,
    LONG_TOP,
    MIN_TOKENS,
    SCOPES,
    SHORT_CITATION,
    TOP,
    Published,
    Tables,
)
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.outputs import destination
from stereometer.progress import OnProgress, Progress, unwatched
from stereometer.records import GENERATED
from stereometer.reports.charts import Caption, Chart
from stereometer.reports.charts.sheet import Limits
from stereometer.reports.ownership import HISTORY_NAME, INDEX_NAME, is_ours
from stereometer.reports.page import render, write_page
from stereometer.storage import history
from stereometer.wording import label

# As in the paper's tables.
_SHOWN_PERIODS = 5
_PAPER_DECADES = ["1800", "1850", "1900", "1950", "1990"]
_ANALYSES = ("associates", "overlap", "valence", "slopes", "stability", "similarity")
_DATED = ("associates", "stability", "similarity")

Record = dict[Any, Any]


@dataclass(frozen=True)
class _Findings:
    """One group's, in one scope. What is withheld is missing from its mapping."""

    group: str
    versus: str
    # By period.
    associates: dict[str, list[Record]]
    similarity: dict[str, Record]
    # By top and period.
    valence: dict[tuple[int, str], Record]
    # By top.
    slopes: dict[int, Record]
    overlap: dict[Any, float]
    # By the two periods.
    stability: dict[tuple[str, str], Record]
    valence_chart: Chart | None
    stability_chart: Chart | None
    similarity_chart: Chart | None

    @property
    def any(self) -> bool:
        return bool(self.associates or self.stability or self.similarity)


def write_history_page(
    folder: StudyFolder,
    *,
    name: str | None = None,
    output: Path | None = None,
    progress: OnProgress = unwatched,
) -> Path:
    """For one corpus or for all, followed by the published tables."""
    path = destination(folder, output, usual=folder.reports / HISTORY_NAME)
    with folder.store.read() as db:
        names = history.corpora(db) if name is None else [name]
    paper = published()
    views = []
    for done, each in enumerate(names):
        progress(Progress("Drawing", done, len(names)))
        views.append(_corpus(read_corpus(folder, each), f"corpus-{done + 1}"))
    page = render(
        "history.html",
        package=__package__,
        generated=any(view["source"] == GENERATED for view in views),
        corpora=views,
        paper={name: table.to_dict("records") for name, table in vars(paper).items()},
        paper_charts=_paper_charts(paper),
        paper_decades=_PAPER_DECADES,
        has_index=is_ours(path.parent / INDEX_NAME),
        citation=CITATION,
        min_tokens=MIN_TOKENS,
        ALL_TIME=ALL_TIME,
        CHOICE=CHOICE,
        TOP=TOP,
        LONG_TOP=LONG_TOP,
    )
    write_page(path, page)
    return path


def _paper_charts(paper: Published) -> dict[str, list[Chart]]:
    """The decades that Tables 3 and 4 give of Figures 2 and 3."""
    titles = {
        "stability": paper.stability["group"] + ", against 1800",
        "overlap": paper.overlap["group_a"] + " and " + paper.overlap["group_b"],
    }
    charts: dict[str, list[Chart]] = {name: [] for name in titles}
    for name, each in titles.items():
        table = getattr(paper, name).filter(like="r_")
        periods = [column.removeprefix("r_") for column in table]
        for at, (title, r) in enumerate(zip(each, table.to_numpy(), strict=True), 1):
            rows = pd.DataFrame({"period": periods, "r": r, "low": math.nan, "high": math.nan})
            dates, source = f"{periods[0]} to {periods[-1]}", f"Source: {SHORT_CITATION}"
            caption = Caption(f"published-{name}-{at}", title, dates, source)
            charts[name].append(series_chart(rows, "r", periods, (0, 1), caption))
    return charts


def _corpus(tables: Tables, anchor: str) -> Record:
    periods = _measured(tables)
    about = tables["corpora"].iloc[0].to_dict()
    source = about["source"] if pd.notna(about["source"]) else None
    dates, corpus = f"{periods[0]} to {periods[-1]}", f"Corpus: {about['corpus']}"
    caption = Caption(anchor, "", dates, corpus, source == GENERATED)
    return about | {
        "anchor": anchor,
        "source": source,
        "periods": tables["periods"].to_dict("records"),
        "measured": periods,
        "shown": _shown(periods),
        "groups": tables["groups"].to_dict("records"),
        "coverage": _by(tables["profiles"], "group", "period"),
        "scopes": {scope: _scope(tables, scope, periods, caption) for scope in SCOPES},
    }


def _measured(tables: Tables) -> list[str]:
    """The periods from the first that has a figure to the last."""
    periods: list[str] = tables["periods"]["period"].tolist()
    heard = {*tables["stability"]["since"]}.union(*(tables[name]["period"] for name in _DATED))
    places = [at for at, period in enumerate(periods) if period in heard]
    return periods[places[0] : places[-1] + 1] if places else periods


def _shown(periods: list[str]) -> list[str]:
    if periods[0] == _PAPER_DECADES[0] and set(_PAPER_DECADES) <= set(periods):
        return _PAPER_DECADES
    steps = range(_SHOWN_PERIODS)
    return sorted({periods[round(step * (len(periods) - 1) / steps[-1])] for step in steps})


def _scope(tables: Tables, scope: str, periods: list[str], corpus: Caption) -> list[_Findings]:
    scoped = {name: tables[name][tables[name]["scope"] == scope] for name in _ANALYSES}
    # A figure's panels share a scale.
    lowest = {name: _floor(scoped[name][["r", "low"]]) for name in ("stability", "similarity")}
    findings: list[_Findings] = []
    for at, (group, versus) in enumerate(tables["groups"][["group", "versus"]].to_numpy(), 1):
        own = {name: table[table["group"] == group] for name, table in scoped.items()}
        # The correlation between two groups is the same from either side.
        if any((each.group, each.versus) == (versus, group) for each in findings):
            own["similarity"] = own["similarity"][:0]
        name, source = f"{corpus.name}-{scope}-{at}", f"{corpus.source}, {scope}"
        caption = replace(corpus, name=name, title=label(group), source=source)
        findings.append(
            _Findings(
                group,
                versus,
                associates={
                    str(period): rows.to_dict("records")
                    for period, rows in own["associates"].groupby("period")
                },
                similarity=_by(own["similarity"], "period"),
                valence=_by(own["valence"], "top", "period"),
                slopes=_by(own["slopes"], "top"),
                overlap=own["overlap"].groupby("top")["overlap"].mean().to_dict(),
                stability=_by(own["stability"], "since", "period"),
                **_charts(own, periods, lowest, caption, versus),
            )
        )
    return findings


def _charts(
    own: Tables, periods: list[str], lowest: dict[str, float], group: Caption, versus: str
) -> dict[str, Chart | None]:
    def caption(table: str, ending: str = "") -> Caption:
        return replace(group, name=f"{group.name}-{table}", title=group.title + ending)

    def series(table: str, column: str, limits: Limits, ending: str = "") -> Chart | None:
        rows = own[table].query("period != @ALL_TIME")
        rows = rows[rows["top"] == TOP] if "top" in rows else rows
        if len(rows) < 2:
            return None
        return series_chart(rows, column, periods, limits, caption(table, ending))

    other, matrix = f" and {label(versus).lower()}", None
    if len(own["stability"]) > 1:
        matrix = matrix_chart(own["stability"], periods, lowest["stability"], caption("stability"))
    return {
        "valence_chart": series("valence", "valence", (-4, 4)),
        "stability_chart": matrix,
        "similarity_chart": series("similarity", "r", (lowest["similarity"], 1), other),
    }


def _floor(values: pd.DataFrame) -> float:
    """0, or the half below that which is needed."""
    return math.floor(2 * float(values.fillna(0).to_numpy().min(initial=0))) / 2


def _by(table: pd.DataFrame, *keys: str) -> Record:
    return table.set_index(list(keys)).to_dict("index")
