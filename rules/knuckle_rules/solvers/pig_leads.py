"""Two-player Pig where only the lead matters: a fixed number of rounds, and Scarne's play-off."""

import math
from dataclasses import replace

import numpy as np

from knuckle_rules.solvers.cache import cached_table
from knuckle_rules.solvers.pig_throws import PigThrows
from knuckle_rules.solvers.pig_turn import SETTLED, Indices, Table, Turn

# Fewer than one turn in a million could last for this many points, in any game of the family.
LONGEST_TURN = 400
# A wider lead is valued as this one; over MOST_ROUNDS it is more than four standard deviations.
WIDEST_LEAD = 600
MOST_ROUNDS = 30

LEADS = np.arange(-WIDEST_LEAD, WIDEST_LEAD + 1)


def at_lead(table: Table, lead: Indices) -> Table:
    return table.take(lead + WIDEST_LEAD, mode="clip")


def _turn(throws: PigThrows, lead: Indices, reply: Table, wipe: float | None = None) -> Turn:
    """A turn that leaves the opponent with the chances `reply`, by their lead. With no `wipe`, a wipe is a bust."""
    bust = 1 - at_lead(reply, -lead)
    wiped = bust if wipe is None else np.full_like(bust, wipe)
    return Turn(throws, bust, wiped, lambda points: 1 - at_lead(reply, -lead - points), LONGEST_TURN)


def _final(tie: float) -> Table:
    """The chances when no turns are left."""
    return np.select([LEADS > 0, LEADS == 0], [1.0, tie], 0.0)


class Rounds:
    """The highest score after the last round wins, and a shared win counts as half. A wipe counts as a bust."""

    def __init__(self, throws: PigThrows, rounds: int) -> None:
        self._throws = throws
        self._wins = cached_table(("pig-rounds", throws, rounds), lambda: self._solve(2 * rounds))

    @property
    def first_player_wins(self) -> float:
        return float(self._wins[-1, WIDEST_LEAD])

    def turn(self, lead: int, turns_after: int) -> Turn:
        return _turn(self._throws, np.array([lead]), self._wins[turns_after])

    def _solve(self, turns: int) -> Table:
        wins = [_final(tie=0.5)]
        for _ in range(turns):
            wins.append(_turn(self._throws, LEADS, wins[-1]).throw())
        return np.array(wins)


class PlayOff:
    """One more turn each, again and again while the scores are tied.

    Beside the lead, it matters only who has no score, since a wipe costs them nothing more.
    """

    def __init__(self, throws: PigThrows) -> None:
        self._throws = throws
        self._first_wins, self._second_wins, ties = cached_table(("pig-play-off", throws), self._solve)
        self._tie, self._tie_at_nothing = float(self._first_wins[WIDEST_LEAD]), float(ties[0])

    def first_wins(self, lead: Indices) -> Table:
        return at_lead(self._first_wins, lead)

    def turn(self, seat: int, mine: int, theirs: int) -> Turn:
        lead = np.array([mine - theirs])
        if seat == 0 and mine == theirs == 0:
            return self._first_at_nothing(self._tie_at_nothing, self._second_wins)
        if seat == 0:
            return self._first(lead, self._tie_at_nothing, self._second_wins)
        if theirs == 0:
            return _turn(self._throws, lead, _final(self._tie_at_nothing), wipe=1 - self._tie_at_nothing)
        return self._second(lead, self._tie)

    def _first(self, lead: Indices, tie_at_nothing: float, reply: Table) -> Turn:
        return _turn(self._throws, lead, reply, wipe=float(self._throws.wipe) * tie_at_nothing)

    def _first_at_nothing(self, tie_at_nothing: float, reply: Table) -> Turn:
        both_fail = np.array([float(self._throws.bust + self._throws.wipe) * tie_at_nothing])
        return replace(_turn(self._throws, np.array([0]), reply), bust=both_fail, wipe=both_fail)

    def _second(self, lead: Indices, tie: float) -> Turn:
        return _turn(self._throws, lead, _final(tie), wipe=0.0)

    def _solve(self) -> Table:
        """Each seat's chances by the lead, and a row that holds the first seat's chance when neither has a score."""
        tie = tie_at_nothing = 0.5
        while True:
            second = self._second(LEADS, tie).throw()
            first = self._first(LEADS, tie_at_nothing, second).throw()
            before = (tie, tie_at_nothing)
            tie, tie_at_nothing = (
                float(first[WIDEST_LEAD]),
                self._first_at_nothing(tie_at_nothing, second).throw().item(),
            )
            if math.dist(before, (tie, tie_at_nothing)) < SETTLED:
                return np.array([first, second, np.full_like(first, tie_at_nothing)])
