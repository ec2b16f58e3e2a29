-- Version 2 adds Undo, Redo and learning. Undo takes rows out of `moves`, and keeps them in `actions` for Redo.

ALTER TABLE games ADD COLUMN rematch_of INTEGER REFERENCES games;
ALTER TABLE games ADD COLUMN changes INTEGER NOT NULL DEFAULT 0;  -- a count, by which a page names what it shows
ALTER TABLE games ADD COLUMN edits INTEGER NOT NULL DEFAULT 0;  -- a count of the changes to earlier moves

-- The last things that anyone did, in any game.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    what TEXT NOT NULL,  -- in the players' words
    before TEXT NOT NULL,  -- JSON: the game on the table and the rows that differ; see Rows in actions.py
    after TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);

-- The answer as the reader last learnt it. Where the two differ, there is something to learn or to unlearn.
ALTER TABLE arrivals ADD COLUMN taught TEXT;
UPDATE arrivals SET taught = answer WHERE answer IS NOT NULL;
CREATE INDEX arrivals_untaught ON arrivals (id) WHERE answer IS NOT taught;
