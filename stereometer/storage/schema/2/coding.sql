-- Rises with each draw. NULL for a sample of an earlier release, which has no sentences here.
ALTER TABLE samples ADD COLUMN drawn INTEGER;

-- What each item of a sample is. A row goes when its version of the post does.
CREATE TABLE sample_sentences (
    item VARCHAR NOT NULL,
    place INTEGER NOT NULL,  -- its row on the sheet, from 1
    source VARCHAR NOT NULL,
    post_id VARCHAR NOT NULL,
    digest UBIGINT NOT NULL,  -- the post's
    "group" VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    sentence VARCHAR NOT NULL
);

-- The posts that a sample was drawn from. It says nothing of those that came later.
CREATE TABLE sample_periods (
    sample VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    posts BIGINT NOT NULL
);

CREATE TABLE answers (
    item VARCHAR NOT NULL,
    coder VARCHAR NOT NULL,  -- the label that they chose; from a file, only a number
    from_file BOOLEAN NOT NULL,
    is_read BOOLEAN NOT NULL,  -- whether the stored results rest on it
    keep DOUBLE,  -- 1 or 0; NULL if the row was skipped
    warmth DOUBLE,
    competence DOUBLE,
    aspect VARCHAR
);

-- What the coders together made of each item, at its sample's latest reading.
CREATE TABLE verdicts (
    item VARCHAR NOT NULL,
    counts DOUBLE NOT NULL,  -- 1 if it is a statement that the study counts; a tie is a half
    warmth DOUBLE,  -- on the scale of scores
    competence DOUBLE
);
