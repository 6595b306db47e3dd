"""Each group's mean, adjusted for the instrument's error by what coders made of a random sample."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from stereometer.analysis.adjusting import adjust, with_voices
from stereometer.errors import UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.narrowing import checked_name, checked_where
from stereometer.periods import ALL, Period, needs_time
from stereometer.records import Fate, Instrument
from stereometer.records.attributes import SOURCE
from stereometer.storage import coding, instruments, summaries, validations
from stereometer.storage.statements import Criteria
from stereometer.storage.store import Db
from stereometer.validation.codebook import CODEBOOK
from stereometer.wording import counted, listed

PERIOD = "period"
# A period that has grown by more than this since the draw has posts that the sample lacks.
_MOST_GROWTH = 1.02


def adjusted_means(
    folder: StudyFolder,
    *,
    start: str | None = None,
    end: str | None = None,
    by: str | None = None,
    where: Sequence[tuple[str, str]] = (),
    warn: Callable[[str], object] = lambda _: None,
) -> pd.DataFrame:
    """The table `adjusted`. Each mean rests only on the coded sentences that it is a mean of."""
    attribute = None if by in (None, PERIOD, SOURCE) else checked_name(folder, str(by))
    criteria = _between(folder, start, end, Criteria(having=checked_where(folder, where)))
    label = f"{start or ''}..{end or ''}" if start or end else ALL
    found: list[dict[str, Any]] = []
    with folder.store.read() as db:
        instruments.refuse_if_mixed(db)
        tested = _tested(db)
        late = {period for _, period in summaries.frozen(db)}
    for instrument, sample in tested:
        stances, aspects = (instrument.parts[part].split(", ") for part in ("stances", "aspects"))
        with folder.store.read() as db:
            growth = coding.growth(db, sample, instrument.group)
            verdicts = coding.verdicts(db, sample, aspects=aspects)
        late |= {key.period for key in growth if growth[key] > _MOST_GROWTH}
        for source in sorted({key.source for key in growth}):
            periods = [k.period for k in growth if k.source == source and growth[k] <= _MOST_GROWTH]
            own = replace(criteria, source=source, groups=[instrument.group], periods=periods)
            with folder.store.read() as db:
                rows = coding.fates(db, sample, own, stances=stances, by=attribute)
            rows["item"] = pd.Index(verdicts["item"]).get_indexer(pd.Index(rows["item"]))
            series = {SOURCE: source, "instrument": instrument.id, "group": instrument.group}
            cells = _cells(rows if by == PERIOD else rows.assign(period=label), verdicts)
            found += [series | each for each in cells]
    if tested and (late := {each for each in late if _overlaps(criteria, Period.parse(each))}):
        warn(
            f"The adjusted means leave out posts in {counted(len(late), 'period')} "
            f"({listed(sorted(late), most=3)}), which gained posts after the sample was drawn, or "
            "whose text has expired. To cover new posts, draw a new sample."
        )
    columns = list(CODEBOOK["adjusted"])
    if attribute is None:
        return pd.DataFrame(found, columns=columns)
    name = f"kept_{attribute}" if attribute in columns else attribute
    return pd.DataFrame(found, columns=[*columns, "value"]).rename(columns={"value": name})


def _between(
    folder: StudyFolder, start: str | None, end: str | None, criteria: Criteria
) -> Criteria:
    if folder.config.is_timeless and (start or end):
        raise needs_time("A range")
    first = Period.parse(start).start if start else None
    last = Period.parse(end).end if end else None
    if first and last and last <= first:
        raise UsageError(f"The range from {start} to {end} is empty. Give the earlier date first.")
    return replace(criteria, start=first, end=last)


def _overlaps(criteria: Criteria, period: Period) -> bool:
    start, end = criteria.start or period.start, criteria.end or period.end
    return start < period.end and period.start < end


def _tested(db: Db) -> list[tuple[Instrument, str]]:
    """Each group's instrument, and the sample of it that was read last."""
    read = [s for s in coding.samples(db, validations.current_samples(db)) if s["reading"] > 0]
    read.sort(key=lambda each: each["reading"])
    latest = {group: each["sample"] for each in read for group in each["groups"]}
    in_use = sorted(instruments.read(db), key=lambda each: each.group)
    return [(each, latest[each.group]) for each in in_use if each.group in latest]


def _cells(rows: pd.DataFrame, verdicts: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for (period, value), cell in rows.groupby([PERIOD, "value"], dropna=False):
        if (cell["fate"] == Fate.COUNTED).any():
            for result in adjust(with_voices(cell), verdicts):
                yield {PERIOD: period, "value": value} | result
