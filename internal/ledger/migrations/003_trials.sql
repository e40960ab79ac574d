-- A ledger takes this format with its first trial or blind account. An older attest
-- could not read their candles, and would delete them as abandoned.

-- A disguise shows another recording under other names, prices and dates. Its own id is
-- a recording's too, so that an account's journal says nothing of the real one.
CREATE TABLE disguises (
    id        TEXT PRIMARY KEY,
    recording TEXT NOT NULL,
    secret    TEXT NOT NULL
);

CREATE TABLE trials (
    name      TEXT PRIMARY KEY,
    recording TEXT NOT NULL,
    plan      TEXT NOT NULL
);
CREATE UNIQUE INDEX trials_by_any_case ON trials (lower(name));

-- One row for each period of a trial. progress is empty until the period's first step.
CREATE TABLE trial_periods (
    account  TEXT PRIMARY KEY,
    trial    TEXT NOT NULL,
    progress TEXT NOT NULL
);
CREATE INDEX trial_periods_by_trial ON trial_periods (trial);
