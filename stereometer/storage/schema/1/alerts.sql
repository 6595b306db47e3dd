-- Text that does not apply to an alert's kind is empty, and such a number is NULL.
CREATE TABLE alerts (
    period VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    instrument VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,  -- shift, campaign or source
    axis VARCHAR NOT NULL,
    change DOUBLE,  -- of the mean or, for a split, of the standard deviation between voices
    low DOUBLE,
    high DOUBLE,
    shape VARCHAR NOT NULL,  -- jump, drift or split
    effect DOUBLE,  -- the change, in the baseline's standard deviations
    before DOUBLE,
    after DOUBLE,
    since VARCHAR NOT NULL,  -- the first of the periods that `after` rests on
    voices BIGINT,
    accounts BIGINT,  -- that pasted a campaign's text
    summary VARCHAR NOT NULL,
    explanation VARCHAR NOT NULL,
    words_up VARCHAR NOT NULL,  -- separated by ', '
    words_down VARCHAR NOT NULL,
    event VARCHAR NOT NULL  -- alerts that share it go out as one message
);

-- What came of each closed period's test, or why there was none.
CREATE TABLE shift_tests (
    period VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    instrument VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    axis VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    voices BIGINT NOT NULL,
    baseline_periods BIGINT NOT NULL,
    baseline DOUBLE,
    change DOUBLE,  -- of this period's mean from the baseline
    low DOUBLE,
    high DOUBLE,
    smallest DOUBLE  -- the jump that had an 80% chance of raising an alert
);

-- Events to notify. A row stays after it is done, so that the event is never queued again.
CREATE TABLE outbox (event VARCHAR NOT NULL, done BOOLEAN NOT NULL);

CREATE TABLE deliveries (
    event VARCHAR NOT NULL,
    target VARCHAR NOT NULL,  -- a keyed hash of its URL
    failures BIGINT NOT NULL,
    retry_at TIMESTAMPTZ  -- NULL once delivered
);

-- Periods whose alerts the monitor has queued. Recomputing one notifies nobody.
CREATE TABLE announced (source VARCHAR NOT NULL, period VARCHAR NOT NULL);
