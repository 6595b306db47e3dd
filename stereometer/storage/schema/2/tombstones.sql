-- Set for a live source's deletion of a post that the study never held. NULL is for ever.
ALTER TABLE tombstones ADD COLUMN lapses_at TIMESTAMPTZ;

-- Tombstones of accounts that may come back. They keep out only the posts made up to `until`.
CREATE TABLE closures (digest UBIGINT NOT NULL, until TIMESTAMPTZ NOT NULL, lapses_at TIMESTAMPTZ);

-- Posts that a resync took out, by the digest that their tombstone would have. They may come back.
CREATE TABLE withdrawn (
    digest UBIGINT NOT NULL, created_at TIMESTAMPTZ NOT NULL, period VARCHAR NOT NULL
);
