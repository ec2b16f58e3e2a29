"""A stored game as a score sheet, and as notation, JSON or CSV."""

import csv
import io
import json
from collections import deque
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from knuckle.scoring.autoplay import GAME_OVER
from knuckle.scoring.sheet import Row, ScoreSheet, player_of
from knuckle.spreadsheet import cell
from knuckle.table.match import Match
from knuckle.table.options import Format
from knuckle.table.store import GameRecord, Sighting, Store

JSON_VERSION = 1
NOT_SCORED = "Not scored"
COLUMNS = ("number", "time", "player", "move", "result", "illegal", "scores", "file", "time_s")


def summary(record: GameRecord) -> dict[str, Any]:
    """A game's state, with its id, start and options."""
    return {"id": record.id, "started": _time(record.started_at), "options": record.options} | record.state


def rows_of(store: Store, match: Match) -> Iterator[tuple[Row, Sighting | None]]:
    """Each move, and for a filmed game each throw that is neither scored nor dismissed, in the order of the video."""
    seen = store.sightings(match.id)
    by_step = {each.step: each for each in seen}
    unscored = deque(each for each in seen if each.step is None and each.reading.file)
    for played, key in zip(match.game.history, match.keys, strict=True):
        if (sighting := by_step.get(key)) is None:
            yield Row(played), None
            continue
        while unscored and unscored[0].arrival < sighting.arrival:
            yield Row(None, unscored[0].reading, note=NOT_SCORED), unscored.popleft()
        yield Row(played, sighting.reading, sighting.answered), sighting
    note = GAME_OVER if match.game.over else NOT_SCORED
    yield from ((Row(None, each.reading, note=note), each) for each in unscored)


def sheet_of(store: Store, match: Match) -> ScoreSheet:
    rows = [row for row, _ in rows_of(store, match)]
    open_throws = [row.reading for row in rows if row.reading and row.note == NOT_SCORED]
    problems = [f"The throw at {reading.time_s:.1f} s was not scored" for reading in open_throws]
    return ScoreSheet(match.game, match.first_players, rows, problems)


def export(store: Store, game: int, form: Format) -> str:
    record = store.game(game)
    match = Match(record, store.lines(game))
    sheet = sheet_of(store, match)
    if form is Format.NOTATION:
        moves = sheet.notation() if store.is_filmed(game) else f"# {sheet.command()}\n{match.game.notation()}"
        return f"# Game {record.id}, started {_time(record.started_at)}\n{moves}"
    times, history = store.times(game), []
    for row, scores in zip(sheet.rows, sheet.scores(), strict=True):
        if (move := row.played) is not None:
            when = _time(times[match.keys[move.number - 1]])
            cells = move.number, when, player_of(match.game, move), move.move, "; ".join(move.lines), move.illegal
            reading: dict[str, Any] = row.reading.to_dict() if row.reading else {}
            filmed = (reading["file"], reading["time_s"]) if reading.get("file") else (None, None)
            history.append(dict(zip(COLUMNS, (*cells, scores, *filmed), strict=True), reading=reading or None))
    if form is Format.CSV:
        text = io.StringIO()
        csv.writer(text).writerows([COLUMNS, *([cell(row[column]) for column in COLUMNS] for row in history)])
        return text.getvalue()
    return json.dumps({"version": JSON_VERSION, **summary(record), **sheet.state(), "history": history}) + "\n"


def _time(unix_s: float) -> str:
    return datetime.fromtimestamp(unix_s, UTC).isoformat(timespec="seconds")
