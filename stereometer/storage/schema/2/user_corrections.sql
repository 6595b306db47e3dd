-- People's changes to single statements. A row goes when its version of the post does.
CREATE TABLE corrections (
    correction BIGINT NOT NULL,  -- its number, which is never used again
    made_at TIMESTAMPTZ NOT NULL,
    undone_at TIMESTAMPTZ,
    source VARCHAR NOT NULL,
    post_id VARCHAR NOT NULL,
    digest UBIGINT NOT NULL,  -- the post's
    fingerprint BLOB,  -- the post's, which a dropped candidate lacks
    "group" VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    mention VARCHAR NOT NULL,  -- a digest of the term, its sentence and its place in that
    keep BOOLEAN,  -- NULL, here and in the next four, leaves it to the instrument
    stance VARCHAR,
    aspect VARCHAR,
    warmth DOUBLE,
    competence DOUBLE,
    reason VARCHAR NOT NULL
);

-- Candidates as the corrections in force leave them. The rows of `candidates` never change.
CREATE TABLE corrected AS SELECT *, NULL::BIGINT AS correction FROM candidates LIMIT 0;

-- A union and not a join, so that a query's tests still reach the scan of `candidates`.
CREATE VIEW judged AS
FROM candidates ANTI JOIN corrected USING (source, post_id, "group", position)
UNION ALL BY NAME FROM corrected;

CREATE OR REPLACE VIEW statements AS
SELECT * EXCLUDE (is_statement, reason) FROM judged WHERE is_statement;

CREATE VIEW uncorrected_statements AS
SELECT * EXCLUDE (is_statement, reason), NULL::BIGINT AS correction
FROM candidates WHERE is_statement;

CREATE OR REPLACE VIEW live_funnel AS
SELECT source, period, "group", stance, aspect, reason, is_statement, counted,
       count(*) AS candidates
FROM judged GROUP BY ALL;

-- What a row of `estimates` would be without its corrections. It outlives them, as that row does.
CREATE TABLE uncorrected (
    period VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    instrument VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    axis VARCHAR NOT NULL,
    corrections BIGINT NOT NULL,
    mean DOUBLE,  -- NULL if the instrument counted nothing
    low DOUBLE,
    high DOUBLE,
    voices BIGINT NOT NULL
);
