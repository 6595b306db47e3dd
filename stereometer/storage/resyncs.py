"""Posts that a Bluesky resync did not send again in time.

That is no proof of a deletion, so they get no tombstone. Their text goes, and `withdrawn` keeps
their dates, under which they are stored again if they come after all.
"""

from stereometer.records import Batch, Deletion
from stereometer.storage import lookups, rows
from stereometer.storage.store import Db


def withdraw(db: Db, batch: Batch, index: lookups.Index) -> bool:
    """Make `withdrawing`, the posts that the batch's resyncs take. False if it has no resync."""
    resyncs = [each for each in batch.deletions if each.kind == "resync"]
    if not resyncs:
        return False
    db.register("deletions", rows.deletion_rows(resyncs))
    index.find_posts(db, "SELECT id FROM deletions")
    query = """
        CREATE OR REPLACE TEMP TABLE at_stake AS
        SELECT p.*, until FROM (
            SELECT source, id, author, created_at, period FROM held
            UNION ALL
            SELECT source, id, author, created_at, period FROM incoming WHERE resent_at IS NULL
        ) p JOIN deletions d ON d.source = p.source AND d.id = p.author AND created_at <= until;
        SELECT DISTINCT source, id, author, until FROM at_stake
    """
    spared = {(each.source, each.id, each.until): each.spared for each in resyncs}
    gone = [
        Deletion(source, "post", id, until)
        for source, id, author, until in db.execute(query).fetchall()
        if id not in spared[source, author, until]
    ]
    db.register("gone", rows.deletion_rows(gone))
    db.execute(
        """
        CREATE OR REPLACE TEMP TABLE withdrawing AS
        FROM at_stake JOIN gone USING (source, id, until);
        INSERT INTO withdrawn
        SELECT digest, created_at, period FROM withdrawing EXCEPT FROM withdrawn;
        DELETE FROM incoming i USING withdrawing w
        WHERE i.source = w.source AND i.id = w.id
          AND coalesce(i.resent_at, i.edited_at, i.created_at) <= until;
        """
    )
    return True


def take_back(db: Db) -> None:
    """In `incoming`, give withdrawn posts their dates back, and drop all other old ones."""
    db.execute(
        """
        UPDATE incoming SET created_at = w.created_at, period = w.period, resent_at = NULL
        FROM (
            SELECT serial, min(created_at) AS created_at, min(period) AS period
            FROM (SELECT serial, unnest(tombstones) AS digest FROM incoming)
            JOIN withdrawn USING (digest) GROUP BY serial
        ) w WHERE w.serial = incoming.serial;
        DELETE FROM incoming WHERE resent_at IS NOT NULL;
        """
    )
