-- Each reading of an archive, saved in the same transaction as the posts that it has got to.
CREATE TABLE readings (
    key VARCHAR NOT NULL,  -- of the checksum, the options and the terms
    serial BIGINT NOT NULL,  -- rises with each save
    name VARCHAR NOT NULL,
    sha256 VARCHAR NOT NULL,
    size BIGINT NOT NULL,
    terms VARCHAR NOT NULL,  -- a JSON object: each group's terms when it was read
    chunks BIGINT NOT NULL,
    complete BOOLEAN NOT NULL,
    formats VARCHAR[] NOT NULL,
    sources VARCHAR[] NOT NULL,
    posts BIGINT NOT NULL,
    reposts BIGINT NOT NULL,
    deletions BIGINT NOT NULL,
    bad_lines BIGINT NOT NULL,
    first TIMESTAMPTZ,
    last TIMESTAMPTZ,
    problems VARCHAR[] NOT NULL,
    faults VARCHAR[] NOT NULL
);
