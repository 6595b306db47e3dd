-- Means over voices, with 95% intervals. An empty term is the whole group.
CREATE TABLE estimates (
    period VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    instrument VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    axis VARCHAR NOT NULL,
    mean DOUBLE NOT NULL,
    low DOUBLE,  -- NULL, as are high and sd, with a single voice
    high DOUBLE,
    voices BIGINT NOT NULL,
    statements BIGINT NOT NULL,
    sd DOUBLE,  -- between voices
    kurtosis DOUBLE,  -- 3 for a bell curve, 1 for two equal camps; NULL if all voices agree
    anonymous DOUBLE NOT NULL  -- the share of posts with no author
);

-- Voices in each quadrant of the plane, with a 95% interval for their share.
CREATE TABLE quadrants (
    period VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    instrument VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    quadrant VARCHAR NOT NULL,
    voices BIGINT NOT NULL,
    share DOUBLE NOT NULL,
    low DOUBLE NOT NULL,
    high DOUBLE NOT NULL
);
