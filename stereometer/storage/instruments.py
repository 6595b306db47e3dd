"""The instruments that made a study's scores."""

import json
from collections.abc import Iterable, Mapping

from stereometer.errors import StereometerError
from stereometer.records import Instrument
from stereometer.storage.store import Db


def read(db: Db, *, retired: bool = False) -> list[Instrument]:
    """The instruments in use and, if asked, those that only frozen periods still use."""
    rows = db.execute(
        'SELECT id, "group", parts FROM instruments WHERE ? OR NOT retired ORDER BY ALL', [retired]
    ).fetchall()
    return [Instrument(id, group, json.loads(parts)) for id, group, parts in rows]


def register(db: Db, instruments: Iterable[Instrument]) -> None:
    rows = [(each.id, each.group, json.dumps(each.parts)) for each in instruments]
    ids, groups, parts = map(list, zip(*rows, strict=True))
    db.execute("DELETE FROM instruments WHERE list_contains(?, id)", [ids])
    db.execute(
        "INSERT INTO instruments SELECT unnest(?), unnest(?), unnest(?), false",
        [ids, groups, parts],
    )


def retire_unused(db: Db, ids: list[str]) -> None:
    """Retire those of these instruments that no stored post was measured with."""
    db.execute(
        """
        UPDATE instruments SET retired = true
        WHERE list_contains(?::VARCHAR[], id) AND id NOT IN (SELECT unnest(instruments) FROM posts)
        """,
        [ids],
    )


def require(db: Db, ids: Mapping[str, str]) -> None:
    """Stop unless these, by group, are the only instruments in use."""
    in_use = {(each.group, each.id) for each in read(db) if each.group in ids}
    if in_use != set(ids.items()):
        raise StereometerError(
            "The study's instrument changed while this command ran, so nothing more was stored. "
            "Finish `stereometer rescore`, then start this command again."
        )
