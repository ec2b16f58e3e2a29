"""Two-player Pig to a target, by value iteration, with Scarne's entry and equal turns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knuckle_rules.solvers.cache import cached_table
from knuckle_rules.solvers.pig_leads import PlayOff
from knuckle_rules.solvers.pig_throws import PigThrows
from knuckle_rules.solvers.pig_turn import SETTLED, Indices, Policy, Table, Turn

# The work grows with the fourth power of the target.
HIGHEST_TARGET = 200
# With equal turns it pays to pass the target by a margin, but never by as much as this.
WIDEST_MARGIN = 60


@dataclass(frozen=True)
class Race:
    """Tables are indexed by the mover's standing, then the opponent's. Seat 0 opens each round, and seat 1 ends it.

    A standing is a score below the target, or `self.target` itself for a player who is not in yet.
    """

    throws: PigThrows
    target: int
    entry: int = 0
    equal_turns: bool = False

    @property
    def first_player_wins(self) -> float:
        return float(self._wins[0, self.target, self.target])

    def standing(self, score: int, entered: bool) -> int:
        return min(score, self.target - 1) if entered or score else self.target

    def turn(self, seat: int, mine: int, theirs: int) -> Turn:
        return self._turn(seat, np.array([mine]), np.array([theirs]), self._wins[1 - seat])

    def last_turn(self, mine: int, their_score: int) -> Turn:
        """The turn that finishes the round, after the opponent has banked the target or more."""
        return self._last_turn(np.array([mine]), np.array([their_score]))

    def against_holding_at(self, hold_at: int) -> tuple[float, float]:
        """A starter's chances against someone who holds at `hold_at` or on reaching the target.

        First with the best reply to that habit, then with the play that is optimal against a perfect opponent.
        """

        def habit(points: int, hold: Table, _: Table) -> NDArray[np.bool_]:
            enough = (points >= hold_at) | (self._scores(self._standings)[:, None] + points >= self.target)
            return enough & (hold >= 0)

        def solve() -> Table:
            policies = (None, self._optimal_policy())
            return np.array([self._iterate(policy, habit)[0, self.target, self.target] for policy in policies])

        best_reply, optimal = cached_table((self, "against", hold_at), solve)
        return float(best_reply), float(optimal)

    @cached_property
    def play_off(self) -> PlayOff:
        return PlayOff(self.throws)

    @cached_property
    def _wins(self) -> Table:
        return cached_table(self, self._iterate)

    @property
    def _standings(self) -> Indices:
        return np.arange(self.target + 1)

    @cached_property
    def _after_reaching(self) -> Table:
        """Seat 0's chances with equal turns, by the margin over the target and the opponent's standing."""
        banked = self.target + np.arange(2 * WIDEST_MARGIN)
        return 1 - self._last_turn(self._standings, banked).throw().T

    def _scores(self, standings: Indices) -> Indices:
        return standings % self.target

    def _bar_entry(self, hold: Table, mine: Indices, points: int) -> Table:
        """Make an illegal hold worse than any throw."""
        if points < self.entry:
            hold[mine == self.target] = -1.0
        return hold

    def _turn(self, seat: int, mine: Indices, theirs: Indices, reply: Table) -> Turn:
        ended = 1 - reply[theirs].T
        answered = self.equal_turns and seat == 0
        reached = self._after_reaching[:, theirs] if answered else np.ones((1, len(theirs)))
        banked = np.concatenate([ended[: self.target], reached])
        scores = self._scores(mine)

        def hold(points: int) -> Table:
            return self._bar_entry(banked.take(scores + points, axis=0, mode="clip"), mine, points)

        wiped = np.where(mine == self.target, self.target, 0)
        horizon = max(self.target, self.entry) + WIDEST_MARGIN * answered
        return Turn(self.throws, ended[mine], ended[wiped], hold, horizon)

    def _last_turn(self, mine: Indices, their_scores: Indices) -> Turn:
        scores = self._scores(mine)[:, None]

        def hold(points: int) -> Table:
            chances = 1 - self.play_off.first_wins(their_scores - scores - points)
            return self._bar_entry(np.where(scores + points >= self.target, chances, 0.0), mine, points)

        lost = np.zeros((len(mine), len(their_scores)))
        return Turn(self.throws, lost, lost, hold, max(self.target, self.entry) + 3 * WIDEST_MARGIN)

    def _iterate(self, first: Policy | None = None, second: Policy | None = None) -> Table:
        """Each seat's chances at the start of a turn."""
        everyone = self._standings
        wins = np.full((2, len(everyone), len(everyone)), 0.5)
        while True:
            before = wins.copy()
            wins[1] = self._turn(1, everyone, everyone, wins[0]).throw(policy=second)
            wins[0] = self._turn(0, everyone, everyone, wins[1]).throw(policy=first)
            if np.abs(wins - before).max() < SETTLED:
                return wins

    def _optimal_policy(self) -> Policy:
        holds: dict[int, NDArray[np.bool_]] = {}

        def record(points: int, hold: Table, throw: Table) -> NDArray[np.bool_]:
            return holds.setdefault(points, hold >= throw)

        self._turn(0, self._standings, self._standings, self._wins[1]).throw(policy=record)
        return lambda points, _hold, _throw: holds[points]
