"""The tables that are derived from the statements, and the stamps of what they were made from."""

from collections.abc import Collection, Mapping, Sequence

import pandas as pd

from stereometer.records import AXES
from stereometer.records.series import SERIES, Slice
from stereometer.storage.queries import column, frame, number
from stereometer.storage.store import Db

_CLUSTER_TABLES = ("clusterings", "clusters", "cells")
# Each part is computed and stamped as one. It has the rows of these tables that pass these tests.
PARTS: dict[str, dict[str, str]] = {
    "estimates": dict.fromkeys(
        ("estimates", "quadrants", "facets", "largest_threads", "uncorrected"), "true"
    ),
    "themes": dict.fromkeys(_CLUSTER_TABLES, "term = ''"),
    "details": dict.fromkeys(_CLUSTER_TABLES, "term <> ''") | {"phrases": "true"},
    "campaigns": {"alerts": "kind = 'campaign'"},
    "shifts": {"alerts": "kind NOT IN ('campaign', 'source')", "shift_tests": "true"},
    "pages": {},
}

_SLICE = ", ".join(f'"{name}"' for name in Slice._fields)
_AXIS_ORDER = f"list_position({list(AXES)}, axis)"
_ORDERS = {
    "alerts": f'period, source, "group", kind, {_AXIS_ORDER}, event',
    "shift_tests": f'period, source, "group", {_AXIS_ORDER}',
}
_IN_PERIODS = "period IN (SELECT unnest(?::VARCHAR[]))"


def read(db: Db, table: str, *, periods: Collection[str] | None = None) -> pd.DataFrame:
    """A table of `PARTS`, or `funnel` or `mentions`, in a fixed order."""
    where, values = ("true", []) if periods is None else (_IN_PERIODS, [list(periods)])
    return frame(db, f"FROM {table} WHERE {where} ORDER BY {_ORDERS.get(table, 'ALL')}", values)


def revisions(db: Db) -> dict[Slice, int]:
    """A number that rises whenever a slice's statements change. Each source's are in time order."""
    rows = db.execute(f"SELECT {_SLICE}, revision FROM revisions ORDER BY ALL").fetchall()
    return {Slice(*key): revision for *key, revision in rows}


def revise(db: Db, candidates: str) -> None:
    """Mark the aggregates that rest on these candidates as out of date."""
    db.execute(
        f"""
        MERGE INTO revisions USING (SELECT DISTINCT {_SLICE} FROM {candidates}) USING ({_SLICE})
        WHEN MATCHED THEN UPDATE SET revision = revision + 1
        WHEN NOT MATCHED THEN INSERT VALUES ({_SLICE}, 1)
        """
    )


def stamps(db: Db, part: str) -> dict[Slice, str]:
    rows = db.execute(f"SELECT {_SLICE}, stamp FROM summarised WHERE part = ?", [part]).fetchall()
    return {Slice(*key): stamp for *key, stamp in rows}


def replace(
    db: Db, part: str, stamps: Mapping[Slice, str], tables: Mapping[str, Sequence[pd.DataFrame]]
) -> None:
    """Store a part's rows for these slices, unless they were frozen meanwhile."""
    new = pd.DataFrame(list(stamps), columns=Slice._fields).assign(stamp=list(stamps.values()))
    db.register("stamps", new.assign(part=part))
    db.execute(
        f"""
        DELETE FROM summarised WHERE ({_SLICE}, part) IN (SELECT {_SLICE}, part FROM stamps);
        INSERT INTO summarised BY NAME FROM stamps;
        """
    )
    redone = f"({_SLICE}) IN (SELECT {_SLICE} FROM stamps ANTI JOIN frozen USING (source, period))"
    for table, test in PARTS[part].items():
        _replace_rows(db, table, tables[table], where=f"{redone} AND {test}")


def settle(db: Db, alerts: pd.DataFrame) -> None:
    """Give stored brief shifts the `kind` and `summary` that later periods have shown."""
    if alerts.empty:
        return
    db.register("settled", alerts)
    for table, kind, more in (
        ("alerts", "kind", ", summary = new.summary"),
        ("shift_tests", "status", ""),
    ):
        same = " AND ".join(f'old."{name}" = new."{name}"' for name in ("period", *SERIES, "axis"))
        db.execute(
            f"""
            UPDATE {table} old SET {kind} = new.kind{more}
            FROM (FROM settled ANTI JOIN frozen USING (source, period)) new
            WHERE {same} AND old.{kind} IN ('shift', 'spike')
            """
        )


def replace_source_alerts(db: Db, alerts: pd.DataFrame) -> None:
    _replace_rows(db, "alerts", [alerts], where="kind = 'source'")


def frozen(db: Db) -> set[tuple[str, str]]:
    """Each source and period whose text has expired."""
    return set(db.execute("SELECT source, period FROM frozen").fetchall())


def freeze(db: Db, periods: Sequence[str]) -> int:
    """Erase these periods' posts and statements, keeping their counts. Returns the posts erased."""
    within, chosen = f"WHERE {_IN_PERIODS}", [list(periods)]
    for table in ("funnel", "mentions"):
        db.execute(f"INSERT INTO frozen_{table} FROM live_{table} {within}", chosen)
    db.execute(f"INSERT INTO frozen SELECT DISTINCT source, period FROM posts {within}", chosen)
    for table in ("candidates", "corrected", "attributes"):
        db.execute(f"DELETE FROM {table} {within}", chosen)
    theirs = f"(source, post_id) IN (SELECT source, id FROM posts {within})"
    db.execute(f"DELETE FROM corrections WHERE {theirs}", chosen)
    return number(db, f"DELETE FROM posts {within}", chosen)


def drop_words(db: Db) -> None:
    """Drop the aggregates that hold posts' words and can be computed again."""
    thawed = "(source, period) NOT IN (FROM frozen)"
    for table in PARTS["details"]:
        db.execute(f"DELETE FROM {table} WHERE {thawed}")
    db.execute(f"DELETE FROM summarised WHERE part <> 'pages' AND {thawed}")
    db.execute(f"DELETE FROM alerts WHERE kind <> 'source' AND {thawed}")


def periods_with_text(db: Db) -> list[str]:
    return column(db, "SELECT DISTINCT period FROM posts ORDER BY 1")


def _replace_rows(db: Db, table: str, pieces: Sequence[pd.DataFrame], *, where: str) -> None:
    db.execute(f"DELETE FROM {table} WHERE {where}")
    if filled := [piece for piece in pieces if len(piece)]:
        db.register("fresh", pd.concat(filled, ignore_index=True))
        db.execute(f"INSERT INTO {table} BY NAME FROM fresh WHERE {where}")
