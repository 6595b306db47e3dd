-- Times in which a live source was not read. A source has at most one open gap.
CREATE TABLE gaps (
    source VARCHAR NOT NULL,
    reason VARCHAR NOT NULL,
    started_at TIMESTAMPTZ NOT NULL,
    ended_at TIMESTAMPTZ,
    detail VARCHAR NOT NULL,
    filled BOOLEAN NOT NULL  -- its posts were fetched afterwards
);

-- Where each task of a source (collection, a backfill, the check for deletions) has got to.
CREATE TABLE cursors (source VARCHAR NOT NULL, task VARCHAR NOT NULL, cursor VARCHAR NOT NULL);

CREATE TABLE contacts (
    source VARCHAR NOT NULL,
    first_at TIMESTAMPTZ NOT NULL,
    last_at TIMESTAMPTZ NOT NULL,
    last_post_at TIMESTAMPTZ NOT NULL,
    seen BIGINT NOT NULL,
    unreadable BIGINT NOT NULL
);

-- Paid reads on each UTC day.
CREATE TABLE spend (source VARCHAR NOT NULL, day DATE NOT NULL, posts BIGINT NOT NULL);

-- A Mastodon server's own ids of the posts with statements, to ask it whether they still exist.
CREATE TABLE local_ids (
    source VARCHAR NOT NULL,
    server VARCHAR NOT NULL,
    local_id VARCHAR NOT NULL,
    post_id VARCHAR NOT NULL
);
