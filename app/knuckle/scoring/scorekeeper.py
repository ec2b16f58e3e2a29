"""Keeps a game's score from a stream of readings, where there is nobody to ask."""

import re
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from knuckle.console.game_text import score_line
from knuckle_rules import Expectation, Game, IllegalMove, MalformedMove, RulesError, SetupError
from knuckle_rules.errors import shown
from knuckle_rules.textfile import numbered_lines, read_text
from knuckle_vision.reading import Contact, Reading, Reason, Status

# A time, as seconds or [hours:]minutes:seconds with a decimal point or comma, and then the move.
_TIME = r"(?:(?:([0-9]{1,3}):)?([0-9]{1,4}):)?([0-9]{1,9}(?:[.,][0-9]{1,20})?|\.[0-9]{1,20})s?"
_TIMED_MOVE = re.compile(rf'[\s,;]*+"?{_TIME}(?!,[0-9])"?[\s,;]++(.+)', re.IGNORECASE)


@dataclass(frozen=True)
class TimedMove:
    time_s: float
    move: str
    source: str = "decisions"  # where it was written, for messages


@dataclass(frozen=True)
class Guess:
    """A reading as a throw in notation. It is not `sure` when it had to guess which pieces belong to the throw."""

    move: str
    sure: bool = True


@dataclass(frozen=True)
class Scored:
    reading: Reading  # amended to unsure where it does not fit the game
    lines: tuple[str, ...]  # to announce, in order
    move_number: int | None = None  # None when the throw was not scored


def load_decisions(path: Path, game: Game) -> list[TimedMove]:
    """Read lines of `SECONDS MOVE`. Raises a `RulesError` that names the file and the line."""
    decisions = []
    for number, line in numbered_lines(read_text(path)):
        source = f"{path}, line {number}"
        match = _TIMED_MOVE.fullmatch(line)
        if match is None:
            raise MalformedMove(f"{source}: {shown(line)} is not a decision. Expected SECONDS MOVE, as in: 12.5 hold")
        hours, minutes, seconds, move = match.groups("0")
        time_s = 3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))
        try:
            decisions.append(TimedMove(time_s, game.normalize(move), source))
        except MalformedMove as error:
            raise MalformedMove(f"{source}: malformed move. {error}") from error
    return decisions


def guess_throw(reading: Reading, expected: Expectation) -> Guess | None:
    """The throw that a reading stands for, or None when its pieces cannot be made to add up.

    Kept pieces that were lifted out of view keep their values, and doubtful extra pieces are left out.
    """
    seen = [str(value) for value in reading.values]
    contact = [str(reading.contact)] if reading.contact in (Contact.TOUCHING, Contact.PIGGYBACK) else []
    if not seen:
        return None
    if expected.count is None or expected.count == len(seen):
        return Guess(" ".join(seen + contact))
    if len(seen) > expected.count:
        clear = [str(piece.value) for piece in reading.pieces if piece.doubt is None]
        return Guess(" ".join(clear + contact), sure=False) if len(clear) == expected.count else None

    kept = Counter(map(str, expected.kept))
    pool = map(str, expected.kept + expected.keepable)
    fits = [lifted for lifted in combinations(pool, expected.count - len(seen)) if kept <= Counter([*lifted, *seen])]
    if not fits:
        return None
    return Guess(" ".join([*fits[0], *seen]), sure=len({tuple(sorted(lifted)) for lifted in fits}) == 1)


class Scorekeeper:
    """Give it each reading in time order with `update`, then call `finish`.

    Whatever cannot be scored is announced, is kept in `problems`, and makes the state provisional.
    """

    def __init__(self, game: Game, *, hold_at: int | None = None, decisions: Iterable[TimedMove] = ()) -> None:
        if hold_at is not None and "hold" not in game.forms:
            raise SetupError(f"Nobody holds in {game.name}, so --hold-at does not apply. Leave it out.")
        self.game = game
        self.problems: list[str] = []
        self._hold_at = hold_at
        self._decisions = deque(sorted(decisions, key=lambda decision: decision.time_s))
        self._lines: list[str] = []

    @property
    def pieces(self) -> str:
        """The kind of piece that the game is played with."""
        return self.game.expects().pieces

    def update(self, reading: Reading) -> Scored:
        """Play the decisions due by the reading's time, then its throw."""
        if reading.time_s is not None:
            self._play_decisions(reading.time_s)
        number = None
        if reading.status in (Status.OK, Status.UNSURE):
            reading, number = self._score(reading)
        return Scored(reading, self._take_lines(), number)

    def advance(self, time_s: float) -> tuple[str, ...]:
        """Play the decisions due by now. Only needed to show them on time, between throws."""
        self._play_decisions(time_s)
        return self._take_lines()

    def finish(self) -> tuple[str, ...]:
        """Play the decisions that come after the last throw, and one that is forced."""
        self._play_decisions(float("inf"))
        expected = self.game.expects()
        if not expected.may_throw and len(moves := _plain_moves(expected)) == 1:
            self._play(moves[0])
        return self._take_lines()

    def state(self) -> dict[str, Any]:
        return self.game.state() | ({"provisional": True, "problems": list(self.problems)} if self.problems else {})

    def summary(self) -> str:
        """The score in one line: "Ann 24 (+7)  Bob 31 | Ann to play"."""
        return score_line(self.state())

    def _score(self, reading: Reading) -> tuple[Reading, int | None]:
        if self.game.over:
            self._lines.append("Not scored: the game is over")
            return reading, None
        expected = self.game.expects()
        guess = guess_throw(reading, expected)
        placed = reading.reason == Reason.PLACED
        if guess is None or not guess.sure:
            reading = replace(reading, status=Status.UNSURE, reason=Reason.WRONG_COUNT)
        if guess is None:
            self._report(reading, f"{len(reading.pieces)} in view, and {self.game.name} takes {expected.count}")
        elif placed and reading.contact in (Contact.TOUCHING, Contact.PIGGYBACK):
            self._report(reading, "the pigs were set down together, not thrown")
        else:
            try:
                return reading, self._play_throw(guess.move, unsure=reading.status is Status.UNSURE)
            except RulesError as error:
                self._report(reading, str(error))
        return reading, None

    def _play_throw(self, move: str, *, unsure: bool) -> int | None:
        self.game.normalize(move)  # faces of another game imply no decision
        expected = self.game.expects()
        decisions = _plain_moves(expected)
        if expected.may_throw:
            try:
                return self._throw_and_hold(move, unsure)
            except IllegalMove:
                if len(decisions) != 1:
                    raise
        if len(decisions) == 1:
            self._play(decisions[0], unsure=unsure and expected.may_throw)
        elif decisions:
            advice = self.game.advice()
            likeliest = advice.move if advice and advice.move else decisions[0]
            self._lines.append(f"No decision was given for {expected.player}, so this is a guess: {likeliest}")
            self._play(likeliest, unsure=True)
        if self.game.over:
            self._lines.append("Not scored: the game is over")
            return None
        return self._throw_and_hold(move, unsure)

    def _throw_and_hold(self, move: str, unsure: bool) -> int:
        number = self._play(move, unsure=unsure)
        may_hold = self._hold_at is not None and "hold" in _plain_moves(self.game.expects())
        if may_hold and self.game.state()["turn_points"] >= self._hold_at:
            self._play("hold")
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


def _plain_moves(expected: Expectation) -> list[str]:
    """The legal decisions that need nothing filled in. Bets and calls are never implied."""
    return [choice.move for choice in expected.choices if not choice.blanks]
