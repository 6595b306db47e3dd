"""What a user can say about an archive that its content does not."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import cast, get_args

from stereometer.collector.archives import zones
from stereometer.collector.archives.attributes import Keep, checked_keep
from stereometer.collector.archives.dates import DateOrder, DateReader
from stereometer.collector.platforms.fields import BadRecord
from stereometer.errors import UsageError
from stereometer.periods import NO_DATE

FIELDS = ("id", "created_at", "text", "author", "lang", "repost", "title", "clock", "zone")
# Raise it when a file's posts would be read differently.
_RULES = 2


@dataclass(frozen=True)
class ReadOptions:
    # Pairs of a field and the column or dotted path that holds it.
    mapping: tuple[tuple[str, str], ...] = ()
    source: str | None = None
    # The date of posts that have none.
    date: datetime | None = None
    date_order: DateOrder | None = None
    # Texts from before the internet, for which 1 January 1970 is a date like any other.
    historical: bool = False
    # Pairs of an attribute's name and the column or dotted path that holds it.
    keep: Keep = ()
    # The name of the zone of times that have none.
    zone: str | None = None
    # Read as release 1.0 did, for an input whose posts a study already holds from then.
    first_rules: bool = False
    # For a study without time. No column is read as the date, since `time` may be anything.
    timeless: bool = False
    # The study has measured these posts, and wants only their attributes.
    is_known: bool = False

    @property
    def digest(self) -> str:
        """The same for options that read a file the same way."""
        always = [self.mapping, self.source, self.date, self.date_order, self.historical]
        # Studies hold digests, so an option that is not used must leave them as they are.
        later = [*self.keep, *filter(None, [self.zone]), *([] if self.first_rules else [_RULES])]
        return json.dumps(always + later, default=str)

    def dates(self) -> DateReader:
        zone = zones.zone(self.zone) if self.zone else None
        return DateReader(self.date_order, historical=self.historical, zone=zone)

    @classmethod
    def checked(
        cls,
        *,
        mapping: Mapping[str, str] | None = None,
        source: str | None = None,
        date: str | datetime | None = None,
        date_order: str | None = None,
        keep: Iterable[tuple[str, str]] = (),
        zone: str | None = None,
        dated: bool = True,
    ) -> "ReadOptions":
        for field, path in (mapping or {}).items():
            if field not in FIELDS or not path:
                raise UsageError(
                    f"--map {field}={path}: write FIELD=PATH, such as text=post.body, where FIELD "
                    f"is one of {', '.join(FIELDS)}."
                )
        if source is not None and not (source.strip() and source.isprintable()):
            raise UsageError(f"--source {source!r}: give a name, such as --source forum.")
        if zone is not None and zones.zone(zone) is None:
            raise UsageError(f"--zone {zone}: name a place, like Europe/London, or write +05:30.")
        order = _order(date_order)
        try:
            moment = None if date is None else DateReader(order).read(date)
        except BadRecord:
            raise UsageError(f"--date {date}: write a date like 2023-05-14.") from None
        pairs = tuple(sorted((mapping or {}).items()))
        return cls(
            pairs,
            source and source.strip(),
            moment if dated else NO_DATE,
            order,
            keep=checked_keep(keep, pairs),
            zone=zone,
            timeless=not dated,
        )


def _order(text: str | None) -> DateOrder | None:
    if text is None or text.lower() in get_args(DateOrder):
        return cast(DateOrder | None, text and text.lower())
    raise UsageError(f"--date-order {text}: write dmy, mdy or ymd (day, month or year first).")
