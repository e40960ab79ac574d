-- One schema for every database. Times are milliseconds since 1970, UTC.

-- The journal is the truth: append-only, each entry hashed with the one before.
CREATE TABLE journal (
    account TEXT NOT NULL,
    seq     BIGINT NOT NULL,
    hash    TEXT NOT NULL,
    entry   TEXT NOT NULL,
    PRIMARY KEY (account, seq)
);

-- An account's state, head and head_time are a cache of its journal.
CREATE TABLE accounts (
    name      TEXT PRIMARY KEY,
    head      TEXT NOT NULL,
    head_time BIGINT NOT NULL,
    state     TEXT NOT NULL,
    notes     TEXT NOT NULL
);
CREATE UNIQUE INDEX accounts_by_any_case ON accounts (lower(name));

-- An index of the journal: seq is each order's latest entry.
CREATE TABLE orders (
    account         TEXT NOT NULL,
    id              BIGINT NOT NULL,
    run             BIGINT NOT NULL,
    client_order_id TEXT,
    symbol          TEXT NOT NULL,
    status          TEXT NOT NULL,
    seq             BIGINT NOT NULL,
    PRIMARY KEY (account, id)
) WITHOUT ROWID;
CREATE UNIQUE INDEX orders_by_client_id ON orders (account, run, client_order_id) WHERE client_order_id IS NOT NULL;
CREATE INDEX orders_open ON orders (account) WHERE status = 'open';

-- Of a token's secret only the SHA-256 is kept. revoked is 0 while it is in force.
CREATE TABLE tokens (
    hash    TEXT PRIMARY KEY,
    id      TEXT NOT NULL UNIQUE,
    role    TEXT NOT NULL,
    account TEXT NOT NULL,
    label   TEXT NOT NULL,
    created BIGINT NOT NULL,
    revoked BIGINT NOT NULL
) WITHOUT ROWID;

-- A recording is the candles of one replay account. It never changes once the
-- account has opened.
CREATE TABLE recordings (
    id      TEXT PRIMARY KEY,
    started BIGINT NOT NULL
);

-- A block is a run of one pair's candles, and through is when its last one opened.
CREATE TABLE candle_blocks (
    recording TEXT NOT NULL,
    symbol    TEXT NOT NULL,
    through   BIGINT NOT NULL,
    candles   TEXT NOT NULL,
    PRIMARY KEY (recording, symbol, through)
);

-- What follows is remembered of sessions, and forgotten after 90 days.
-- Here seq is the length of the journal at the time.

-- The latest acceptance of each distinct request.
CREATE TABLE accepted (
    account  TEXT NOT NULL,
    session  TEXT NOT NULL,
    request  TEXT NOT NULL,
    symbol   TEXT NOT NULL,
    side     TEXT NOT NULL,
    order_id BIGINT NOT NULL,
    run      BIGINT NOT NULL,
    seq      BIGINT NOT NULL,
    at       BIGINT NOT NULL,
    PRIMARY KEY (account, session, request)
) WITHOUT ROWID;

CREATE TABLE refused (
    account TEXT NOT NULL,
    session TEXT NOT NULL,
    symbol  TEXT NOT NULL,
    side    TEXT NOT NULL,
    code    TEXT NOT NULL,
    seq     BIGINT NOT NULL,
    at      BIGINT NOT NULL
);
CREATE INDEX refused_by_time ON refused (account, at);

-- Figures that a session was given, kept for minutes. They hold while the last
-- entry that moved money is still moved_seq.
CREATE TABLE told (
    account   TEXT NOT NULL,
    session   TEXT NOT NULL,
    figures   TEXT NOT NULL,
    moved_seq BIGINT NOT NULL,
    at        BIGINT NOT NULL
);
CREATE INDEX told_by_time ON told (account, at);

-- One row for each reply in which the claim check judged a figure. No text of
-- the reply is kept: mistakes is a JSON list of fields and numbers.
CREATE TABLE checked (
    account  TEXT NOT NULL,
    figures  BIGINT NOT NULL,
    wrong    BIGINT NOT NULL,
    mistakes TEXT NOT NULL,
    at       BIGINT NOT NULL
);
CREATE INDEX checked_by_time ON checked (account, at);
