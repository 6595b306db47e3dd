"""What a user can say about an archive that its content does not."""

import json
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from datetime import datetime
from typing import cast, get_args

from stereometer.collector.archives.dates import DateOrder, DateReader
from stereometer.collector.platforms.fields import BadRecord
from stereometer.errors import UsageError

FIELDS = ("id", "created_at", "text", "author", "lang", "repost", "title")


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

    @property
    def digest(self) -> str:
        """The same for options that read a file the same way."""
        return json.dumps(astuple(self), default=str)

    @classmethod
    def checked(
        cls,
        *,
        mapping: Mapping[str, str] | None = None,
        source: str | None = None,
        date: str | datetime | None = None,
        date_order: str | None = None,
    ) -> "ReadOptions":
        for field, path in (mapping or {}).items():
            if field not in FIELDS or not path:
                raise UsageError(
                    f"--map {field}={path}: write FIELD=PATH, such as text=post.body, where FIELD "
                    f"is one of {', '.join(FIELDS)}."
                )
        if source is not None and not (source.strip() and source.isprintable()):
            raise UsageError(f"--source {source!r}: give a name, such as --source forum.")
        order = _order(date_order)
        try:
            moment = None if date is None else DateReader(order).read(date)
        except BadRecord:
            raise UsageError(f"--date {date}: write a date like 2023-05-14.") from None
        return cls(tuple(sorted((mapping or {}).items())), source and source.strip(), moment, order)


def _order(text: str | None) -> DateOrder | None:
    if text is None or text.lower() in get_args(DateOrder):
        return cast(DateOrder | None, text and text.lower())
    raise UsageError(f"--date-order {text}: write dmy, mdy or ymd (day, month or year first).")
