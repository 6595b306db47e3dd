-- No table has a key or an index: DuckDB keeps indexes in memory, and writers deduplicate by joins.

-- Facts fixed when the study was created, and small flags.
CREATE TABLE meta (key VARCHAR NOT NULL, value VARCHAR NOT NULL);

CREATE TABLE instruments (
    id VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    parts VARCHAR NOT NULL,  -- a JSON object
    retired BOOLEAN NOT NULL  -- only frozen aggregates still use it
);

-- Posts that mention a term. One edited so that it no longer does stays, with no text and no
-- instruments, to keep its earlier version out.
CREATE TABLE posts (
    source VARCHAR NOT NULL,
    id VARCHAR NOT NULL,
    created_at TIMESTAMPTZ NOT NULL,
    period VARCHAR NOT NULL,
    author VARCHAR,  -- a keyed hash
    lang VARCHAR,
    text VARCHAR NOT NULL,
    truncated BOOLEAN NOT NULL,
    edited_at TIMESTAMPTZ,
    digest UBIGINT NOT NULL,  -- of the content, to choose between two posts with one id
    instruments VARCHAR[] NOT NULL  -- one for each group it was measured for
);

CREATE TABLE candidates (
    source VARCHAR NOT NULL,
    post_id VARCHAR NOT NULL,
    position INTEGER NOT NULL,  -- among this group's candidates in the post
    created_at TIMESTAMPTZ NOT NULL,
    period VARCHAR NOT NULL,
    author VARCHAR,
    fingerprint BLOB,
    instrument VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    sentence VARCHAR NOT NULL,
    masked VARCHAR NOT NULL,
    stance VARCHAR NOT NULL,
    reason VARCHAR NOT NULL,
    is_statement BOOLEAN NOT NULL,
    counted BOOLEAN NOT NULL,
    aspect VARCHAR,
    warmth DOUBLE,
    competence DOUBLE
);

CREATE VIEW statements AS
SELECT * EXCLUDE (is_statement, reason) FROM candidates WHERE is_statement;

-- A 64-bit digest of each deletion, so that what was erased leaves no id behind.
CREATE TABLE tombstones (digest UBIGINT NOT NULL);

-- For each edit with an id of its own, the tombstones that would delete the post by that id.
CREATE TABLE edits (digest UBIGINT NOT NULL, source VARCHAR NOT NULL, id VARCHAR NOT NULL);

-- Goes up whenever the statements of a group in a period change.
CREATE TABLE revisions (
    source VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    revision BIGINT NOT NULL
);

-- Periods whose text has expired. Their aggregates no longer change.
CREATE TABLE frozen (source VARCHAR NOT NULL, period VARCHAR NOT NULL);

CREATE VIEW live_funnel AS
SELECT source, period, "group", stance, aspect, reason, is_statement, counted,
       count(*) AS candidates
FROM candidates GROUP BY ALL;

CREATE TABLE frozen_funnel AS FROM live_funnel;

CREATE VIEW funnel AS FROM live_funnel UNION ALL FROM frozen_funnel;

-- Posts that mention each group. The empty group is all of them.
CREATE VIEW live_mentions AS
SELECT source, period, '' AS "group", count(*) AS posts
FROM posts WHERE len(instruments) > 0 GROUP BY source, period
UNION ALL
SELECT source, period, "group", count(*)
FROM (SELECT source, period, unnest(instruments) AS id FROM posts) JOIN instruments USING (id)
GROUP BY ALL;

CREATE TABLE frozen_mentions AS FROM live_mentions;

CREATE VIEW mentions AS FROM live_mentions UNION ALL FROM frozen_mentions;
