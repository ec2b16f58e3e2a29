"""Two-player Pig where only the lead matters: a fixed number of rounds, and Scarne's play-off."""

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

    A tie at nothing, after both players are wiped, is valued as any other tie. That takes two snake eyes running.
    """

    def __init__(self, throws: PigThrows) -> None:
        self._throws = throws
        self._wins = cached_table(("pig-play-off", throws), self._solve)

    def first_wins(self, lead: Indices) -> Table:
        return at_lead(self._wins[0], lead)

    def turn(self, seat: int, lead: int) -> Turn:
        tie, leads = float(self._wins[0, WIDEST_LEAD]), np.array([lead])
        return self._second(leads, tie) if seat else self._first(leads, tie, self._wins[1])

    def _first(self, lead: Indices, tie: float, reply: Table) -> Turn:
        return _turn(self._throws, lead, reply, wipe=float(self._throws.wipe) * tie)

    def _second(self, lead: Indices, tie: float) -> Turn:
        return _turn(self._throws, lead, _final(tie), wipe=0.0)

    def _solve(self) -> Table:
        tie = 0.5
        while True:
            second = self._second(LEADS, tie).throw()
            first = self._first(LEADS, tie, second).throw()
            tie, before = float(first[WIDEST_LEAD]), tie
            if abs(tie - before) < SETTLED:
                return np.array([first, second])
