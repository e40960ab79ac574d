-- A ledger takes this format when it is first watched. An older attest would leave
-- wrong claims out of notices, and a deleted account's places behind.

-- How far each reader of alerts has come in an account's journal (seq) and in its
-- notices. Nobody else may deliver the next ones before held_until.
CREATE TABLE alert_places (
    reader     TEXT NOT NULL,
    account    TEXT NOT NULL,
    seq        BIGINT NOT NULL,
    notice     BIGINT NOT NULL,
    holder     TEXT NOT NULL,
    held_until BIGINT NOT NULL,
    PRIMARY KEY (reader, account)
) WITHOUT ROWID;

-- What is worth an alert but has no entry: a wrong claim, or a day's summary.
-- Here seq is the length of the journal at the time. An empty reader means all.
CREATE TABLE notices (
    account TEXT NOT NULL,
    number  BIGINT NOT NULL,
    seq     BIGINT NOT NULL,
    at      BIGINT NOT NULL,
    kind    TEXT NOT NULL,
    reader  TEXT NOT NULL,
    label   TEXT NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (account, number)
) WITHOUT ROWID;
