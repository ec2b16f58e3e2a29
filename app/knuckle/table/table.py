"""The table: one game at a time, changed from many threads, and shown only once it is on disk."""

import json
import secrets
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from threading import RLock
from typing import Any, Literal

from knuckle.errors import Conflict, StorageError
from knuckle.table import view
from knuckle.table.actions import Action
from knuckle.table.feed import Feed, Snapshot
from knuckle.table.match import Match
from knuckle.table.referee import Referee
from knuckle.table.store import Pictures, Store
from knuckle.web.changes import Sent
from knuckle_rules import Advice, Expectation
from knuckle_rules.game import start_game
from knuckle_vision.reading import Reading

RECENT_CALLS = 4  # a page that missed a few changes still announces them

Trouble = Literal["disk", "camera", "pieces", "tray", "record", "button", "teaching"]


class Table:
    """A change that is refused, by the rules or by the disk, leaves no trace. Any other can be undone."""

    def __init__(self, store: Store, announce: Callable[[str], object] = lambda line: None) -> None:
        self.expected: Expectation | None = None  # for the camera, which must never wait for the lock
        self._store, self._announce = store, announce
        self._lock = RLock()
        self._referee: Referee | None = None
        self._calls: deque[dict[str, object]] = deque(maxlen=RECENT_CALLS)
        self._troubles: dict[Trouble, str] = {}
        self._revision = store.last_event()
        self._request: str | None = None  # the id to store with the change that is being made
        self._run, self._serials = secrets.token_hex(4), count()  # put the views in order
        self.feed = Feed(self._snapshot())

    def once(self, sent: Sent, scope: view.Scope, change: Callable[[], object]) -> Snapshot:
        """Make a change, unless its id has been made before, or what its sender saw of `scope` has changed since."""
        with self._lock:
            if sent.id is None or not self._store.has_request(sent.id):
                names = view.state_names(self._referee)
                same_game = (sent.seen or "").partition(".")[0] == names["game"]
                why = "The game has moved on" if same_game else "Another game is on the table now"
                sent.require(names[scope], f"{why}, so that tap did nothing.")
                self._request = sent.id
                try:
                    change()
                finally:
                    self._request = None
            return self.feed.latest

    # Choosing the game.

    def resume(self) -> None:
        """Go on with the game that was on the table last, if there was one."""
        with self._lock:
            try:
                if last := next((game for game in self._store.games() if not self._store.is_filmed(game.id)), None):
                    self.reopen(last.id)
            except StorageError as error:
                self.report("disk", str(error))

    def resume_or_start(self, name: str, players: Sequence[str], options: Mapping[str, object]) -> None:
        """Go on with these players' unfinished game, unless it was played under other `options`."""
        with self._lock:
            if record := self._store.unfinished(name, players, options):
                self.reopen(record.id)
            else:
                self.start(name, players, options)

    def start(
        self, name: str, players: Sequence[str], options: Mapping[str, object], rematch_of: int | None = None
    ) -> None:
        game = start_game(name, players, options)
        names = [player["name"] for player in game.state()["players"]]
        with self._changing("the rematch" if rematch_of else f"starting {game.name}"):
            self._put_on_table(self._store.add_game(game.name, names, game.options, rematch_of))

    def rematch(self) -> None:
        """The same game again, for everyone who has not left."""
        with self._lock:
            match = self._playing.match
            self.start(match.game.name, match.staying() or match.first_players, match.game.options, match.id)

    def reopen(self, game: int) -> None:
        with self._changing(f"opening game {game}"):
            self._put_on_table(game)

    def pause(self, paused: bool) -> None:
        with self._changing():
            referee = self._playing
            self._store.set_paused(referee.match.id, paused)
            referee.match.paused = paused

    # Playing it.

    def move(self, line: str, request: str | None = None) -> Snapshot:
        """Play a line of notation. A `request` id that has been played before is not played again."""
        return self.once(Sent(request), "turn", partial(self._move, line))

    def enter(self, line: str) -> None:
        """Play a line from the page, where a pause stops every throw."""
        with self._lock:
            match = self._playing.match
            if match.paused and match.is_throw(match.game.normalize(line)):
                raise Conflict("The game is paused, so that throw doesn't count. Tap Play on first.")
            self._move(line)

    def see(self, reading: Reading, pictures: Pictures | None = None) -> None:
        """Take a reading from the camera."""
        with self._lock, suppress(StorageError):  # the page shows it
            if self._referee and self._referee.is_throw(reading):
                self._add_arrival(reading, pictures)

    def see_photo(self, reading: Reading, pictures: Pictures) -> None:
        """Take a reading that somebody waits to hear of, and so is told why it does not count."""
        with self._lock:
            match = self._playing.match
            if match.paused or match.game.over:
                raise Conflict(f"The game is {'over' if match.game.over else 'paused'}, so that photo doesn't count.")
            self._add_arrival(reading, pictures)

    def press_hold(self) -> None:
        """A hold from a key, a button or the bank zone."""
        with self._lock, suppress(StorageError):
            if self._referee and not (self._referee.match.paused or self._referee.match.game.over):
                with self._changing(unplayed="the hold that waits"):
                    self._referee.hold()

    def answer(self, arrival: int, line: str | None) -> None:
        with self._changing(f"the answer “{line or 'it does not count'}”"):
            self._playing.answer(arrival, line)

    def edit(self, verb: Literal["correct", "insert", "delete"], key: int, line: str = "") -> None:
        """Edit a move by its key, which still finds it after other edits have renumbered it."""
        with self._changing():
            self._playing.move(f"{verb} {self._playing.match.number(key)} {line}")

    def change(self, what: str, change: Callable[[Referee], object]) -> None:
        """Any other change to the game, as one action that Undo calls `what`."""
        with self._changing(what):
            change(self._playing)

    def undo(self) -> None:
        """Take back the last thing that anyone did, whether a move, an edit, an answer or a change of game."""
        with self._lock:
            self._set_undone(self._store.actions.to_undo(self.game_id), True)

    def redo(self) -> None:
        with self._lock:
            self._set_undone(self._store.actions.to_redo(self.game_id), False)

    def amend(self, seen: Reading, better: Reading, pictures: Pictures) -> None:
        """A better look takes the place of the camera's last reading, unless players have had their say on that."""
        with self._lock, suppress(StorageError):
            referee = self._referee
            if referee and (unsettled := self._store.unsettled(referee.match.id, seen)):
                arrival, key = unsettled
                with self._changing("the better look at that throw"):
                    self._store.replace_reading(arrival, better, pictures)
                    referee.amend(arrival, better, key)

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
        referee = self._referee = self._load(game)
        self._store.put_on_table(game)
        if (played := len(referee.match.keys)) and not referee.match.game.over:
            referee.said.append(f"Game {game} goes on after move {played}")
        referee.said.append(referee.match.game.expects().prompt)

    def _move(self, line: str) -> None:
        with self._changing(unplayed="the hold that waits"):
            self._playing.move(line)

    def _add_arrival(self, reading: Reading, pictures: Pictures | None) -> None:
        with self._changing():
            arrival = self._store.add_arrival(self._playing.match.id, reading)
            if pictures:
                self._store.add_pictures(arrival, pictures)

    def _set_undone(self, action: Action | None, undone: bool) -> None:
        if action is None:
            raise Conflict(f"There is nothing to {'undo' if undone else 'redo'}.")
        with self._transaction():
            before, told = self._playing.match, f"{'Undone' if undone else 'Redone'}: {action.what}"
            game = self._store.actions.set_undone(action, undone)
            self._store.put_on_table(game)
            self._store.count_change(game, is_edit=True)
            referee = self._referee = self._load(game)
            if game == before.id:
                referee.report_difference(before, told)
            referee.said.append(told)
            referee.catch_up()  # which only asks the open question again

    @contextmanager
    def _changing(self, what: str | None = None, unplayed: str = "the throw that waits") -> Iterator[None]:
        """One action. Undo calls it `what`, or else by the moves that it led to, or if there were none, `unplayed`."""
        with self._transaction():
            actions, match = self._store.actions, self._referee and self._referee.match
            step = match.step if match else 0
            before = actions.rows_of(match.id, step) if match else None
            yield
            referee = self._playing
            referee.catch_up()
            if before:  # the game that a table starts with is no change, so a tap from before a restart still holds
                after = actions.rows_of(referee.match.id, step)
                actions.record(what or " and ".join(referee.played) or unplayed, before, after)
                self._store.count_change(referee.match.id, referee.edited)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """Stores what the block does to the table and then shows it, or else puts everything back."""
        with self._lock:
            before = self._referee
            asked, mark = (before.asking, before.match.mark) if before else (None, None)
            if before:
                before.played, before.edited = [], False
            try:
                with self._store.transaction():
                    yield
                    referee = self._playing
                    if referee.asking != asked:
                        referee.report_question()
                    if self._request is not None:
                        self._store.add_request(self._request)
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
            "run": self._run,
            "serial": next(self._serials),
            "seen": view.state_names(referee),
            "revision": self._revision,
            "game": referee and view.game_view(referee),
            "calls": list(self._calls),
            "troubles": self._troubles,
        }
        return Snapshot(self._revision, json.dumps(view.state_of(referee)), json.dumps(page))
