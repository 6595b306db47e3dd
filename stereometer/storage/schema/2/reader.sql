-- NULL for a candidate of an earlier release.
ALTER TABLE candidates ADD COLUMN confidence DOUBLE;

CREATE OR REPLACE VIEW statements AS
SELECT * EXCLUDE (is_statement, reason) FROM candidates WHERE is_statement;

-- False for a mention that never became a candidate: those are a stratum of their own. NULL in the
-- samples of earlier releases, which left them out.
ALTER TABLE sample_items ADD COLUMN candidate BOOLEAN;

-- What the pattern `general` made of a sample of a thin group's speakers: its authors in a period.
CREATE TABLE trials (
    source VARCHAR NOT NULL,
    instrument VARCHAR NOT NULL,
    population BIGINT NOT NULL,  -- the speakers that there were
    sampled BIGINT NOT NULL,
    voices DOUBLE NOT NULL  -- among those sampled; the speakers of a copied post share one
);
