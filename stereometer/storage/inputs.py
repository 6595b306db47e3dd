"""The archives that a study was fed, and how far each was read."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from functools import cache

import pandas as pd
import pyarrow as pa

from stereometer.records.archives import InputReading, Tally, Unread
from stereometer.storage.store import Db


def readings(db: Db) -> dict[str, InputReading]:
    found = {}
    for row in db.sql("SELECT * EXCLUDE (serial) FROM readings").to_arrow_table().to_pylist():
        row |= {"formats": set(row["formats"]), "sources": set(row["sources"])}
        tally = Tally(**{column.name: row.pop(column.name) for column in fields(Tally)})
        found[row["key"]] = InputReading(**row, tally=tally)
    return found


def save(db: Db, changed: Sequence[InputReading]) -> None:
    rows = []
    for reading in changed:
        row = asdict(reading)
        row |= row.pop("tally")
        rows.append(row | {"formats": sorted(row["formats"]), "sources": sorted(row["sources"])})
    if not rows:
        return
    db.register("changed", pa.Table.from_pylist(rows))
    db.execute(
        """
        DELETE FROM readings WHERE key IN (SELECT key FROM changed);
        INSERT INTO readings BY NAME
        SELECT *, (SELECT coalesce(max(serial), 0) + 1 FROM readings) AS serial FROM changed;
        """
    )


def inputs(db: Db) -> pd.DataFrame:
    """A row for each distinct input, from its latest reading.

    `partial` says that the archive is cut short or damaged, and `complete` that the replay of it
    was not interrupted. `first` and `last` span all its posts, whether they name a group or not.
    """
    return db.execute(
        """
        SELECT name, sha256, size AS bytes,
               array_to_string(sources, ', ') AS source, array_to_string(formats, ', ') AS format,
               posts, reposts, deletions, bad_lines, len(faults) > 0 AS partial, complete,
               first, last
        FROM readings
        QUALIFY row_number() OVER (PARTITION BY sha256 ORDER BY serial DESC, key) = 1
        ORDER BY name, sha256
        """
    ).df()


def unread(db: Db, terms: Mapping[str, Sequence[str]]) -> list[Unread]:
    """What is still to be replayed, for groups with these terms.

    A file that has since grown is another input of the same name, and reading that one will do.
    """

    @cache
    def served(then: str) -> set[str]:
        had = json.loads(then)
        return {group for group in terms if set(terms[group]) <= set(had.get(group, ()))}

    dated = [
        (reading, reading.tally.first, reading.tally.last)
        for reading in readings(db).values()
        if reading.tally.first and reading.tally.last
    ]
    done, spans = defaultdict[str, set[str]](set), defaultdict(list)
    for reading, first, last in dated:
        for group in served(reading.terms) if reading.complete else ():
            done[reading.sha256].add(group)
            spans[reading.name, group].append((first, last))
    found = {}
    for reading, first, last in sorted(dated, key=lambda each: (each[0].name, *each[1:])):
        if groups := [
            group
            for group in terms
            if group not in done[reading.sha256]
            and not any(a <= first and last <= b for a, b in spans[reading.name, group])
        ]:
            sources = sorted(reading.tally.sources)
            found[reading.sha256] = Unread(reading.name, groups, sources, first, last)
    return list(found.values())
