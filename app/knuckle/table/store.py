"""Games, moves, readings and pictures on disk."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knuckle.errors import NotFound
from knuckle.scoring.throws import as_answered
from knuckle.table import readings
from knuckle.table.actions import Actions
from knuckle.table.database import Database
from knuckle.table.teaching.answers import Answers
from knuckle_rules.players import name_key
from knuckle_vision.reading import Reading

PICTURE_CAP_MB = 200  # an evening has a few hundred throws, of 50 to 200 kB each
KEPT_EVENTS = 10_000  # how far back a program can resume
LARGEST_ID = 2**63 - 1

_GAME = "SELECT id, name, players, options, state, started_at, paused, rematch_of FROM games"
_PICTURE_BYTES = "length(whole) + length(crop)"


@dataclass(frozen=True)
class GameRecord:
    id: int
    name: str
    players: list[str]
    options: dict[str, Any]
    state: dict[str, Any]
    started_at: float
    paused: bool
    rematch_of: int | None = None


@dataclass(frozen=True)
class Arrival:
    """A throw that the camera saw or, without a reading, a hold that came after one."""

    id: int
    reading: Reading | None


@dataclass(frozen=True)
class Sighting:
    """A throw that the camera saw, and what became of it."""

    arrival: int
    reading: Reading
    step: int | None  # the move that it became, which may have been taken out since
    answered: bool  # players have said what was thrown


@dataclass(frozen=True)
class Pictures:
    """A throw as JPEGs: the whole tray with nothing drawn on it, and its pieces close up."""

    whole: bytes
    crop: bytes
    scale: float  # the pixels of `whole` to one of the camera's


@dataclass(frozen=True)
class SettledThrow:
    """A throw whose values a player gave. `reading` has those values, and its boxes are in the pixels of `jpeg`."""

    id: int  # lasts, and is never used again in this store
    game: int
    jpeg: bytes
    reading: Reading


@dataclass(frozen=True)
class Event:
    id: int
    kind: str
    data: str  # JSON


class Store:
    """Changes go inside `with store.transaction()`."""

    def __init__(
        self, folder: Path, picture_cap_bytes: int = PICTURE_CAP_MB * 10**6, clock: Callable[[], float] = time.time
    ) -> None:
        self._db = Database(folder)
        self._picture_cap_bytes, self._clock = picture_cap_bytes, clock
        self.transaction, self.close = self._db.transaction, self._db.close
        self.actions, self.answers = Actions(self._db), Answers(self._db)

    # Games and their moves.

    def add_game(
        self, name: str, players: Sequence[str], options: Mapping[str, object], rematch_of: int | None = None
    ) -> int:
        row = name, json.dumps(players), json.dumps(options), self._clock(), rematch_of
        columns = "name, players, options, started_at, rematch_of, state, opened"
        return self._db.insert(f"INSERT INTO games ({columns}) VALUES (?, ?, ?, ?, ?, '{{}}', 0)", *row)

    def put_on_table(self, game: int) -> None:
        self._db.rows("UPDATE games SET opened = (SELECT max(opened) + 1 FROM games) WHERE id = ?", game)

    def save_state(self, game: int, state: Mapping[str, object]) -> None:
        self._db.rows("UPDATE games SET state = ? WHERE id = ?", json.dumps(state), game)

    def set_paused(self, game: int, paused: bool) -> None:
        self._db.rows("UPDATE games SET paused = ? WHERE id = ?", paused, game)

    def count_change(self, game: int, is_edit: bool) -> None:
        self._db.rows("UPDATE games SET changes = changes + 1, edits = edits + ? WHERE id = ?", is_edit, game)

    def changes_and_edits(self, game: int) -> tuple[int, int]:
        [(changes, edits)] = self._db.rows("SELECT changes, edits FROM games WHERE id = ?", game)
        return changes, edits

    def games(self, most: int = -1, skipped: int = 0) -> list[GameRecord]:
        """The one on the table first, then the others by when they were last there."""
        return [_record(*row) for row in self._db.rows(f"{_GAME} ORDER BY opened DESC LIMIT ? OFFSET ?", most, skipped)]

    def unfinished(self, name: str, players: Sequence[str], options: Mapping[str, object]) -> GameRecord | None:
        """The last such game of these players, or the rematch that it gave way to, whoever has joined or left."""
        records = {record.id: record for record in self.games()}
        replaced: set[int] = set()
        for latest in records.values():
            series = [latest]
            while series[-1].rematch_of is not None:
                series.append(records[series[-1].rematch_of])
            theirs = any(list(map(name_key, game.players)) == list(map(name_key, players)) for game in series)
            same = theirs and latest.name == name and options.items() <= latest.options.items()
            if same and not (latest.state["over"] or latest.id in replaced or self.is_filmed(latest.id)):
                return latest
            replaced.update(game.id for game in series)
        return None

    def game(self, game: int) -> GameRecord:
        rows = self._db.rows(f"{_GAME} WHERE id = ?", game) if 0 < game <= LARGEST_ID else []
        if not rows:
            raise NotFound(f"There is no game {game}. `knuckle history` lists them.")
        return _record(*rows[0])

    def add_line(self, game: int, step: int, line: str) -> None:
        self._db.rows("INSERT INTO moves VALUES (?, ?, ?, ?)", game, step, line, self._clock())

    def lines(self, game: int) -> list[str]:
        return [line for (line,) in self._db.rows("SELECT line FROM moves WHERE game = ? ORDER BY step", game)]

    def times(self, game: int) -> dict[int, float]:
        return dict(self._db.rows("SELECT step, played_at FROM moves WHERE game = ?", game))

    def has_request(self, request: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM requests WHERE id = ?", request))

    def add_request(self, request: str) -> None:
        self._db.rows("INSERT INTO requests VALUES (?)", request)

    # What the camera saw.

    def add_arrival(self, game: int, reading: Reading | None) -> int:
        text = None if reading is None else readings.to_text(reading)
        return self._db.insert("INSERT INTO arrivals (game, reading) VALUES (?, ?)", game, text)

    def waiting(self, game: int, most: int) -> list[Arrival]:
        sql = "SELECT id, reading FROM arrivals INDEXED BY arrivals_waiting WHERE game = ? AND waiting ORDER BY id"
        return [_arrival(*row) for row in self._db.rows(f"{sql} LIMIT ?", game, most)]

    def count_waiting(self, game: int) -> int:
        return int(self._db.value("SELECT count(*) FROM arrivals WHERE game = ? AND waiting", game))

    def hold_waits(self, game: int) -> bool:
        """Whether the last in line is a hold."""
        sql = "SELECT reading IS NULL FROM arrivals WHERE game = ? AND waiting ORDER BY id DESC LIMIT 1"
        return bool(self._db.value(sql, game))

    def end_wait(self, arrival: int, step: int | None) -> None:
        self._db.rows("UPDATE arrivals SET waiting = 0, step = ? WHERE id = ?", step, arrival)

    def unsettled(self, game: int, reading: Reading) -> tuple[int, int | None] | None:
        """The last arrival and its step, if it is this reading, and waits or was scored with no word from players."""
        last = "SELECT max(id) FROM arrivals WHERE game = ? AND reading IS NOT NULL"
        sql = f"SELECT id, step FROM arrivals WHERE id = ({last}) AND reading = ? AND answer IS NULL"
        rows = self._db.rows(f"{sql} AND (waiting OR step IS NOT NULL)", game, readings.to_text(reading))
        return (rows[0][0], rows[0][1]) if rows else None

    def replace_reading(self, arrival: int, reading: Reading, pictures: Pictures) -> None:
        self._db.rows("UPDATE arrivals SET reading = ? WHERE id = ?", readings.to_text(reading), arrival)
        self._db.rows("DELETE FROM pictures WHERE arrival = ?", arrival)
        self.add_pictures(arrival, pictures)

    def wait_again(self, arrival: int) -> None:
        self._db.rows("UPDATE arrivals SET waiting = 1, step = NULL WHERE id = ?", arrival)

    def arrival_of(self, game: int, step: int) -> Arrival | None:
        rows = self._db.rows("SELECT id, reading FROM arrivals WHERE game = ? AND step = ?", game, step)
        return _arrival(*rows[0]) if rows else None

    def sightings(self, game: int) -> list[Sighting]:
        sql = "SELECT id, reading, step, answer FROM arrivals WHERE game = ? AND reading IS NOT NULL ORDER BY id"
        rows = self._db.rows(sql, game)
        return [Sighting(arrival, readings.from_text(text), step, bool(answer)) for arrival, text, step, answer in rows]

    def is_filmed(self, game: int) -> bool:
        """Whether `replay --review` stored it, in which case its readings name their video."""
        text = self._db.value("SELECT reading FROM arrivals WHERE game = ? AND reading IS NOT NULL LIMIT 1", game)
        return bool(text and readings.from_text(text).file)

    def unscored(self, game: int) -> list[Reading]:
        """What the camera saw that still waits, or did not count."""
        sql = "SELECT reading FROM arrivals WHERE game = ? AND step IS NULL AND reading IS NOT NULL"
        return [readings.from_text(text) for (text,) in self._db.rows(sql, game)]

    def latest_scored(self, game: int) -> Reading | None:
        sql = "SELECT reading FROM arrivals WHERE game = ? AND step IS NOT NULL ORDER BY step DESC LIMIT 1"
        return next((readings.from_text(text) for (text,) in self._db.rows(sql, game) if text), None)

    def set_answer(self, game: int, step: int, move: str | None) -> None:
        """Note what the players say was thrown at that step, or with None that nothing was."""
        self._db.rows("UPDATE arrivals SET answer = ? WHERE game = ? AND step = ?", move, game, step)

    def settled_throws(self) -> Iterator[SettledThrow]:
        """The throws that players settled or corrected, in every game, oldest first. A table may be running meanwhile.

        Left out are throws that were taken out again, whose picture has made room for others, or whose answer lists
        another number of pieces than the camera found. A reading is unsure, with a `doubt` on the pieces concerned,
        if several were corrected and only the reader's guesses tell which value belongs to which.
        """
        for arrival, game, answer in self._db.rows("SELECT id, game, answer FROM arrivals WHERE answer IS NOT NULL"):
            with suppress(NotFound):
                pictures, seen = self.picture_of(arrival)
                if answered := as_answered(seen, answer):
                    yield SettledThrow(arrival, game, pictures.whole, answered)

    def add_pictures(self, arrival: int, pictures: Pictures) -> None:
        """The oldest pictures make room, once the cap is reached."""
        row = arrival, pictures.scale, pictures.whole, pictures.crop
        self._db.rows("INSERT INTO pictures VALUES (?, ?, ?, ?)", *row)
        excess = self.picture_bytes() - self._picture_cap_bytes
        while excess > 0:
            [(oldest, size)] = self._db.rows(f"SELECT arrival, {_PICTURE_BYTES} FROM pictures ORDER BY 1 LIMIT 1")
            self._db.rows("DELETE FROM pictures WHERE arrival = ?", oldest)
            excess -= size

    def picture_bytes(self) -> int:
        return int(self._db.value(f"SELECT total({_PICTURE_BYTES}) FROM pictures"))

    def picture_of(self, arrival: int) -> tuple[Pictures, Reading]:
        """A throw's pictures, and its reading in the pixels of the whole one."""
        sql = "SELECT whole, crop, scale, reading FROM pictures JOIN arrivals ON id = arrival WHERE arrival = ?"
        rows = self._db.rows(sql, arrival) if 0 < arrival <= LARGEST_ID else []
        if not rows:
            raise NotFound("That throw's picture is no longer kept.")
        whole, crop, scale, text = rows[0]
        return Pictures(whole, crop, scale), readings.scaled(readings.from_text(text), scale)

    # Events for other programs.

    def add_event(self, kind: str, data: Mapping[str, object]) -> int:
        event = self._db.insert("INSERT INTO events (kind, data) VALUES (?, ?)", kind, json.dumps(data))
        self._db.rows("DELETE FROM events WHERE id <= ?", event - KEPT_EVENTS)
        return event

    def last_event(self) -> int:
        return int(self._db.value("SELECT max(id) FROM events") or 0)

    def events(self, after: int, up_to: int, most: int) -> list[Event]:
        """The events in that span. States are left out, since only the newest matters."""
        sql = "SELECT id, kind, data FROM events WHERE id > ? AND id <= ? AND kind != 'state' ORDER BY id LIMIT ?"
        return [Event(*row) for row in self._db.rows(sql, after, up_to, most)]


def _record(
    game: int, name: str, players: str, options: str, state: str, started_at: float, paused: int, rematch_of: int | None
) -> GameRecord:
    return GameRecord(
        game, name, json.loads(players), json.loads(options), json.loads(state), started_at, bool(paused), rematch_of
    )


def _arrival(arrival: int, text: str | None) -> Arrival:
    return Arrival(arrival, None if text is None else readings.from_text(text))
