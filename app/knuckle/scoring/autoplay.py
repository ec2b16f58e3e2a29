"""Plays a filmed game where there is nobody to ask: it guesses answers, and makes the moves that a video omits."""

from dataclasses import dataclass, field, replace

from knuckle.scoring.scorer import Imply, Question, Score, SetAside, best_guess, implied, step
from knuckle.scoring.sheet import is_throw
from knuckle.scoring.throws import as_settled
from knuckle_rules import Game, RulesError
from knuckle_rules.game import start_game
from knuckle_vision.reading import Reading, Status

GAME_OVER = "Not scored: the game is over"
SET_ASIDE = "No throw: dice were set aside"


@dataclass(frozen=True)
class Entry:
    """Something that is known to have happened: a throw that the camera saw, or a move that someone gave."""

    time_s: float  # from the start of the first video
    reading: Reading | None = None
    move: str | None = None  # beside a reading, what was really thrown
    source: str | None = None  # where the move was written, for messages; the bank zone's has none
    unsure: bool = False
    holds: bool = True  # false once the automatic hold after it has been taken out
    identity: object = field(default_factory=object)  # stays the same through corrections


@dataclass(frozen=True)
class Line:
    """A line to announce. A move's first line has its number."""

    text: str
    number: int | None = None
    warning: bool = False


@dataclass
class Result:
    """What an entry led to."""

    entry: Entry
    reading: Reading | None  # the entry's, made unsure where it does not fit the game
    numbers: list[int] = field(default_factory=list)  # its own move, and the automatic ones before and after it
    move_number: int | None = None  # of its own move, if that was played
    lines: list[Line] = field(default_factory=list)
    problem: str | None = None


class Autoplay:
    """The game follows from the entries alone, so after a correction it is played again from the start."""

    def __init__(self, game: Game, hold_at: int | None) -> None:
        self.game = game
        self.first_players = [player["name"] for player in game.state()["players"]]
        self.results: list[Result] = []
        self._hold_at = hold_at

    def again(self, entries: list[Entry]) -> "Autoplay":
        """A new game like this one, with those entries played."""
        other = Autoplay(start_game(self.game.name, self.first_players, self.game.options), self._hold_at)
        for entry in entries:
            other.play(entry)
        return other

    def play(self, entry: Entry) -> Result:
        self.results.append(result := Result(entry, entry.reading))
        try:
            if entry.reading is not None:
                self._score(entry.reading, result)
            elif entry.move is not None and (entry.source or self.game.expects().may_bank):
                self._play_own(entry.move, result, entry.unsure)
        except RulesError as error:
            if entry.source:
                result.problem = f"{entry.source}: {entry.move} was not played. {error}"
                result.lines.append(Line(result.problem, warning=True))
            else:
                _leave_out(result, str(error))
        return result

    def _score(self, reading: Reading, result: Result) -> None:
        corrected = result.entry.move
        settled = corrected and as_settled(reading, corrected)
        reading = settled or reading
        while not self.game.over:
            if corrected and not settled and self.game.expects().may_throw:
                if self._throw_or_imply(corrected, result, unsure=False):
                    return
                continue
            match step(reading, self.game):
                case SetAside():
                    result.lines.append(Line(SET_ASIDE))
                    return
                case Imply(move):
                    self._play(move, result)
                case Score(move):
                    self._play_own(corrected or move, result, not corrected and reading.status is Status.UNSURE)
                    return
                case Question(decision_due=True) as question if guess := best_guess(question, self.game):
                    player = self.game.expects().player
                    result.lines.append(Line(f"No decision was given for {player}, so this is a guess: {guess}"))
                    self._play(guess, result, unsure=True)
                case Question() as question:
                    if question.reason:
                        reading = result.reading = replace(reading, status=Status.UNSURE, reason=question.reason)
                    if (guess := corrected or best_guess(question, self.game)) is None:
                        _leave_out(result, question.fault or "a decision is due first")
                        return
                    if self._throw_or_imply(guess, result, unsure=not corrected):
                        return
        result.lines.append(Line(GAME_OVER))

    def _throw_or_imply(self, throw: str, result: Result, unsure: bool) -> bool:
        """Whether the throw was played, and not a decision that must have come before it."""
        if decision := implied(throw, self.game.expects()):
            self._play(decision, result, unsure)
            return False
        self._play_own(throw, result, unsure)
        return True

    def _play_own(self, move: str, result: Result, unsure: bool) -> None:
        self._play(move, result, unsure)
        result.move_number = result.numbers[-1]
        if self._hold_at is None or not result.entry.holds or not is_throw(self.game, move):
            return
        if (expected := self.game.expects()).may_bank and expected.banking_points >= self._hold_at:
            self._play(str(self.game.banking_move), result)

    def _play(self, move: str, result: Result, unsure: bool = False) -> None:
        outcome = self.game.play(move, unsure=unsure)
        first, *rest = outcome.lines or (outcome.move,)
        result.numbers.append(outcome.number)
        result.lines += [Line(first + " (unsure)" * unsure, outcome.number), *map(Line, rest)]


def _leave_out(result: Result, why: str) -> None:
    result.problem = f"The throw at {result.entry.time_s:.1f} s was not scored: {why}"
    result.lines.append(Line(f"Not scored: {why}"))
