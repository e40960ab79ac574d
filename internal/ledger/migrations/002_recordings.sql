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
