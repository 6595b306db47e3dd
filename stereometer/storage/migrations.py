"""The format version. The files in `schema/N/` take a study from version N-1 to N.

A released folder never changes. To change the format, add the next one.
"""

from pathlib import Path

import duckdb

from stereometer.errors import StereometerError

SCHEMA = Path(__file__).with_name("schema")


def latest_version() -> int:
    return max(int(folder.name) for folder in SCHEMA.glob("[0-9]*"))


def stored_version(db: duckdb.DuckDBPyConnection) -> int:
    try:
        return int(db.execute("SELECT version FROM format").fetchall()[0][0])
    except duckdb.CatalogException:
        return 0


def is_current(db: duckdb.DuckDBPyConnection, path: Path) -> bool:
    """Whether no migration is due. A study from a newer release is refused."""
    stored, latest = stored_version(db), latest_version()
    if stored > latest:
        raise StereometerError(
            f"{path} is in format {stored}, from a newer release of Stereometer; this one reads "
            f"up to format {latest}. Upgrade Stereometer. The study was not changed."
        )
    return stored == latest


def migrate(db: duckdb.DuckDBPyConnection, path: Path) -> None:
    """Apply the migrations that are due, each in its own transaction."""
    while not is_current(db, path):
        version = stored_version(db) + 1
        db.begin()
        for script in sorted((SCHEMA / str(version)).glob("*.sql")):
            db.execute(script.read_text(encoding="utf-8"))
        db.execute("CREATE OR REPLACE TABLE format AS SELECT ?::INTEGER AS version", [version])
        db.commit()
