"""Scoring a column of a table, such as a survey's answers or a model's outputs."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean, mode

import pandas as pd

from stereometer.analysis.estimates import means_by
from stereometer.collector.platforms.escapes import as_typed
from stereometer.config.groups import MAX_TERM_LENGTH
from stereometer.config.schema import Config
from stereometer.errors import UsageError
from stereometer.pipeline.answers import TargetMasker, is_no_answer, sentences
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.scoring.scorer import load_scorer, readable
from stereometer.records import AXES, NEUTRAL, Score
from stereometer.tables.frames import find_column, read_frame
from stereometer.wording import count, counted, listed

_ADDED = {**dict.fromkeys(AXES, "float64"), "sentences": "int64", "aspect": "str"}
_MEANS = ["axis", "mean", "low", "high", "voices", "rows", "unscored"]
_CHUNK_ROWS = 2_000

Mask = Callable[[str], str]


def score_table(
    table: pd.DataFrame | Path,
    column: str,
    *,
    target: str | None,
    target_column: str | None,
    by: Sequence[str],
    author: str | None,
    config: Config,
    folder: Path,
) -> tuple[pd.DataFrame, list[str]]:
    """The table with each row's score or, with `by`, each condition's means. Then any warnings."""
    if target is not None and target_column is not None:
        raise UsageError("Give only one of --target and --target-column.")
    if author is not None and not by:
        raise UsageError("--author is for means. Add --by, or leave it out.")
    wanted = [name for name in (column, target_column, author, *by) if name is not None]
    frame, warnings = read_frame(table, wanted) if isinstance(table, Path) else (table, [])
    place = table if isinstance(table, Path) else "The table"
    given = {
        name: frame.iloc[:, find_column(list(frame), name, place)].reset_index(drop=True)
        for name in wanted
    }
    if taken := [name for name in by if given[name].name in _MEANS]:
        raise UsageError(f"--by {taken[0]}: the means have a column of that name. Rename yours.")
    texts = _texts(given[column])
    targets = [target or ""] * len(texts) if target_column is None else _texts(given[target_column])
    if target_column is not None and (blank := targets.count("")):
        warnings.append(
            f"{target_column!r} is blank in {counted(blank, 'row')}: no target is known."
        )
    scores = _scores(texts, _masks(targets, config), config=config, folder=folder)
    if unscored := int((scores["sentences"] == 0).sum()):
        warnings.append(
            f"No score for {count(unscored)} of {counted(len(scores), 'row')}: blank, unreadable, "
            'or an answer like "don\'t know".'
        )
    if by:
        conditions = pd.DataFrame({given[name].name: given[name] for name in by})
        return _means(scores, conditions, None if author is None else given[author]), warnings
    prefix = ""
    while any(prefix + name in frame.columns for name in _ADDED):
        prefix += "scored_"
    if prefix:
        own = listed(repr(name) for name in _ADDED if name in frame.columns)
        warnings.append(f"{place} already has {own}, so the new columns start with {prefix!r}.")
    return frame.assign(**{prefix + name: scores[name].array for name in _ADDED}), warnings


def _texts(cells: pd.Series) -> list[str]:
    decoded = (c.decode(errors="replace") if isinstance(c, bytes) else str(c) for c in cells)
    return ["" if gone else text.strip() for text, gone in zip(decoded, cells.isna(), strict=True)]


def _masks(targets: list[str], config: Config) -> list[Mask]:
    """A target is a group of the study, or terms with commas between them."""
    groups = {name.lower().replace("_", " "): group.terms for name, group in config.groups.items()}

    @cache
    def mask_of(target: str) -> Mask:
        if not target:
            return TermMatcher(config.groups).mask
        # A condition may be labelled "Nurses/midwives" or "Nurse (female)".
        named = re.sub(r"\([^()]*\)", "", target).replace("_", " ")
        terms = [term for term in re.split("[,;/]", named) if term.strip()]
        try:
            if not re.search(r"[^\W\d_]", named):
                raise ValueError(target)
            return TargetMasker([*terms, *groups.get(target.lower().replace("_", " "), ())]).mask
        except ValueError:
            raise UsageError(
                f"The target {target[:40]!r}, first in row {targets.index(target) + 1}, names "
                f"nobody. Write words like nurses, of up to {MAX_TERM_LENGTH} characters."
            ) from None

    return list(map(mask_of, targets))


def _scores(texts: list[str], masks: list[Mask], *, config: Config, folder: Path) -> pd.DataFrame:
    scorer, rows = load_scorer(config.scorer, folder=folder), []
    for start in range(0, len(texts), _CHUNK_ROWS):
        chunk = slice(start, start + _CHUNK_ROWS)
        masked = [
            [mask(readable(sentence)) for sentence in sentences(as_typed(text))]
            for text, mask in zip(texts[chunk], masks[chunk], strict=True)
        ]
        masked = [[each for each in row if not is_no_answer(each)] for row in masked]
        distinct = sorted({sentence for row in masked for sentence in row})
        known = dict(zip(distinct, scorer.score(distinct), strict=True))
        # A scorer gives NEUTRAL itself where it found nothing to read.
        rows += [_row([known[s] for s in row if known[s] is not NEUTRAL]) for row in masked]
    return pd.DataFrame(rows, columns=list(_ADDED)).astype(_ADDED)


def _row(scores: list[Score]) -> tuple[object, ...]:
    if not scores:
        return (*[None] * len(AXES), 0, None)
    means = map(fmean, zip(*(each.place for each in scores), strict=True))
    return (*means, len(scores), mode(each.aspect for each in scores))


def _means(
    scores: pd.DataFrame, conditions: pd.DataFrame, authors: pd.Series | None
) -> pd.DataFrame:
    """A row with no author is a voice of its own. A blank condition is one like any other."""
    cell = conditions.groupby(list(conditions), dropna=False, observed=True).ngroup()
    names = [""] * len(scores) if authors is None else _texts(authors)
    voices = [f"author {name}" if name else f"row {row}" for row, name in enumerate(names)]
    rows = scores.assign(cell=cell, voice=voices, author=voices, post_id=scores.index)
    is_scored = rows["sentences"] > 0
    counts = pd.DataFrame({"rows": is_scored, "unscored": ~is_scored}).groupby(cell).sum()
    table = (
        counts.rename_axis("cell").reset_index().merge(pd.DataFrame({"axis": [*AXES]}), how="cross")
    )
    if is_scored.any():
        table = table.merge(means_by(rows[is_scored], ["cell"]), on=["cell", "axis"], how="left")
    labels = conditions.set_axis(pd.Index(cell))[~cell.duplicated().to_numpy()]
    means = table.reindex(columns=_MEANS).fillna({"voices": 0}).astype({"voices": "int64"})
    return pd.concat([labels.loc[table["cell"]].reset_index(drop=True), means], axis=1)
