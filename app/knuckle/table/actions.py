"""What Undo takes back and Redo does again: the last things that anyone did, as the rows that each one changed.

Working on rows rather than moves, it needs no inverse for each kind of change. An answer that let three queued throws
be scored is one action, and taking it back brings back the question and the queue.
"""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from knuckle.table.database import Database

KEPT_ACTIONS = 200
_DID_NOT_COUNT = [0, None, None]


@dataclass(frozen=True)
class Rows:
    """Which game is on the table, and some of its rows. The field names are stored."""

    game: int
    moves: list[list[Any]] = field(default_factory=list)  # step, line, played_at
    arrivals: list[list[Any]] = field(default_factory=list)  # id, waiting, step, answer


@dataclass(frozen=True)
class Action:
    id: int
    what: str
    before: Rows
    after: Rows


class Actions:
    """Changes go inside the store's transaction."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def rows_of(self, game: int, after_step: int) -> Rows:
        moves = self._db.rows("SELECT step, line, played_at FROM moves WHERE game = ? AND step > ?", game, after_step)
        arrivals = self._db.rows("SELECT id, waiting, step, answer FROM arrivals WHERE game = ?", game)
        return Rows(game, list(map(list, moves)), list(map(list, arrivals)))

    def record(self, what: str, before: Rows, after: Rows) -> None:
        """Unless nothing differs, this is the next thing to undo, and there is nothing left to redo."""
        if before == after:
            return
        if before.game != after.game:
            before, after = Rows(before.game), Rows(after.game)
        was = {arrival: row for arrival, *row in before.arrivals}
        changed = [[arrival, *row] for arrival, *row in after.arrivals if was.get(arrival) != row]
        earlier = [[arrival, *was.get(arrival, _DID_NOT_COUNT)] for arrival, *_ in changed]
        sides = Rows(before.game, [], earlier), Rows(after.game, after.moves, changed)
        self._db.rows("DELETE FROM actions WHERE undone")
        sql = "INSERT INTO actions (what, before, after) VALUES (?, ?, ?)"
        action = self._db.insert(sql, what, *(json.dumps(asdict(side)) for side in sides))
        self._db.rows("DELETE FROM actions WHERE id <= ?", action - KEPT_ACTIONS)

    def to_undo(self, game: int) -> Action | None:
        """`game` is on the table. If it was put there by no action, as from the command line, there is none."""
        action = self._first("NOT undone ORDER BY id DESC")
        return action if action and action.after.game == game else None

    def to_redo(self, game: int) -> Action | None:
        action = self._first("undone ORDER BY id")
        return action if action and action.before.game == game else None

    def set_undone(self, action: Action, undone: bool) -> int:
        """Put the rows as they were before the action, or after it, and give the game that was then on the table."""
        old, new = (action.after, action.before) if undone else (action.before, action.after)
        for step, *_ in old.moves:
            self._db.rows("DELETE FROM moves WHERE game = ? AND step = ?", old.game, step)
        for move in new.moves:
            self._db.rows("INSERT INTO moves VALUES (?, ?, ?, ?)", new.game, *move)
        for arrival, *row in new.arrivals:
            self._db.rows("UPDATE arrivals SET waiting = ?, step = ?, answer = ? WHERE id = ?", *row, arrival)
        self._db.rows("UPDATE actions SET undone = ? WHERE id = ?", undone, action.id)
        return new.game

    def _first(self, condition: str) -> Action | None:
        for action, what, *sides in self._db.rows(
            f"SELECT id, what, before, after FROM actions WHERE {condition} LIMIT 1"
        ):
            return Action(action, what, *(Rows(**json.loads(side)) for side in sides))
        return None
