"""One throw of a Pig game as chances, and what follows from them for a single turn."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from math import ceil


@dataclass(frozen=True)
class PigThrows:
    points: tuple[tuple[int, Fraction], ...]  # each score with its chance
    bust: Fraction  # loses the turn's points
    wipe: Fraction  # loses the whole score too

    @property
    def mean(self) -> Fraction:
        return sum((points * chance for points, chance in self.points), Fraction(0))

    def hold_at(self, score: int = 0) -> int:
        """The turn points from which another throw loses as much as it gains, with `score` at risk of a wipe."""
        return ceil((self.mean - self.wipe * score) / (self.bust + self.wipe))

    @property
    def hold_at_ignoring_wipes(self) -> int:
        return ceil(self.mean / self.bust)

    def turn_scores(self, hold_at: int) -> dict[int, Fraction]:
        """The chance of each score of a turn that holds at `hold_at`."""
        reached: defaultdict[int, Fraction] = defaultdict(Fraction, {0: Fraction(1)})
        for so_far in range(hold_at):
            if chance := reached.pop(so_far, None):
                for points, share in self.points:
                    reached[so_far + points] += chance * share
        return {0: 1 - sum(reached.values(), Fraction(0))} | dict(sorted(reached.items()))
