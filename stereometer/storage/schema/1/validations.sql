-- Samples drawn for coders. They hold no text and no post id, so erasure has nothing to find here.
CREATE TABLE samples (
    sample VARCHAR NOT NULL,
    seed BIGINT NOT NULL,
    groups VARCHAR[] NOT NULL,
    instruments VARCHAR[] NOT NULL
);

-- What the instrument made of each sampled sentence, when it was drawn.
CREATE TABLE sample_items (
    sample VARCHAR NOT NULL,
    item VARCHAR NOT NULL,  -- its id on the coding sheet
    kept BOOLEAN NOT NULL,  -- the stratum
    population BIGINT NOT NULL,  -- the sentences in that stratum
    warmth DOUBLE,  -- NULL, as are competence and aspect, unless kept
    competence DOUBLE,
    aspect VARCHAR
);

-- The results of each sample's latest reading. Coders' names and answers are not stored.
CREATE TABLE validations (
    sample VARCHAR NOT NULL,
    reading INTEGER NOT NULL,  -- rises with each reading of any sample
    position INTEGER NOT NULL,
    measure VARCHAR NOT NULL,
    value DOUBLE NOT NULL,
    low DOUBLE NOT NULL,
    high DOUBLE NOT NULL,
    n BIGINT NOT NULL,
    coders INTEGER NOT NULL
);
