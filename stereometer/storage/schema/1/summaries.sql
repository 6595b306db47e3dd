-- Aggregates of the statements. In each, an empty term is the whole group.

-- What each part of a period's aggregates was computed from, to tell when it is out of date.
CREATE TABLE summarised (
    source VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    part VARCHAR NOT NULL,
    stamp VARCHAR NOT NULL
);

-- Means of the statements set apart: asserted ones of each aspect, and 'disputed' (reported or
-- denied) ones.
CREATE TABLE facets (
    period VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    instrument VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    facet VARCHAR NOT NULL,
    axis VARCHAR NOT NULL,
    mean DOUBLE,
    low DOUBLE,
    high DOUBLE,
    voices BIGINT NOT NULL,
    statements BIGINT NOT NULL
);

-- Phrases that several voices share, for each facet and for 'counted' statements.
CREATE TABLE phrases (
    period VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    instrument VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    facet VARCHAR NOT NULL,
    phrase VARCHAR NOT NULL,
    voices BIGINT NOT NULL,
    warmth DOUBLE NOT NULL,
    competence DOUBLE NOT NULL
);

-- One row for each attempt to find clusters, over the periods from `since` to `period`.
CREATE TABLE clusterings (
    period VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    instrument VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    since VARCHAR NOT NULL,
    voices BIGINT NOT NULL,
    unclustered DOUBLE  -- a share of the voices; NULL if they were too few to cluster
);

CREATE TABLE clusters (
    period VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    instrument VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    since VARCHAR NOT NULL,
    cluster INTEGER NOT NULL,  -- from 1, the largest first
    size BIGINT NOT NULL,  -- voices
    share DOUBLE NOT NULL,
    warmth DOUBLE NOT NULL,
    competence DOUBLE NOT NULL,
    radius DOUBLE NOT NULL,  -- root mean square distance from the centre
    words VARCHAR NOT NULL  -- by PMI, separated by ', '
);

-- Voices in each small square of the plane, to draw clusters without the statements.
CREATE TABLE cells (
    period VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    instrument VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    term VARCHAR NOT NULL,
    cluster INTEGER NOT NULL,  -- 0 is unclustered
    warmth DOUBLE NOT NULL,
    competence DOUBLE NOT NULL,
    voices BIGINT NOT NULL
);
