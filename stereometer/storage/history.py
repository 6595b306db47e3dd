"""What was found in each series of embeddings, and the texts to train one on."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal, get_args

import pandas as pd
import pyarrow as pa

from stereometer.storage import meta
from stereometer.storage.queries import column, frame, number
from stereometer.storage.store import Db

Table = Literal[
    "corpora",
    "periods",
    "groups",
    "profiles",
    "associates",
    "overlap",
    "valence",
    "slopes",
    "stability",
    "similarity",
]
TABLES: tuple[Table, ...] = get_args(Table)

_STAMP = "history_stamp"


def replace(db: Db, corpus: str, tables: Mapping[str, pd.DataFrame]) -> bool:
    """Put these tables in the place of a corpus's, and say whether it had any."""
    existed = corpus in corpora(db)
    for table in TABLES:
        db.execute(f"DELETE FROM history_{table} WHERE corpus = ?", [corpus])
        if table in tables and len(tables[table]):
            # Arrow turns NaN into NULL, inside lists too.
            db.register("fresh", pa.Table.from_pandas(tables[table], preserve_index=False))
            db.execute(
                f"INSERT INTO history_{table} BY NAME SELECT ? AS corpus, * FROM fresh", [corpus]
            )
    sums = (f"(SELECT sum(hash(each)) FROM history_{table} AS each)" for table in TABLES)
    meta.put(db, _STAMP, str(number(db, f"SELECT hash({', '.join(sums)})")))
    return existed


def stamp(db: Db) -> str:
    """A digest of all that is stored here."""
    return meta.get(db, _STAMP) or ""


def corpora(db: Db) -> list[str]:
    return column(db, "SELECT corpus FROM history_corpora ORDER BY corpus")


def read(db: Db, corpus: str) -> dict[str, pd.DataFrame]:
    """All its tables. `words` and `macs` are cut to the traits."""
    traits = "(SELECT traits FROM history_corpora WHERE corpus = $corpus)"
    cuts = {
        "corpora": "REPLACE (words[1:traits] AS words)",
        "profiles": f"REPLACE (macs[1:{traits}] AS macs)",
    }
    return {
        table: frame(
            db,
            f"SELECT * {cuts.get(table, '')} FROM history_{table} WHERE corpus = $corpus "
            "ORDER BY rowid",
            {"corpus": corpus},
        )
        for table in TABLES
    }


def mac(db: Db) -> pd.DataFrame:
    """The raw MAC of every word and group that have vectors in a period."""
    return frame(db, 'FROM mac ORDER BY corpus, period, "group", word')


def post_periods(db: Db) -> list[tuple[str, str]]:
    """Each source and period of which the study holds text."""
    return db.execute(
        "SELECT DISTINCT source, period FROM posts WHERE text <> '' ORDER BY ALL"
    ).fetchall()


def post_texts(db: Db, *, source: str, period: str) -> list[tuple[str, datetime, str, str | None]]:
    """Each post's id, time, text and author."""
    query = "SELECT id, created_at, text, author FROM posts WHERE source = ? AND period = ?"
    return db.execute(query, [source, period]).fetchall()
