"""The instruments that made a study's scores, and the terms that they ran beside."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence

from stereometer.errors import StereometerError
from stereometer.records import Instrument
from stereometer.storage import meta
from stereometer.storage.store import Db

# The instrument that each group is now measured with, or is moving to.
_CURRENT = "instruments"
# Each term's group when posts were last measured, and the terms changed since the last rescore.
_OWNERS, _CHANGED = "terms", "changed_terms"


def read(db: Db, *, retired: bool = False) -> list[Instrument]:
    """The instruments in use and, if asked, those that only frozen periods still use."""
    query = 'SELECT id, "group", parts, supplied FROM instruments WHERE ? OR NOT retired'
    rows = db.execute(f"{query} ORDER BY ALL", [retired]).fetchall()
    return [Instrument(id, group, json.loads(parts), own) for id, group, parts, own in rows]


def register(db: Db, instruments: Sequence[Instrument]) -> None:
    """From now on, posts are measured with these."""
    _note_terms(db, _owners(instruments))
    rows = [(each.id, each.group, json.dumps(each.parts), each.supplied) for each in instruments]
    ids, groups, parts, supplied = map(list, zip(*rows, strict=True))
    db.execute("DELETE FROM instruments WHERE list_contains(?, id)", [ids])
    db.execute(
        "INSERT INTO instruments SELECT unnest(?), unnest(?), unnest(?), false, unnest(?)",
        [ids, groups, parts, supplied],
    )
    meta.put(db, _CURRENT, json.dumps(_current(db) | dict(zip(groups, ids, strict=True))))


def retire_unused(db: Db, ids: list[str]) -> None:
    """Retire those of these instruments that no stored post was measured with."""
    db.execute(
        """
        UPDATE instruments SET retired = true
        WHERE list_contains(?::VARCHAR[], id)
          AND id NOT IN (SELECT unnest(instruments || dormant) FROM posts)
        """,
        [ids],
    )


def require(db: Db, ids: Mapping[str, str]) -> None:
    """Stop unless these, by group, are still the ones to measure with."""
    if not ids.items() <= _current(db).items():
        raise StereometerError(
            "The study's instrument changed while this command ran, so nothing more was stored. "
            "Finish `stereometer rescore`, then start this command again."
        )


def are_mixed(db: Db) -> bool:
    """Whether a group is part-way from one instrument to another."""
    return any(count > 1 for count in Counter(each.group for each in read(db)).values())


def refuse_if_mixed(db: Db) -> None:
    if are_mixed(db):
        raise StereometerError(
            "This study is part-way to a new instrument, and its figures would mix two. Finish "
            "with: stereometer rescore"
        )


def take_changed_terms(db: Db) -> list[str]:
    """The terms that were added, dropped or moved to another group since this was last asked."""
    terms: list[str] = json.loads(meta.get(db, _CHANGED) or "[]")
    meta.drop(db, _CHANGED)
    return terms


def _note_terms(db: Db, owners: dict[str, str]) -> None:
    stored = meta.get(db, _OWNERS)
    last = json.loads(stored) if stored else _owners(read(db)) or owners
    changed = {term for term, _ in last.items() ^ owners.items()}
    meta.put(db, _CHANGED, json.dumps(sorted(changed.union(take_changed_terms(db)))))
    meta.put(db, _OWNERS, json.dumps(owners))


def _owners(instruments: Sequence[Instrument]) -> dict[str, str]:
    return {term: each.group for each in instruments for term in each.terms}


def _current(db: Db) -> dict[str, str]:
    return dict(json.loads(meta.get(db, _CURRENT) or "{}"))
