"""Keeps a game's score from a stream of readings, where there is nobody to ask."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from knuckle.scoring.decisions import TimedMove
from knuckle.scoring.scorer import Imply, Question, Score, SetAside, best_guess, implied, plain_decisions, step
from knuckle_rules import Game, RulesError, SetupError
from knuckle_vision.reading import Reading, Status


@dataclass(frozen=True)
class Scored:
    reading: Reading  # amended to unsure where it does not fit the game
    lines: tuple[str, ...]  # to announce, in order
    move_number: int | None = None  # None when the throw was not scored


class Scorekeeper:
    """Give it each reading in time order with `update`, then call `finish`.

    A question gets its best guess, which is marked unsure. Whatever cannot be scored is announced, is kept in
    `problems`, and makes the state provisional.
    """

    def __init__(self, game: Game, *, hold_at: int | None = None, decisions: Iterable[TimedMove] = ()) -> None:
        if hold_at is not None and game.banking_move is None:
            raise SetupError(f"Nobody holds in {game.name}, so --hold-at does not apply. Leave it out.")
        self.game = game
        self.problems: list[str] = []
        self._hold_at = hold_at
        self._decisions = deque(sorted(decisions, key=lambda decision: decision.time_s))
        self._lines: list[str] = []

    def update(self, reading: Reading) -> Scored:
        """Play the decisions due by the reading's time, then its throw."""
        if reading.time_s is not None:
            self._play_decisions(reading.time_s)
        number = None
        if reading.pieces:
            try:
                reading, number = self._score(reading)
            except RulesError as error:
                self._report(reading, str(error))
        return Scored(reading, self._take_lines(), number)

    def bank(self, time_s: float) -> tuple[str, ...]:
        """A piece was set down in the bank zone."""
        self._play_decisions(time_s)
        if self.game.expects().may_bank:
            self._play(str(self.game.banking_move))
        return self._take_lines()

    def advance(self, time_s: float) -> tuple[str, ...]:
        """Play the decisions due by now. Only needed to show them on time, between throws."""
        self._play_decisions(time_s)
        return self._take_lines()

    def finish(self) -> tuple[str, ...]:
        """Play the decisions that come after the last throw, and one that is forced."""
        self._play_decisions(float("inf"))
        expected = self.game.expects()
        if not expected.may_throw and len(moves := plain_decisions(expected)) == 1:
            self._play(moves[0])
        return self._take_lines()

    def state(self) -> dict[str, Any]:
        return self.game.state() | ({"provisional": True, "problems": list(self.problems)} if self.problems else {})

    def _score(self, reading: Reading) -> tuple[Reading, int | None]:
        while not self.game.over:
            match step(reading, self.game):
                case SetAside():
                    self._lines.append("No throw: dice were set aside")
                    return reading, None
                case Imply(move):
                    self._play(move)
                case Score(move):
                    return reading, self._throw(move, unsure=reading.status is Status.UNSURE)
                case Question(decision_due=True) as question if guess := best_guess(question, self.game):
                    player = self.game.expects().player
                    self._lines.append(f"No decision was given for {player}, so this is a guess: {guess}")
                    self._play(guess, unsure=True)
                case Question() as question:
                    if question.reason:
                        reading = replace(reading, status=Status.UNSURE, reason=question.reason)
                    if (guess := best_guess(question, self.game)) is None:
                        self._report(reading, question.fault or "a decision is due first")
                        return reading, None
                    if (decision := implied(guess, self.game.expects())) is None:
                        return reading, self._throw(guess, unsure=True)
                    self._play(decision, unsure=True)
        self._lines.append("Not scored: the game is over")
        return reading, None

    def _throw(self, move: str, *, unsure: bool) -> int:
        number = self._play(move, unsure=unsure)
        expected = self.game.expects()
        if self._hold_at is not None and expected.may_bank and expected.banking_points >= self._hold_at:
            self._play(str(self.game.banking_move))
        return number

    def _play_decisions(self, time_s: float) -> None:
        while self._decisions and self._decisions[0].time_s <= time_s:
            decision = self._decisions.popleft()
            try:
                self._play(decision.move)
            except RulesError as error:
                self.problems.append(f"{decision.source}: {decision.move} was not played. {error}")
                self._lines.append(self.problems[-1])

    def _play(self, move: str, *, unsure: bool = False) -> int:
        outcome = self.game.play(move, unsure=unsure)
        lines = list(outcome.lines)
        if unsure and lines:
            lines[0] += " (unsure)"
        self._lines += lines
        return outcome.number

    def _report(self, reading: Reading, why: str) -> None:
        when = "" if reading.time_s is None else f" at {reading.time_s:.1f} s"
        self.problems.append(f"The throw{when} was not scored: {why}")
        self._lines.append(f"Not scored: {why}")

    def _take_lines(self) -> tuple[str, ...]:
        lines, self._lines = tuple(self._lines), []
        return lines
