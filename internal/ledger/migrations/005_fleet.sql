-- A ledger takes this format when it is first served.

-- The servers that share out the settling of accounts, and when each last reported.
CREATE TABLE servers (
    id   TEXT PRIMARY KEY,
    seen BIGINT NOT NULL
) WITHOUT ROWID;
