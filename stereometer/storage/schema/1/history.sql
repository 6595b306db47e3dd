-- Results from series of embeddings. The vectors themselves are not kept.
-- A scope is 'traits' or 'words'. An empty period is all time. `low` and `high` are a 95% interval
-- from resampling the labels, and NULL with a single label. A withheld figure has no row.

CREATE TABLE history_corpora (
    corpus VARCHAR NOT NULL,
    method VARCHAR NOT NULL,  -- 'imported' or 'trained'
    source VARCHAR,  -- set if it was trained on the study's own posts
    traits_from VARCHAR NOT NULL,
    valence_from VARCHAR NOT NULL,
    traits INTEGER NOT NULL,  -- how many of `words`, from the start, are traits
    words VARCHAR[] NOT NULL
);

CREATE TABLE history_periods (
    corpus VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    traits INTEGER NOT NULL,  -- those with a vector, as are `words`
    words INTEGER NOT NULL,
    tokens BIGINT,  -- the words of text it was trained on; NULL if imported
    small BOOLEAN NOT NULL  -- too few of them to support findings
);

CREATE TABLE history_groups (
    corpus VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    versus VARCHAR NOT NULL,  -- empty if its MACs were ranked raw
    labels VARCHAR[] NOT NULL
);

CREATE TABLE history_profiles (
    corpus VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    labels INTEGER NOT NULL,  -- those with a vector
    covered BOOLEAN NOT NULL,  -- they are enough for the analyses
    macs DOUBLE[] NOT NULL  -- one for each of the corpus's words; NULL where it has no vector
);

CREATE VIEW mac AS
SELECT corpus, period, "group", word, mac, place <= traits AS trait, labels, covered
FROM (
    SELECT corpus, period, "group", labels, covered, traits,
           unnest(words) AS word, unnest(macs) AS mac, generate_subscripts(macs, 1) AS place
    FROM history_profiles JOIN history_corpora USING (corpus)
)
WHERE mac IS NOT NULL;

-- The 50 words with the highest MAC relative to the comparison group.
CREATE TABLE history_associates (
    corpus VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    rank INTEGER NOT NULL,
    word VARCHAR NOT NULL,
    difference DOUBLE NOT NULL,
    low DOUBLE,
    high DOUBLE
);

-- The share of the top 10 or 50 that was also there in the period before.
CREATE TABLE history_overlap (
    corpus VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    top INTEGER NOT NULL,
    period VARCHAR NOT NULL,
    overlap DOUBLE NOT NULL
);

-- The mean valence, from -4 to 4, of the top 10 or 50 rated words.
CREATE TABLE history_valence (
    corpus VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    top INTEGER NOT NULL,
    period VARCHAR NOT NULL,
    valence DOUBLE NOT NULL,
    low DOUBLE,
    high DOUBLE
);

CREATE TABLE history_slopes (
    corpus VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    top INTEGER NOT NULL,
    periods INTEGER NOT NULL,
    slope DOUBLE NOT NULL,  -- of valence, per decade
    low DOUBLE,
    high DOUBLE,
    p DOUBLE NOT NULL
);

-- Pearson's r between a group's raw MACs in two periods. Pairs with its first have intervals.
CREATE TABLE history_stability (
    corpus VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    since VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    words INTEGER NOT NULL,
    r DOUBLE NOT NULL,
    low DOUBLE,
    high DOUBLE
);

-- Pearson's r between the raw MACs of a group and its comparison group. All time is their mean.
CREATE TABLE history_similarity (
    corpus VARCHAR NOT NULL,
    scope VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    r DOUBLE NOT NULL,
    low DOUBLE,
    high DOUBLE
);
