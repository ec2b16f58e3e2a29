-- Version 1. Each later file takes a database one version further, and none changes once it is released.

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    players TEXT NOT NULL,  -- JSON: the names at the start
    options TEXT NOT NULL,  -- JSON: every option, so that a changed default cannot rescore an old game
    state TEXT NOT NULL,  -- JSON: the latest state, for listing games without playing them through
    started_at REAL NOT NULL,  -- Unix time
    opened INTEGER NOT NULL,  -- the highest is on the table; a count, since a Pi's clock can run backwards
    paused INTEGER NOT NULL DEFAULT 0
);

-- Every line of notation as it was played, undos and edits included. Rows are only ever added.
CREATE TABLE moves (
    game INTEGER NOT NULL REFERENCES games,
    step INTEGER NOT NULL,
    line TEXT NOT NULL,
    played_at REAL NOT NULL,
    PRIMARY KEY (game, step)
) WITHOUT ROWID;

-- What the camera saw, and holds that wait their turn behind it.
CREATE TABLE arrivals (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    reading TEXT,  -- JSON; NULL for a hold
    waiting INTEGER NOT NULL DEFAULT 1,
    step INTEGER,  -- the move that it became; NULL if it waits or did not count
    answer TEXT  -- the throw as the players settled or corrected it, for as long as it counts
);
CREATE INDEX arrivals_waiting ON arrivals (game) WHERE waiting;
CREATE INDEX arrivals_played ON arrivals (game, step);

CREATE TABLE pictures (
    arrival INTEGER PRIMARY KEY REFERENCES arrivals,
    scale REAL NOT NULL,  -- the pixels of `whole` to one of the reading's
    whole BLOB NOT NULL,  -- JPEG, with nothing drawn on it
    crop BLOB NOT NULL  -- JPEG
);

CREATE TABLE requests (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE events (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, data TEXT NOT NULL);
