-- A row for each value that a stored post has. It goes when the post does.
CREATE TABLE attributes (
    source VARCHAR NOT NULL,
    post_id VARCHAR NOT NULL,
    created_at TIMESTAMPTZ NOT NULL,
    period VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    value VARCHAR NOT NULL
);

-- Shared by the readings that differ only in what they keep. Empty in format 1, whose key is this.
ALTER TABLE readings ADD COLUMN posts_key VARCHAR DEFAULT '';
