"""A stored game as notation, JSON or CSV."""

import csv
import io
import json
import shlex
from datetime import UTC, datetime
from typing import Any

from knuckle.spreadsheet import cell
from knuckle.table.match import Match
from knuckle.table.options import Format
from knuckle.table.store import GameRecord, Store
from knuckle_rules.options import spelled

JSON_VERSION = 1
COLUMNS = ("number", "time", "player", "move", "result", "illegal")


def summary(record: GameRecord) -> dict[str, Any]:
    """A game's state, with its id, start and options."""
    return {"id": record.id, "started": _time(record.started_at), "options": record.options} | record.state


def export(store: Store, game: int, form: Format) -> str:
    record = store.game(game)
    match = Match(record, store.lines(game))
    if form is Format.NOTATION:
        return _heading(record) + match.game.notation()
    times = store.times(game)
    rows = [
        (move.number, _time(times[key]), move.player, move.move, "; ".join(move.lines), move.illegal)
        for move, key in zip(match.game.history, match.keys, strict=True)
    ]
    if form is Format.CSV:
        text = io.StringIO()
        csv.writer(text).writerows([COLUMNS, *(map(cell, row) for row in rows)])
        return text.getvalue()
    arrivals = (store.arrival_of(game, key) for key in match.keys)
    history = [
        dict(zip(COLUMNS, row, strict=True), reading=arrival and arrival.reading and arrival.reading.to_dict())
        for row, arrival in zip(rows, arrivals, strict=True)
    ]
    return (
        json.dumps({"version": JSON_VERSION, **summary(record), "moves": match.game.moves, "history": history}) + "\n"
    )


def _heading(record: GameRecord) -> str:
    """Comments that name the game, and give the command that scores the file."""
    players = io.StringIO()
    csv.writer(players, lineterminator="").writerow(record.players)
    settings = (word for name, value in record.options.items() for word in ("--set", f"{name}={spelled(value)}"))
    command = shlex.join(["knuckle", "score", record.name, "--players", players.getvalue(), *settings])
    return f"# Game {record.id}, started {_time(record.started_at)}\n# {' '.join(command.splitlines())}\n"


def _time(unix_s: float) -> str:
    return datetime.fromtimestamp(unix_s, UTC).isoformat(timespec="seconds")
