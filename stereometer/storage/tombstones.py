"""Keep deleted posts out, without keeping their ids."""

from datetime import datetime, timedelta

from stereometer.storage import lookups
from stereometer.storage.queries import number
from stereometer.storage.store import Db

# A stream tells of every deletion on its platform. One of a post that was never held matters only
# while the stream could still send that post: 36 hours on Bluesky, and 7 days on X.
LAPSE = timedelta(days=7)


def add(db: Db, *, lapses_at: datetime | None) -> None:
    """Make `buried`, the new tombstones of `deletions`. Those not in `hits` lapse at this time."""
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE dated AS
        SELECT DISTINCT kind, digest, until,
               if(digest IN (SELECT digest FROM hits), NULL, ?::TIMESTAMPTZ) AS lapses_at
        FROM deletions
        """,
        [lapses_at],
    )
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE buried AS
        SELECT digest, lapses_at FROM dated new WHERE until IS NULL AND NOT EXISTS (
            FROM struck old
            WHERE old.digest = new.digest AND (old.lapses_at IS NULL OR new.lapses_at IS NOT NULL)
        );
        INSERT INTO tombstones FROM buried;
        INSERT INTO closures SELECT digest, until, lapses_at FROM dated
        WHERE kind = 'author' AND until IS NOT NULL EXCEPT FROM closures;
        """
    )


def reopen_accounts(db: Db) -> bool:
    """End the for-ever tombstones of the accounts that return in `deletions`, if any have one."""
    query = """
        INSERT INTO closures SELECT digest, min(until), NULL FROM deletions
        SEMI JOIN struck USING (digest) WHERE kind = 'return' GROUP BY digest
    """
    if not number(db, query):
        return False
    for table in ("tombstones", "struck"):
        db.execute(
            f"DELETE FROM {table} WHERE digest IN "
            "(SELECT digest FROM deletions WHERE kind = 'return')"
        )
    return True


def keep_out(db: Db) -> None:
    """Take the deleted posts out of `incoming`."""
    db.execute(
        """
        DELETE FROM incoming WHERE serial IN (
            SELECT serial
            FROM (SELECT serial, created_at, unnest(tombstones) AS digest FROM incoming)
            JOIN (
                SELECT digest, NULL AS until FROM (FROM struck UNION ALL FROM buried)
                UNION ALL SELECT digest, until FROM closures
            ) USING (digest)
            WHERE until IS NULL OR created_at <= until
        )
        """
    )


def drop_lapsed(db: Db, *, now: datetime) -> None:
    db.execute("DELETE FROM closures WHERE lapses_at <= ?", [now])
    db.execute("DELETE FROM withdrawn WHERE period IN (SELECT period FROM frozen)")
    if number(db, "DELETE FROM tombstones WHERE lapses_at <= ?", [now]):
        lookups.outdate(db)
