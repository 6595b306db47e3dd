-- A post keeps its text when a change of terms leaves it naming no group. `dormant` has the
-- instruments that found no term in it, for the groups that it once named.
ALTER TABLE posts ADD COLUMN dormant VARCHAR[] DEFAULT [];
-- It holds a term that has changed since it was measured, so a rescore is to measure it again.
ALTER TABLE posts ADD COLUMN stale BOOLEAN DEFAULT false;

-- The scorer is made from the user's own files, so no release changes it.
ALTER TABLE instruments ADD COLUMN supplied BOOLEAN DEFAULT false;

-- In format 1, a rescore could drop posts for good. Such a study reads its archives again.
UPDATE readings SET key = 'before ' || key WHERE EXISTS (FROM instruments WHERE retired);
