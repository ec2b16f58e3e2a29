"""Keeps a filmed game's score: puts its throws, decisions and corrections in order of time, and plays them."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from knuckle.scoring.autoplay import Autoplay, Entry, Line, Result
from knuckle.scoring.decisions import TimedMove
from knuckle.scoring.edits import edited
from knuckle.scoring.scorer import plain_decisions
from knuckle.scoring.sheet import Row, ScoreSheet, provisional
from knuckle_rules import Game, RulesError, SetupError
from knuckle_vision.reading import Reading

# Times are printed to a tenth of a second, and a decision that is given a throw's printed time comes after it.
ROUNDING_S = 0.051


@dataclass(frozen=True)
class Scored:
    reading: Reading  # made unsure where it does not fit the game
    lines: tuple[Line, ...]  # to announce, in order
    move_number: int | None = None  # None when the throw was not scored


class Scorekeeper:
    """Give it each reading in time order with `update`, then call `finish`.

    A question gets its best guess, which is marked unsure. Whatever cannot be scored is announced, is kept in
    `problems`, and makes the state provisional. A correction or an amendment makes `game` a new one.
    """

    def __init__(self, game: Game, *, hold_at: int | None = None, decisions: Iterable[TimedMove] = ()) -> None:
        if hold_at is not None and game.banking_move is None:
            raise SetupError(f"Nobody holds in {game.name}, so --hold-at does not apply. Leave it out.")
        self._play = Autoplay(game, hold_at)
        self._decisions = deque(sorted(decisions, key=lambda decision: decision.due_s))
        self.has_edits = any(decision.is_edit for decision in self._decisions)
        self._refused_edits: list[str] = []
        self._last_seen: object = None

    @property
    def game(self) -> Game:
        return self._play.game

    @property
    def problems(self) -> list[str]:
        return [*(result.problem for result in self._play.results if result.problem), *self._refused_edits]

    def update(self, reading: Reading, started_s: float = 0.0) -> Scored:
        """Play the decisions due by the reading's time, then its throw. `started_s` is when its video began."""
        time_s = started_s + (reading.time_s or 0.0)
        due = self.advance(time_s)
        if not reading.pieces:
            return Scored(reading, due)
        result = self._play.play(Entry(time_s, reading))
        self._last_seen = result.entry.identity
        return Scored(result.reading or reading, (*due, *result.lines), result.move_number)

    def amend(self, reading: Reading) -> tuple[Line, ...]:
        """A better look at the last throw takes its place, and the game is scored again from there."""
        entries = (result.entry for result in self._play.results)
        return self._play_again([replace(e, reading=reading) if e.identity is self._last_seen else e for e in entries])

    def bank(self, time_s: float) -> tuple[Line, ...]:
        """A piece was set down in the bank zone."""
        return (*self.advance(time_s), *self._play.play(Entry(time_s, move=self.game.banking_move)).lines)

    def advance(self, time_s: float) -> tuple[Line, ...]:
        """Play the decisions due by now. Only needed to show them on time, between throws."""
        lines: list[Line] = []
        while self._decisions and self._decisions[0].due_s < time_s - ROUNDING_S:
            due = self._decisions.popleft()
            entry = Entry(due.time_s, move=due.move, source=due.source)
            lines += self._edit(due) if due.is_edit else self._play.play(entry).lines
        return tuple(lines)

    def finish(self) -> tuple[Line, ...]:
        """Play the decisions that come after the last throw, and one that is forced."""
        lines, expected = self.advance(math.inf), self.game.expects()
        if not expected.may_throw and len(moves := plain_decisions(expected)) == 1:
            return (*lines, *self._play.play(Entry(math.inf, move=moves[0], source="The end")).lines)
        return lines

    def state(self) -> dict[str, Any]:
        return provisional(self.game.state(), self.problems)

    def sheet(self) -> ScoreSheet:
        history, rows = self.game.history, []
        for result in self._play.results:
            seen = Row(None, result.reading, answered=result.entry.move is not None)
            for number in result.numbers:
                played = history[number - 1]
                rows.append(replace(seen, played=played) if number == result.move_number else Row(played))
            if result.reading is not None and result.move_number is None:
                rows.append(replace(seen, answered=False, note=result.lines[-1].text))
        return ScoreSheet(self.game, self._play.first_players, rows, self.problems)

    def _edit(self, edit: TimedMove) -> tuple[Line, ...]:
        try:
            entries, done = edited(self._play, edit)
        except RulesError as error:
            self._refused_edits.append(f"{edit.source}: {edit.move} was not played. {error}")
            return (Line(self._refused_edits[-1], warning=True),)
        return (done, *self._play_again(entries))

    def _play_again(self, entries: list[Entry]) -> tuple[Line, ...]:
        """The lines from the first entry on whose result has changed."""
        before, self._play = self._play.results, self._play.again(entries)
        results = self._play.results
        same = (_is_same(old, new) for old, new in zip(before, results, strict=False))
        first = next((place for place, alike in enumerate(same) if not alike), len(before))
        return tuple(line for result in results[first:] for line in result.lines)


def _is_same(old: Result, new: Result) -> bool:
    return old.entry.identity is new.entry.identity and old.lines == new.lines
