"""The filters of a selection, checked against what the study holds."""

from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from stereometer.config.reading import CONFIG_NAME
from stereometer.errors import UsageError
from stereometer.jobs import keys
from stereometer.jobs.explore.memory import Memory
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.publish.narrowing import checked_where
from stereometer.periods import ALL, Period, needs_time
from stereometer.records import ASPECTS, STANCES
from stereometer.records.archives import Unread
from stereometer.records.attributes import SOURCE, Condition, Where
from stereometer.records.series import Slice
from stereometer.reports.spans import TimeSpan
from stereometer.storage import browsing, corrections, gaps, inputs, instruments, meta, summaries
from stereometer.storage.statements import Criteria

_MOST_VALUES = 200


@dataclass(frozen=True)
class Holdings:
    # Each one's first and last period, the largest source first.
    sources: dict[str, tuple[str, str]]
    # Each group's terms. One that was taken out of study.toml keeps its results.
    terms: dict[str, list[str]]
    # By source and attribute.
    values: dict[tuple[str, str], list[str]]
    # Each differs once the statements of its slice, or their attributes, have changed.
    versions: dict[Slice, object]
    # Empty while a rescore is unfinished.
    instruments: dict[str, str]
    frozen: set[tuple[str, str]]
    unread: list[Unread]
    # By source. One that is still open ends with time.
    gaps: dict[str, list[tuple[datetime, datetime]]]
    is_corrected: bool


_HOLDINGS = Memory[Holdings](4)


