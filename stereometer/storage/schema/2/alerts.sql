-- As many independent voices would give as sure a mean. It is `voices` unless some share a thread.
ALTER TABLE estimates ADD COLUMN effective_voices DOUBLE;
UPDATE estimates SET effective_voices = voices;

-- A whole group's largest thread in a period, if it is not small, and the estimate without it.
-- The thread is not named.
CREATE TABLE largest_threads (
    period VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    instrument VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    axis VARCHAR NOT NULL,
    thread_voices BIGINT NOT NULL,
    thread_mean DOUBLE NOT NULL,
    voices BIGINT NOT NULL,  -- this and the rest are of the statements outside it
    effective_voices DOUBLE,
    mean DOUBLE,
    sd DOUBLE,
    kurtosis DOUBLE
);

-- A thin period is tested together with those before it, back to `since`.
ALTER TABLE shift_tests ADD COLUMN pooled_periods BIGINT DEFAULT 1;
ALTER TABLE shift_tests ADD COLUMN since VARCHAR;
UPDATE shift_tests SET since = period;
-- The voices of an unusually large thread, which the test left out.
ALTER TABLE shift_tests ADD COLUMN set_aside BIGINT DEFAULT 0;
-- The part of `baseline` that is due to the time of year. NULL until there is a year to learn from.
ALTER TABLE shift_tests ADD COLUMN season DOUBLE;
