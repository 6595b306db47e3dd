"""Check the attributes and values that a user names, against those that the study has."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

from stereometer.analysis.comparison import counted_voices
from stereometer.errors import UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.records.attributes import SOURCE, Condition, Where
from stereometer.reports.spans import TimeSpan
from stereometer.storage import attributes, named, statements


def checked_name(folder: StudyFolder, name: str, *, option: str = "--by") -> str:
    with folder.store.read() as db:
        known = list(dict.fromkeys([SOURCE, *attributes.names(db)]))
    if name not in known:
        raise UsageError(
            f"{option} {name}: No stored post has that attribute. Choose from: {', '.join(known)}. "
            "To add a column, replay its file with --keep."
        )
    return name


def checked_where(
    folder: StudyFolder, pairs: Iterable[tuple[str, str]], *, option: str = "--where"
) -> Where:
    """Values of one name are alternatives."""
    wanted = defaultdict(set)
    for name, value in pairs:
        wanted[checked_name(folder, name.strip(), option=option)].add(" ".join(value.split()))
    for name, values in wanted.items():
        with folder.store.read() as db:
            known = sorted(named.sources(db)) if name == SOURCE else attributes.values(db, name)
        for value in sorted(values.difference(known)):
            close = [each for each in known if each.casefold() == value.casefold()]
            close = close or get_close_matches(value, known[:1000], n=1)
            fix = (
                f"Did you mean {close[0]!r}?" if close else f"Some do have: {', '.join(known[:8])}."
            )
            raise UsageError(f"{option} {name}={value}: No stored post has that value. {fix}")
    return tuple(Condition(name, tuple(sorted(wanted[name]))) for name in sorted(wanted))


def check_public(folder: StudyFolder, having: Where, span: TimeSpan) -> None:
    """A value that few people have could point to them, so a public page does not name it."""
    least = folder.config.analysis.min_voices
    kept = [each for each in having if not each.own and each.name != SOURCE]
    for name, value in ((each.name, value) for each in kept for value in each.values):
        criteria = statements.Criteria(
            start=span.start, end=span.end, counted=True, having=(Condition(name, (value,)),)
        )
        with folder.store.read() as db:
            rows = statements.read(db, criteria)
        if counted_voices(rows)["voice"].nunique() < least:
            raise UsageError(
                f"{name}={value} has fewer than {least} voices in {span.dates}, so a public page "
                "does not show it. Widen the dates, or add --private."
            )
