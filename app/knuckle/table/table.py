"""The table: one game at a time, changed from many threads, and shown only once it is on disk."""

import json
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from threading import RLock
from typing import Any, Literal

from knuckle.errors import Conflict, StorageError
from knuckle.table import view
from knuckle.table.feed import Feed, Snapshot
from knuckle.table.match import Match
from knuckle.table.referee import Referee
from knuckle.table.store import Pictures, Store
from knuckle_rules import Advice, Expectation
from knuckle_rules.game import start_game
from knuckle_rules.players import name_key
from knuckle_vision.reading import Reading

RECENT_CALLS = 4  # a page that missed a few changes still announces them

Trouble = Literal["disk", "camera", "pieces", "tray", "record", "button"]


class Table:
    """A change that is refused, by the rules or by the disk, leaves no trace.

    `seen` is the revision that someone was looking at when they tapped. If the table has moved on, they are too late.
    """

    def __init__(self, store: Store, announce: Callable[[str], object] = lambda line: None) -> None:
        self.expected: Expectation | None = None  # for the camera, which must never wait for the lock
        self._store, self._announce = store, announce
        self._lock = RLock()
        self._referee: Referee | None = None
        self._calls: deque[dict[str, object]] = deque(maxlen=RECENT_CALLS)
        self._troubles: dict[Trouble, str] = {}
        self._revision = store.last_event()
        self.feed = Feed(self._snapshot())

    # Choosing the game.

    def resume(self) -> None:
        """Go on with the game that was on the table last, if there was one."""
        with self._lock:
            try:
                for record in self._store.games(most=1):
                    self._referee = self._load(record.id)
                    with self._changing():
                        pass
            except StorageError as error:
                self.report("disk", str(error))

    def resume_or_start(self, name: str, players: Sequence[str], options: Mapping[str, object]) -> None:
        """Go on with these players' unfinished game, unless it was played under other `options`."""
        with self._lock:
            for record in self._store.games():
                same_players = list(map(name_key, record.players)) == list(map(name_key, players))
                same_options = options.items() <= record.options.items()
                if record.name == name and same_players and same_options and not record.state["over"]:
                    self.reopen(record.id)
                    return
            self.start(name, players, options)

    def start(self, name: str, players: Sequence[str], options: Mapping[str, object], seen: int | None = None) -> None:
        game = start_game(name, players, options)
        names = [player["name"] for player in game.state()["players"]]
        with self._changing(seen):
            self._put_on_table(self._store.add_game(game.name, names, game.options))

    def rematch(self, seen: int | None = None) -> None:
        """The same game again, for everyone who has not left."""
        with self._lock:
            match = self._playing.match
            self.start(match.game.name, match.staying() or match.first_players, match.game.options, seen)

    def reopen(self, game: int) -> None:
        with self._changing():
            self._put_on_table(game)

    def pause(self, paused: bool) -> None:
        with self._changing():
            referee = self._playing
            self._store.set_paused(referee.match.id, paused)
            referee.match.paused = paused

    # Playing it.

    def move(self, line: str, request: str | None = None, seen: int | None = None) -> Snapshot:
        """Play a line of notation. A `request` id that has been played before is not played again."""
        with self._lock:
            if request is None or not self._store.has_request(request):
                with self._changing(seen):
                    self._playing.move(line)
                    if request is not None:
                        self._store.add_request(request)
            return self.feed.latest

    def see(self, reading: Reading, pictures: Pictures | None = None) -> None:
        """Take a reading from the camera."""
        with self._lock, suppress(StorageError):  # the page shows it
            if self._referee is None or not self._referee.is_throw(reading):
                return
            with self._changing():
                arrival = self._store.add_arrival(self._referee.match.id, reading)
                if pictures:
                    self._store.add_pictures(arrival, pictures)

    def press_hold(self) -> None:
        """A hold from a key, a button or the bank zone."""
        with self._lock, suppress(StorageError):
            if self._referee and not (self._referee.match.paused or self._referee.match.game.over):
                with self._changing():
                    self._referee.hold()

    def answer(self, arrival: int, line: str | None) -> None:
        with self._changing():
            self._playing.answer(arrival, line)

    def edit(self, verb: Literal["correct", "insert", "delete"], key: int, line: str = "") -> None:
        """Edit a move by its key, which still finds it after other edits have renumbered it."""
        with self._changing():
            self._playing.move(f"{verb} {self._playing.match.number(key)} {line}")

    def report(self, trouble: Trouble, text: str | None) -> None:
        """Put a notice on the page, or with None take it down."""
        if self._troubles.get(trouble) == text:
            return
        with self._lock:
            self._troubles.pop(trouble, None)
            if text is not None:
                self._troubles[trouble] = text
                self._announce(text)
            self.feed.publish(self._snapshot())

    # Looking at it.

    @contextmanager
    def stored(self) -> Iterator[Store]:
        """The store, to read from."""
        with self._lock:
            yield self._store

    @property
    def game_id(self) -> int:
        with self._lock:
            return self._playing.match.id

    def moves(self, before: int) -> list[dict[str, Any]]:
        with self._lock:
            earlier = self._playing.match.game.history[: max(0, before - 1)]
            return [view.move_view(self._playing, move) for move in earlier[-view.RECENT_MOVES :]]

    def move_details(self, key: int) -> dict[str, Any]:
        with self._lock:
            match = self._playing.match
            return view.move_details(self._playing, match.game.history[match.number(key) - 1])

    def advice(self) -> Advice | None:
        """Solving a game can take seconds, so it is done on a copy while play goes on."""
        with self._lock:
            copy = self._load(self._playing.match.id)
        return copy.match.game.advice()

    @property
    def _playing(self) -> Referee:
        if self._referee is None:
            raise Conflict("No game has been chosen. Choose one on the page, or start with: knuckle play GAME")
        return self._referee

    def _load(self, game: int) -> Referee:
        return Referee(self._store, Match(self._store.game(game), self._store.lines(game)))

    def _put_on_table(self, game: int) -> None:
        self._referee = self._load(game)
        self._store.put_on_table(game)
        self._referee.said.append(self._referee.match.game.expects().prompt)

    @contextmanager
    def _changing(self, seen: int | None = None) -> Iterator[None]:
        with self._lock:
            if seen not in (None, self._revision):
                raise Conflict("Someone was quicker, so that tap did nothing.")
            before = self._referee
            asked, mark = (before.asking, before.match.mark) if before else (None, None)
            try:
                with self._store.transaction():
                    yield
                    referee = self._playing
                    referee.catch_up()
                    if referee.asking != asked:
                        referee.report_question()
                    self._store.save_state(referee.match.id, referee.match.game.state())
                    revision = self._store.add_event("state", {})
            except Exception as error:
                self._referee = before if before is None or before.match.mark == mark else self._load(before.match.id)
                if self._referee:
                    self._referee.asking, self._referee.said = asked, []
                if isinstance(error, StorageError):
                    self.report("disk", str(error))
                raise
            if referee.asking and referee.asking != asked:
                referee.said.append(referee.asking[1].text)
            self._show(revision, referee)

    def _show(self, revision: int, referee: Referee) -> None:
        lines, referee.said = referee.said, []
        self._revision = revision
        self._troubles.pop("disk", None)
        if lines:
            self._calls.append({"id": revision, "lines": lines})
        self.feed.publish(self._snapshot())
        for line in lines:
            self._announce(line)

    def _snapshot(self) -> Snapshot:
        referee = self._referee
        self.expected = referee.match.game.expects() if referee else None
        page = {
            "revision": self._revision,
            "game": referee and view.game_view(referee),
            "calls": list(self._calls),
            "troubles": self._troubles,
        }
        return Snapshot(self._revision, json.dumps(view.state_of(referee)), json.dumps(page))