@dataclass(frozen=True)
class Scope:
    """An empty filter narrows nothing."""

    folder: StudyFolder
    holdings: Holdings
    # Empty if the study has no posts.
    source: str
    span: TimeSpan
    groups: tuple[str, ...]
    terms: tuple[str, ...]
    where: Where
    stances: tuple[str, ...]
    aspects: tuple[str, ...]
    # Of the study's files, when the holdings were read.
    changes: tuple[object, ...]
    # If not, it selects the statements as the instrument made them.
    corrected: bool = True

    @classmethod
    def checked(
        cls,
        folder: StudyFolder,
        *,
        start: str | None,
        end: str | None,
        source: str | None,
        groups: Sequence[str],
        terms: Sequence[str],
        where: Sequence[tuple[str, str]],
        stances: Sequence[str],
        aspects: Sequence[str],
    ) -> "Scope":
        changes = _changes(folder)
        held = _HOLDINGS.get(folder.path, (changes, folder.terms), lambda: _holdings(folder))
        known = {name: list(group.terms) for name, group in folder.config.groups.items()}
        known |= {name: [*{*known.get(name, ()), *its}] for name, its in held.terms.items()}
        held = replace(held, terms={name: sorted(known[name]) for name in known})
        if any(name == SOURCE for name, _ in where):
            raise UsageError("Sources are never pooled. Name one with --source, not with --where.")
        [source] = _among("source", [source], held.sources) if source else [*held.sources, ""][:1]
        named = _among("group", groups, known)
        own = [term for name in named or known for term in held.terms[name]]
        # Most values are among the common ones, and need no query.
        rare = [pair for pair in where if pair[1] not in held.values.get((source, pair[0]), ())]
        pairs = {(each.name, v) for each in checked_where(folder, rare) for v in each.values}
        pairs |= {*where} - {*rare}
        having = tuple(
            Condition(name, tuple(sorted(value for each, value in pairs if each == name)))
            for name in sorted({name for name, _ in pairs})
        )
        return cls(
            folder,
            held,
            source,
            _span(folder, start, end, held.sources.get(source)),
            named,
            _among("term", [term.lower() for term in terms], own),
            having,
            _among("stance", stances, STANCES),
            _among("aspect", aspects, ASPECTS),
            changes,
        )

    @property
    def is_current(self) -> bool:
        return self.changes == _changes(self.folder)

    @property
    def names(self) -> list[str]:
        """The groups that it covers."""
        terms = self.holdings.terms
        chosen = self.groups or terms
        return [name for name in chosen if not self.terms or {*self.terms} & {*terms[name]}]

    @property
    def counts(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The stances and the aspects that count."""
        usual = self.folder.config.filter
        return self.stances or usual.stances, self.aspects or usual.aspects

    @property
    def having(self) -> Where:
        """All but the source, the dates and the groups."""
        own = {"term": self.terms}
        usual, (stances, aspects) = self.folder.config.filter, self.counts
        if ({*stances}, {*aspects}) != ({*usual.stances}, {*usual.aspects}):
            own |= {"stance": stances, "aspect": aspects}
        return self.where + tuple(Condition(name, own[name], True) for name in own if own[name])

    def key_of(self, group: str) -> Hashable:
        """The same for all that select the same statements of this group."""
        return self.folder.path, self.source, self.span, self.having, self.corrected, group

    @property
    def expired(self) -> list[str]:
        """The periods of its span whose text is gone."""
        own = (period for source, period in self.holdings.frozen if source == self.source)
        return sorted(period for period in own if self.span.overlaps(Period.parse(period)))

    def versions(self) -> dict[str, dict[str, object]]:
        """Those of each of its groups, in the periods of its span."""
        kind = self.folder.config.period
        first, last = self.span.first_period(kind).id, self.span.last_period(kind).id
        found: dict[str, dict[str, object]] = {name: {} for name in self.names}
        for key, version in self.holdings.versions.items():
            if key.source == self.source and first <= key.period <= last and key.group in found:
                found[key.group][key.period] = version, key[:2] in self.holdings.frozen
        return found

    @property
    def criteria(self) -> Criteria:
        return Criteria(
            source=self.source,
            groups=self.groups or None,
            start=self.span.start,
            end=self.span.end,
            having=self.having,
        )


def _changes(folder: StudyFolder) -> tuple[object, ...]:
    """Differs after anything was written to the database or the settings."""
    files, stats = folder.store.files, []
    for path in (files.database, files.wal, folder.path / CONFIG_NAME):
        # A monitor's log comes and goes with each transaction.
        with suppress(FileNotFoundError):
            stats.append(path.stat())
    return tuple((each.st_ino, each.st_size, each.st_mtime_ns) for each in stats)


def _holdings(folder: StudyFolder) -> Holdings:
    with folder.store.read() as db:
        used, (values, digests) = instruments.read(db), browsing.attributes_held(db, _MOST_VALUES)
        ids = {each.group: each.id for each in used}
        # Another study may have taken this one's place.
        study = meta.get(db, keys.CHECK)
        return Holdings(
            browsing.sources(db),
            {each.group: each.terms for each in used},
            values,
            {
                key: (study, ids.get(key.group), revision, digests.get(key[:2]))
                for key, revision in summaries.revisions(db).items()
            },
            ids if len(ids) == len(used) else {},
            summaries.frozen(db),
            inputs.unread(db, folder.terms),
            gaps.unfilled(db, now=Period.parse(ALL).end),
            corrections.any_in_force(db),
        )


def _among(kind: str, given: Sequence[str], known: Collection[str]) -> tuple[str, ...]:
    for value in given:
        if value not in known:
            offered = f"Choose from: {', '.join([*known][:40])}." if known else "It has no posts."
            raise UsageError(f"There is no {kind} {value!r} to select in this study. {offered}")
    return tuple(each for each in known if each in given)


def _span(
    folder: StudyFolder, start: str | None, end: str | None, periods: tuple[str, str] | None
) -> TimeSpan:
    if folder.config.is_timeless and (start or end):
        raise needs_time("A range")
    first, last = map(Period.parse, periods or (ALL, ALL))
    # A date beyond the posts selects none of them, and is no mistake.
    ends = [Period.parse(each) for each in (start, end) if each]
    whole = TimeSpan(min(p.start for p in [first, *ends]), max(p.end for p in [last, *ends]))
    span = TimeSpan.between(start, end, within=whole)
    period = span.first_period(folder.config.period)
    return TimeSpan.of(period) if (period.start, period.end) == (span.start, span.end) else span
